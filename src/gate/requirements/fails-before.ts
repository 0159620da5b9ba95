// Whether new tests failed without their change. That decides, so it is not taken from the job's log.

import type { Run } from "../record/record.ts";
import { selectedCycles } from "../state/selections.ts";
import type { State } from "../state/state.ts";
import { runOf } from "./command.ts";
import type { JobStep } from "./merge.ts";

/** As `init` names it. It runs only if the Action's step says that they failed. */
export const PROOF_STEP = "The tests fail without the change";

/** From GitHub's list of the job's steps, to which the pull request's code cannot add as it can to the log. */
export function proofOf({ steps = [] }: { steps?: JobStep[] }): Run["proof"] {
  const step = steps.find(({ name }) => name === PROOF_STEP);
  if (step?.conclusion === "success") return "given";
  return !step && steps.length > 0 ? "no-step" : undefined;
}

/** The passes that a person must look at. Whether a change is held to the label is our own finding, not the job's. */
export const unprovenRuns = (state: State): Run[] =>
  selectedCycles(state).flatMap((cycle) => {
    const run = runOf(cycle, state);
    const isHeld = cycle.required && cycle.failsBefore.length > 0 && !state.facts.needNoProof?.includes(cycle.id);
    return isHeld && run?.state === "passed" && run.proof !== "given" ? run : [];
  });
