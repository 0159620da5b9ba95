// What `select` and `run` print.

import { describeDuration } from "../base/duration.ts";
import { safeText } from "../base/terminal-text.ts";
import { counted } from "../base/text.ts";
import { failureLines } from "../render/sentences/evidence.ts";
import { describeFlaky } from "../render/sentences/results.ts";
import type { Line } from "../render/terminal.ts";
import type { Config } from "../rules/config/config.ts";
import { type Cycle, commandsOf } from "../rules/cycles/cycle.ts";
import type { CycleEnd } from "../run/run-cycle.ts";
import type { Usage } from "../select/selection.ts";
import type { Project } from "./project.ts";
import { blocks, isFailure, type Report } from "./report.ts";

const NO_CYCLES = 'There are no cycles. Start with "verify-cycles init".';
const NONE_USABLE = "No usable cycle was found, so nothing is checked. Fix the warnings below.";

const indented = (text: string, indent: string): Line[] =>
  safeText(text.trimEnd())
    .split("\n")
    .map((line) => [line && indent + line]);

export function selectionLines({ change, cycles, warnings }: Project, report: Report): Line[] {
  const files = change.files.length === 0 ? "No files" : counted(change.files.length, "file");
  const lines: Line[] = [[`${files} changed since ${change.mergeBase.slice(0, 7)}.`, "dim"]];
  if (cycles.length === 0) lines.push([warnings.length > 0 ? NONE_USABLE : NO_CYCLES]);
  for (const { id, selected, by, reason } of report.cycles) {
    const who = by === "agent" ? " (the agent's choice)" : "";
    lines.push(selected ? [`Selected ${id}: ${reason}`] : [`Skipped ${id}: ${reason}${who}`, "dim"]);
  }
  if (report.usage && report.usage.requests > 0) lines.push([describeUsage(report.usage), "dim"]);
  return lines;
}

export function describeUsage({ requests, inputTokens, outputTokens, ms }: Usage): string {
  const tokens = inputTokens + outputTokens > 0 ? `${inputTokens} tokens in, ${outputTokens} out, ` : "";
  return `Model: ${counted(requests, "request")}, ${tokens}${describeDuration(ms)}.`;
}

export const warningLines = ({ warnings }: Report): Line[] =>
  warnings.map((warning) => [`Warning: ${warning}`, "yellow"]);

export const startLines = (cycle: Cycle): Line[] => [
  [""],
  [`Running ${cycle.id}`, "bold"],
  ...commandsOf(cycle).flatMap((command) => indented(command, "$ ")),
];

export function endLine({ id }: Cycle, { result, detail, ms, flaky }: CycleEnd): Line {
  if (flaky) return [`Passed ${id} in ${describeDuration(ms)}, ${describeFlaky(flaky)}`, "yellow"];
  if (result === "passed") return [`Passed ${id} in ${describeDuration(ms)}`, "green"];
  if (result === "script-not-found") {
    return [`Failed ${id}: ${detail} does not exist. Create it or, if the base has it, update this branch.`, "red"];
  }
  const failed = `Failed ${id}: ${detail}`;
  if (result === "timed-out") return [`${failed}. If it needs longer, raise its "Timeout:".`, "red"];
  return [detail === "exit code 127" ? `${failed}. A program may not be installed, or not on PATH.` : failed, "red"];
}

/** What follows the commands' output: all that is left to do, and last the verdict. */
export function closingLines(report: Report, check: Config["check"]): Line[] {
  const lines: Line[] = [[""]];
  const heading = check === "disabled" ? "Note (manual checks are disabled)" : "Manual verification needed";
  for (const { title, text, required } of report.cycles) {
    if (text === undefined) continue;
    lines.push([`${required ? heading : "Note (not required)"}: ${title}`, "yellow"], ...indented(text, "  "), [""]);
  }
  if (report.reviewRequired) lines.push([`${heading}: A review of the change (check: required)`, "yellow"]);
  for (const { id, carriedFrom } of report.cycles) {
    const ago = carriedFrom && describeDuration(Date.now() - Date.parse(carriedFrom.at));
    if (ago) lines.push([`Carried over: ${id} passed ${ago} ago, and nothing since bears on it.`, "green"]);
  }
  const leftToCi = report.cycles.filter(({ selected, result }) => selected && result === null);
  for (const { id, detail } of leftToCi) lines.push([`Left to CI: ${id} (${detail})`, "yellow"]);
  for (const { id } of report.cycles.filter(({ flaky }) => flaky)) lines.push([`Flaky: ${id}`, "yellow"]);
  for (const { id, detail } of report.cycles.filter((cycle) => isFailure(cycle) && !cycle.required))
    lines.push([`Failed, but not required: ${id} (${detail})`, "yellow"]);
  for (const { id, failures = [], failureCount, notes = [] } of report.cycles) {
    if (failures.length > 0) lines.push([`Failing tests of ${id}:`, "red"]);
    lines.push(...failureLines(failures, failureCount).map((line): Line => [`  ${line}`]));
    lines.push(...notes.map((note): Line => [`Note on ${id}: ${note}`, "yellow"]));
  }
  lines.push(...warningLines(report));

  const failures = report.cycles.filter(blocks);
  const ids = failures.map(({ id }) => id).join(", ");
  if (failures.length > 0) return [...lines, [`Fix these, then run again: ${ids}`], [report.verdict ?? "", "red"]];
  return [...lines, [report.verdict ?? "", report.verdict === "APPROVED" ? "green" : "yellow"]];
}
