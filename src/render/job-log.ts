// How a cycle's job leaves its result in its log, and how that is read back. Code under test shares the log and can
// write anything into it, so what is read here is shown and never believed.

import { safeText } from "../base/terminal-text.ts";
import { clip, plain } from "../base/text.ts";
import { type Before, type Evidence, evidenceSchema } from "../gate/record/record.ts";
import { MOST_CHARACTERS, MOST_LINES } from "../run/evidence/excerpt.ts";
import type { CycleEnd } from "../run/run-cycle.ts";
import { describeNotes, failureLines } from "./sentences/evidence.ts";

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
  /** The artifact that is to hold the files of `Show:`, and how many they are. */
  shown?: { name: string; count: number };
}

const lineOf = (log: JobLog) => LABEL + JSON.stringify(log).replaceAll("##[", "#\\u0023[");

/** What a record has room for. It bounds what we write, and again what we read. */
function bounded({ failures = [], failureCount = 0, notes = [], before }: Evidence): Evidence | undefined {
  const text = (said: string, max: number) => clip(safeText(said), max);
  const few = failures.slice(0, MOST_FAILURES).map(({ name, file, line, message }) => {
    return { name: text(name, 200), file: file && text(file, 200), line, message: text(message, 300) };
  });
  const evidence = {
    ...(few.length > 0 && { failures: few, failureCount: Math.max(few.length, Math.trunc(failureCount)) }),
    ...(notes.length > 0 && { notes: notes.slice(0, 4).map((note) => text(note, 300)) }),
    ...(before && {
      before: {
        ...before,
        how: before.how && plain(text(before.how, 150)),
        output: before.output && text(before.output, 1000),
      },
    }),
  };
  return Object.keys(evidence).length > 0 ? evidence : undefined;
}

/** The most telling first. */
const CAUSES = [/^E {2,}|\b\w*(?:Error|Exception)\b.*:|\berror\b.*:|^\s*\S+\.go:\d+:/, /assert|expect|fail/i];

/** How commands failed, in a line and in a few. */
export function describeFailure({ detail, tail, excerpt, failures = [] }: CycleEnd): Pick<Before, "how" | "output"> {
  const output = excerpt ?? lastLines(tail);
  const lines = output.split("\n");
  const [cause] = CAUSES.flatMap((cause) => lines.find((line) => cause.test(line)) ?? []);
  const unplaced = failures.map((failure) => ({ ...failure, file: null }));
  return {
    how: failureLines(unplaced)[0] ?? cause ?? (lines.at(-1) || detail),
    output: excerpt ?? output.slice(-1000),
  };
}

export function resultLine(end: CycleEnd, { shown, before }: Pick<JobLog & Evidence, "shown" | "before"> = {}): string {
  const { result, detail, tail, excerpt, flaky, failures, failureCount, notes } = end;
  const said = result === "script-not-found" ? MISSING + detail : detail;
  const output = result === "passed" ? "" : (excerpt ?? lastLines(tail));
  const evidence = bounded({ failures, failureCount, notes: describeNotes(notes), before });
  return lineOf({ detail: said, timedOut: result === "timed-out", flaky, output, evidence, shown });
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

function readShown(said: unknown): JobLog["shown"] {
  const { name, count } = Object(said) as Record<string, unknown>;
  const isOurs = typeof name === "string" && /^verify-cycles-[\da-f]{12}\.html$/.test(name);
  return isOurs && typeof count === "number" ? { name, count: Math.trunc(count) } : undefined;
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
      shown: readShown(said.shown),
      output: safeText(String(said.output)).slice(-MOST_CHARACTERS),
      evidence: bounded(evidenceSchema.safeParse(said.evidence).data ?? {}),
    };
  } catch {
    // The job failed before it reached the cycle, in the checkout or the toolchain's set-up.
    const lastError = lines.findLastIndex((line) => line.startsWith("##[error]"));
    return { output: lastLines(lines.slice(0, lastError < 0 ? undefined : lastError + 1).join("\n")) };
  }
}
