// How a cycle's job leaves its result in its log, and how that is read back. Code under test shares the log and can
// write anything into it, so what is read here is shown and never believed.

import { safeText } from "../base/terminal-text.ts";
import { clip, plain } from "../base/text.ts";
import { type Evidence, evidenceSchema } from "../gate/record/record.ts";
import { MOST_CHARACTERS, MOST_LINES } from "../run/evidence/excerpt.ts";
import type { CycleEnd } from "../run/run-cycle.ts";
import { describeNotes } from "./sentences/evidence.ts";

const LABEL = "verify-cycles result: ";
const MOST_FILES = 3;
const MOST_FAILURES = 10;

const lastLines = (text: string) =>
  safeText(text).trimEnd().split("\n").slice(-MOST_LINES).join("\n").slice(-MOST_CHARACTERS);

/** What a select step writes before the commit that its run was given. */
export const TESTED_MERGE = "This run tests the merge commit";

const MISSING = "script-not-found:";

export interface JobLog {
  detail?: string;
  /** The script that was not found. */
  missing?: string;
  timedOut?: boolean;
  /** The retries that a pass took. */
  flaky?: number;
  /** The first few files that could not be merged, and how many there are. */
  conflict?: { files: string[]; count: number };
  output: string;
  evidence?: Evidence;
}

const lineOf = (log: JobLog) => LABEL + JSON.stringify(log).replaceAll("##[", "#\\u0023[");

/** What a record has room for. It bounds what we write, and again what we read. */
function bounded({ failures = [], failureCount = 0, notes = [] }: Evidence): Evidence | undefined {
  const text = (said: string, max: number) => clip(safeText(said), max);
  const few = failures.slice(0, MOST_FAILURES).map(({ name, file, line, message }) => {
    return { name: text(name, 200), file: file && text(file, 200), line, message: text(message, 300) };
  });
  const evidence = {
    ...(few.length > 0 && { failures: few, failureCount: Math.max(few.length, Math.trunc(failureCount)) }),
    ...(notes.length > 0 && { notes: notes.slice(0, 4).map((note) => text(note, 300)) }),
  };
  return Object.keys(evidence).length > 0 ? evidence : undefined;
}

export function resultLine({ result, detail, tail, excerpt, flaky, failures, failureCount, notes }: CycleEnd): string {
  const said = result === "script-not-found" ? MISSING + detail : detail;
  const output = result === "passed" ? "" : (excerpt ?? lastLines(tail));
  const evidence = bounded({ failures, failureCount, notes: describeNotes(notes) });
  return lineOf({ detail: said, timedOut: result === "timed-out", flaky, output, evidence });
}

export function mergeLine(end: { conflicts: string[] } | { error: string }): string {
  if ("error" in end)
    return lineOf({ detail: "the head was not merged into the target", output: lastLines(end.error) });
  const files = end.conflicts.slice(0, MOST_LINES).map((path) => plain(path));
  const conflict = { files: files.slice(0, MOST_FILES), count: end.conflicts.length };
  return lineOf({
    detail: "merge conflict",
    conflict,
    output: files.length > MOST_FILES ? lastLines(files.join("\n")) : "",
  });
}

function readConflict(said: unknown): JobLog["conflict"] {
  const { files, count } = Object(said) as Record<string, unknown>;
  if (!Array.isArray(files) || typeof count !== "number") return undefined;
  return { files: files.slice(0, MOST_FILES).map((path) => plain(String(path))), count };
}

export function readJobLog(log: string): JobLog {
  const lines = log.split(/\r?\n/).map((line) => line.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z /, ""));
  try {
    const line = lines.findLast((line) => line.startsWith(LABEL)) ?? "";
    const said = JSON.parse(line.slice(LABEL.length)) as Record<string, unknown>;
    const detail = clip(String(said.detail), 200);
    const missing = detail.startsWith(MISSING) ? detail.slice(MISSING.length) : undefined;
    const flaky = Number.isInteger(said.flaky) && Number(said.flaky) > 0 ? Number(said.flaky) : undefined;
    const conflict = readConflict(said.conflict);
    return {
      detail,
      missing,
      timedOut: said.timedOut === true,
      flaky,
      conflict,
      output: safeText(String(said.output)).slice(-MOST_CHARACTERS),
      evidence: bounded(evidenceSchema.safeParse(said.evidence).data ?? {}),
    };
  } catch {
    // The job failed before it reached the cycle, in the checkout or the toolchain's set-up.
    const lastError = lines.findLastIndex((line) => line.startsWith("##[error]"));
    return { output: lastLines(lines.slice(0, lastError < 0 ? undefined : lastError + 1).join("\n")) };
  }
}
