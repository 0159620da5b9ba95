import { acceptedFolder, journalFile, PLAN, TASK } from "../artifacts/layout.ts";
import { quote } from "../artifacts/templates.ts";
import type { Judgement } from "../gates/check-flow.ts";
import { PHASES } from "../gates/outcome.ts";
import { readArtifact, writeArtifact } from "./artifact-files.ts";

const HEADER = (run: string) => `# Run ${run}\n\n- Version: 1\n`;

/** Adds an entry, unless it would repeat the last one. `details` is someone else's text, and so is quoted. */
export function logEntry(root: string, run: string, title: string, details = ""): void {
  const journal = readArtifact(root, journalFile(run)) ?? HEADER(run);
  const entry = ` - ${title}\n${details === "" ? "" : `\n${quote(details)}\n`}`;
  if (!journal.endsWith(entry))
    writeArtifact(root, journalFile(run), `${journal}\n## ${new Date().toISOString()}${entry}`);
}

/** Logs each gate that has passed since we last looked, and keeps TASK.md and PLAN.md as they were accepted. */
export function logTransitions(root: string, run: string, { phase, failure, artifacts }: Judgement): void {
  const journal = readArtifact(root, journalFile(run)) ?? "";
  const passed = PHASES.slice(0, failure ? PHASES.indexOf(phase) : undefined);
  for (const [index, name] of passed.entries()) {
    const artifact = artifacts.get([TASK, PLAN][index] ?? "");
    const copy = artifact && `${acceptedFolder(run)}/${artifact.file}`;
    if (copy && readArtifact(root, copy) !== artifact.text) writeArtifact(root, copy, artifact.text);
    const next = PHASES[index + 1];
    const title = `Transition: ${name} -> ${next}`;
    if (next && !new RegExp(`^## \\S+ - ${title}$`, "m").test(journal)) logEntry(root, run, title);
  }
}
