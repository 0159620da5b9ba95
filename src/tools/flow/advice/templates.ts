import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeProblem } from "../../../base/problem.ts";
import { quote } from "../artifacts/values.ts";
import type { StepStanding } from "../gates/implementation-gate.ts";

/**
 * The artifact of that title, with a value for each {{name}}. The build copies templates/ to beside the command.
 * Those in work/ say how to do the work behind each artifact.
 * Text in angle brackets is for the writer to replace. No gate passes while any of it is left.
 */
export function fillTemplate(title: string, values: Record<string, unknown>): string {
  const template = readFileSync(join(import.meta.dirname, "templates", `${title}.md`), "utf8");
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name]));
}

/** An artifact as its writer is given it. Only TASK.md quotes the request. */
export const blankArtifact = (title: string, request = ""): string =>
  fillTemplate(title, { request: request === "" ? "<What is to be done, in a sentence or two>" : quote(request) });

export const bullets = (items: string[]): string =>
  (items.length > 0 ? items : ["(none)"]).map((item) => `  - ${item.replaceAll("\n", " ")}`).join("\n");

/** The STEP.md that says where a step stands, after that many whole rounds. */
export function stepTracker({ step, failure, verdict, folder }: StepStanding, rounds: number): string {
  const stopped = failure !== null && failure.outcome !== "IN_PROGRESS";
  const status = failure === null ? "DONE" : stopped ? "BLOCKED" : "IN_PROGRESS";
  const notes = bullets(stopped ? failure.problems.slice(0, 10).map(describeProblem) : []);
  const done = bullets(step.done);
  return fillTemplate("STEP", { ...step, status, done, rounds, verdict: verdict ?? "N/A", folder, notes });
}
