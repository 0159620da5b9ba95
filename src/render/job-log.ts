// How a cycle's job leaves its result in its log, and how that is read back. Code under test shares the log and can
// write anything into it, so what is read here is shown and never believed.

import { safeText } from "../base/terminal-text.ts";
import { clip } from "../base/text.ts";

const LABEL = "verify-cycles result: ";
const MOST_LINES = 40;
const MOST_CHARACTERS = 2500;

const lastLines = (text: string) =>
  safeText(text).trimEnd().split("\n").slice(-MOST_LINES).join("\n").slice(-MOST_CHARACTERS);

export const resultLine = (detail: string, tail: string): string =>
  LABEL + JSON.stringify({ detail, output: lastLines(tail) }).replaceAll("##[", "#\\u0023[");

export function readJobLog(log: string): { detail?: string; output: string } {
  const lines = log.split(/\r?\n/).map((line) => line.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z /, ""));
  try {
    const line = lines.findLast((line) => line.startsWith(LABEL)) ?? "";
    const { detail, output } = JSON.parse(line.slice(LABEL.length)) as Record<string, unknown>;
    return { detail: clip(String(detail), 200), output: lastLines(String(output)) };
  } catch {
    // The job failed before it reached the cycle, in the checkout or the toolchain's set-up.
    const lastError = lines.findLastIndex((line) => line.startsWith("##[error]"));
    return { output: lastLines(lines.slice(0, lastError < 0 ? undefined : lastError + 1).join("\n")) };
  }
}
