import { describeProblem } from "../../../base/problem.ts";
import { STEP } from "../artifacts/layout.ts";
import { stepTracker } from "../artifacts/templates.ts";
import type { Judgement } from "../gates/check-flow.ts";
import type { StepStanding } from "../gates/implementation-gate.ts";
import { readArtifact, writeArtifact } from "../workspace/artifact-files.ts";

function trackerOf({ step, rounds, failure, verdict, folder }: StepStanding): string {
  const stopped = failure !== null && failure.outcome !== "IN_PROGRESS";
  return stepTracker(step, {
    status: failure === null ? "DONE" : stopped ? "BLOCKED" : "IN_PROGRESS",
    rounds: rounds.filter(({ critic }) => critic).length,
    verdict,
    folder,
    notes: stopped ? failure.problems.slice(0, 10).map(describeProblem) : [],
  });
}

/** Writes each step's STEP.md from its rounds, and the root one for the step in hand. */
export function trackSteps(root: string, { steps }: Judgement): void {
  for (const standing of steps) {
    const text = trackerOf(standing);
    const files = [`${standing.folder}/${STEP}`, ...(standing === steps.at(-1) ? [STEP] : [])];
    for (const file of files) if (readArtifact(root, file) !== text) writeArtifact(root, file, text);
  }
}
