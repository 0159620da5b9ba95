// How a cycle's job leaves its result in its log, and how that is read back. Code under test shares the log and can
// write anything into it, so what is read here is shown and never believed.

import { safeText } from "../base/terminal-text.ts";
import { clip } from "../base/text.ts";
import type { CycleEnd } from "../run/run-cycle.ts";

const LABEL = "verify-cycles result: ";
const MOST_LINES = 40;
const MOST_CHARACTERS = 2500;

const lastLines = (text: string) =>
  safeText(text).trimEnd().split("\n").slice(-MOST_LINES).join("\n").slice(-MOST_CHARACTERS);

const MISSING = "script-not-found:";

export interface JobLog {
  detail?: string;
  /** The script that was not found. */
  missing?: string;
  timedOut?: boolean;
  output: string;
}

export function resultLine({ result, detail, tail }: CycleEnd): string {
  const said = result === "script-not-found" ? MISSING + detail : detail;
  const line = JSON.stringify({ detail: said, timedOut: result === "timed-out", output: lastLines(tail) });
  return LABEL + line.replaceAll("##[", "#\\u0023[");
}

export function readJobLog(log: string): JobLog {
  const lines = log.split(/\r?\n/).map((line) => line.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z /, ""));
  try {
    const line = lines.findLast((line) => line.startsWith(LABEL)) ?? "";
    const said = JSON.parse(line.slice(LABEL.length)) as Record<string, unknown>;
    const detail = clip(String(said.detail), 200);
    const missing = detail.startsWith(MISSING) ? detail.slice(MISSING.length) : undefined;
    return { detail, missing, timedOut: said.timedOut === true, output: lastLines(String(said.output)) };
  } catch {
    // The job failed before it reached the cycle, in the checkout or the toolchain's set-up.
    const lastError = lines.findLastIndex((line) => line.startsWith("##[error]"));
    return { output: lastLines(lines.slice(0, lastError < 0 ? undefined : lastError + 1).join("\n")) };
  }
}
