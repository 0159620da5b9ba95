// A pull request's commands run on its head merged into one commit of its target, which is pinned when they start.

import { type Cycle, leavesEvidence } from "../../rules/cycles/cycle.ts";
import type { Pull } from "../pull/pull.ts";
import type { Run } from "../record/record.ts";

/** The step that merges, as `init` names it. */
const MERGE_STEP = "Merge the head into the target";

export interface JobStep {
  name: string;
  conclusion: string | null;
}

/** What a pull request's run keeps from its start. */
export const pinned = (cycle: Cycle, { base, baseBranch }: Pull): Pick<Run, "base" | "retries" | "leavesEvidence"> => ({
  base: { branch: baseBranch, commit: base },
  ...(cycle.retries > 0 && { retries: cycle.retries }),
  ...(leavesEvidence(cycle) && { leavesEvidence: true }),
});

/** From GitHub's list of the job's steps, to which the pull request's code cannot add as it can to the log. */
export function mergeOf({ steps = [], conclusion }: { steps?: JobStep[]; conclusion: string | null }): Run["merge"] {
  const step = steps.find(({ name }) => name === MERGE_STEP);
  if (step?.conclusion === "success") return "made";
  if (step?.conclusion === "failure") return "failed";
  // A job that failed early has skipped it, and GitHub may list no steps at all.
  const isLeftOut = conclusion === "success" && steps.length > 0 && (!step || step.conclusion === "skipped");
  return isLeftOut ? "left-out" : undefined;
}

/** Even without a merge, the commands were told what had changed against that branch. */
export const isForTarget = ({ base }: Run, pull: Pull): boolean => !base || base.branch === pull.baseBranch;

/** It passed, but the target has moved on since. Only `/verify` runs it again. */
export const isBehind = ({ state, base, merge }: Run, pull: Pull): boolean =>
  state === "passed" && merge === "made" && base?.commit !== pull.base;
