import { describeProblem } from "../../../base/problem.ts";
import { shellWord } from "../../../base/shell/shell-word.ts";
import { safeLine } from "../../../base/terminal-text.ts";
import { FLOW_PHASES, type FlowReport } from "../gates/outcome.ts";

const MAX_LINES = 50;

function someOf(lines: string[], what: string): string[] {
  const rest = lines.length - MAX_LINES;
  return [...lines.slice(0, MAX_LINES).map(safeLine), ...(rest > 0 ? [`… and ${rest} more ${what}.`] : [])];
}

export const describeProblems = ({ problems }: Pick<FlowReport, "problems">): string[] =>
  someOf(problems.map(describeProblem), "problems");

export const describeOutcome = ({ outcome, phase, restartFrom }: FlowReport): string =>
  outcome === "SUCCESS" ? outcome : `${outcome} ${restartFrom ? `from ${restartFrom}` : `in ${phase}`}`;

/** One quoted word for the shell, whatever an artifact or a reviewer put in it. */
export function restartCommand(from: string, reason: string): string {
  const line = safeLine(reason.replace(/\s+/g, " ")).slice(0, 1000);
  return `verify-cycles flow restart --from ${from} ${shellWord(line)}`;
}

/** Each gate, the problems and warnings, what to do, and last the outcome. */
export function describeReport(report: FlowReport): string {
  const { outcome, phase, restartFrom, warnings } = report;
  const reached = outcome === "SUCCESS" ? FLOW_PHASES.length : FLOW_PHASES.findIndex((name) => name === phase);
  const current = outcome === "IN_PROGRESS" ? "in progress" : "failed";
  const stateOf = (index: number) => (index < reached ? "passed" : index === reached ? current : "not reached");
  const gates = FLOW_PHASES.map((name, index) => `${name.padEnd(16)}${stateOf(index)}`);
  const advice = restartFrom ? [`To restart: verify-cycles flow restart --from ${restartFrom} "REASON"`] : [];
  const warningLines = warnings.map((warning) => `Warning: ${warning}`);
  const findings = [phase === "preflight" ? [] : gates, describeProblems(report), someOf(warningLines, "warnings")];
  const paragraphs = [...findings, [...advice, describeOutcome(report)]].map((lines) => lines.join("\n"));
  return paragraphs.filter(Boolean).join("\n\n");
}
