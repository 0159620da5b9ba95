import { describeProblem } from "../../../base/problem.ts";
import { fillTemplateIn } from "../../../base/template.ts";
import { asCode, blockQuote } from "../artifacts/values.ts";
import type { StepStanding } from "../gates/judge-rounds.ts";

export const fillTemplate = fillTemplateIn.bind(null, import.meta.dirname);

/** An artifact as its writer is given it. No gate passes while any of its text in angle brackets is left. */
export const blankArtifact = (title: string, request = ""): string =>
  fillTemplate(title, { request: request === "" ? "<What is to be done, in a sentence or two>" : blockQuote(request) });

export const bullets = (items: string[]): string =>
  (items.length > 0 ? items : ["(none)"]).map((item) => `  - ${item.replaceAll("\n", " ")}`).join("\n");

/** `output` is the end of what a failing command printed. */
export type CheckResult = { command: string; passed: boolean; output: string };

export function describeChecks(results: CheckResult[]): string {
  const lines = results.map(({ command, passed }) => `${asCode(command)} -> ${passed ? "PASS" : "FAIL"}`);
  const outputs = results
    .filter(({ output }) => output !== "")
    .map(({ command, output }) => `\n## Output of ${asCode(command)}\n\n${blockQuote(output)}\n`);
  return `- Gates/commands run:\n${bullets(lines)}\n${outputs.join("")}`;
}

/** The STEP.md that says where a step stands, after that many whole rounds. */
export function stepTracker({ step, failure, verdict, folder }: StepStanding, rounds: number): string {
  const stopped = failure !== null && failure.outcome !== "IN_PROGRESS";
  const status = failure === null ? "DONE" : stopped ? "BLOCKED" : "IN_PROGRESS";
  const notes = bullets(stopped ? failure.problems.slice(0, 10).map(describeProblem) : []);
  const done = bullets(step.done);
  return fillTemplate("STEP", { ...step, status, done, rounds, verdict: verdict ?? "N/A", folder, notes });
}
