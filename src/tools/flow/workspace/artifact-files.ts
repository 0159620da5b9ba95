import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../../base/decode.ts";
import { UserError } from "../../../base/problem.ts";
import { makeStateFolder } from "../../../base/state-folder.ts";
import { inRun, PLAN, roundFile, TASK } from "../artifacts/layout.ts";
import { blockQuote } from "../artifacts/values.ts";
import type { Judgement } from "../gates/check-flow.ts";
import { FLOW_PHASES } from "../gates/outcome.ts";

/** Makes the folders above a path. A link among them could lead our writes out of the repository. */
function prepare(root: string, path: string): string {
  const parts = path.split("/");
  for (let length = 1; length < parts.length; length++) {
    const folder = parts.slice(0, length).join("/");
    const stats = lstatSync(join(root, folder), { throwIfNoEntry: false });
    if (!stats) mkdirSync(join(root, folder));
    else if (!stats.isDirectory()) throw new UserError(`${folder} is a link or a file.`, "Make it a plain folder.");
  }
  return join(root, path);
}

/** Whole or not at all, whenever we are killed. */
export function writeArtifact(root: string, path: string, text: string): void {
  const file = prepare(root, path);
  if (readArtifact(root, path) === text) return;
  const draft = join(makeStateFolder(root, "flow"), `${process.pid}.draft`);
  writeFileSync(draft, text);
  renameSync(draft, file);
}

/** The text of a plain file, or null. */
export function readArtifact(root: string, path: string): string | null {
  const file = join(root, path);
  return existsSync(file) && lstatSync(file).isFile() ? decodeText(readFileSync(file)) : null;
}

export const artifactExists = (root: string, path: string): boolean =>
  lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;

export function moveArtifact(root: string, from: string, to: string): void {
  if (artifactExists(root, from)) renameSync(prepare(root, from), prepare(root, to));
}

/** Adds an entry, unless it would repeat the last one. `details` is someone else's text, and so is quoted. */
export function logEntry(root: string, run: string, title: string, details = ""): void {
  const journal = readArtifact(root, inRun(run, "cycle.md")) ?? `# Run ${run}\n\n- Version: 1\n`;
  const entry = ` - ${title}\n${details === "" ? "" : `\n${blockQuote(details)}\n`}`;
  if (!journal.endsWith(entry))
    writeArtifact(root, inRun(run, "cycle.md"), `${journal}\n## ${new Date().toISOString()}${entry}`);
}

/** Logs each gate that has passed since we last looked, and keeps TASK.md and PLAN.md as they were judged. */
export function logTransitions(root: string, run: string | null, { phase, artifacts, due }: Judgement): void {
  const review = phase === "plan" && due?.standing;
  if (review && (due.role === "critic" || !review.rounds.at(-1)?.plan)) {
    const copy = roundFile(review.folder, review.rounds.at(-1)?.number ?? 1, "plan");
    writeArtifact(root, copy, artifacts.get(PLAN)?.text ?? "");
  }
  if (run === null) return;
  const journal = readArtifact(root, inRun(run, "cycle.md")) ?? "";
  for (const [index, name] of FLOW_PHASES.slice(0, FLOW_PHASES.indexOf(phase)).entries()) {
    const artifact = artifacts.get([TASK, PLAN][index] ?? "");
    if (artifact) writeArtifact(root, `${inRun(run, "accepted")}/${artifact.file}`, artifact.text);
    const title = `Transition: ${name} -> ${FLOW_PHASES[index + 1]}`;
    if (!new RegExp(`^## \\S+ - ${title}$`, "m").test(journal)) logEntry(root, run, title);
  }
}
