// The requirement that a check of the team's own CI passes.

import { attempt } from "../../base/attempt.ts";
import { type CiJob, fits, isGatesWorkflow, jobsBehind, makersOf, namesJob, patternOf } from "../../rules/ci/job.ts";
import { lastMatch } from "../../rules/ci/trigger-filters.ts";
import { isOwnCheck, sameCheckName } from "../pull/check-names.ts";
import type { CommitCheck } from "../pull/pull.ts";
import type { State } from "../state/state.ts";
import type { Result } from "./result.ts";

/** A commit's checks, the jobs of the target's workflows, and the event that the commit is tested for, if any. */
export interface Ci {
  checks: CommitCheck[];
  jobs: CiJob[];
  event?: "pull_request" | "merge_group";
  /** A pull request's target. */
  branch?: string;
}

export const ciOf = ({ head, rules, pull }: State): Ci => ({
  checks: head.checks,
  jobs: rules.jobs,
  event: "pull_request",
  branch: pull.target.branch,
});

/** No leg is skipped by itself, so a skipped check that no job names is something else's. */
export const jobsOf = ({ name, run, state }: CommitCheck, { jobs }: Ci): CiJob[] =>
  makersOf(name, run?.file, jobs, state !== "skipped");

/** The checks that a `Check:` stands for. */
export function checksNamed(name: string, ci: Ci): CommitCheck[] {
  const behind = jobsBehind(name, ci.jobs);
  const isUnexpanded = (check: CommitCheck, job: CiJob) => job.unexpanded.includes(check.name.toLowerCase());
  const isNamed = (check: CommitCheck) =>
    sameCheckName(check.name, name) ||
    (fits(patternOf(name), check.name) && !isGatesWorkflow(check.run?.file ?? "")) ||
    // A job that is skipped as a whole has one check, in place of the leg that is named.
    jobsOf(check, ci).some((job) => behind.includes(job) && (namesJob(name, job) || isUnexpanded(check, job)));
  const isOfOtherEvent = ({ run }: CommitCheck) => run && ci.event && !run.event.startsWith(ci.event);
  // A rerun gives such a job its legs, and the check that stood for them stays.
  const hasLegsNow = (check: CommitCheck) =>
    jobsOf(check, ci).some(
      (job) =>
        isUnexpanded(check, job) &&
        ci.checks.some(
          (leg) =>
            leg.run &&
            leg.run.id === check.run?.id &&
            Number(leg.id) > Number(check.id) &&
            jobsOf(leg, ci).includes(job),
        ),
    );
  return ci.checks.filter(
    (check) =>
      // Our own would wait for itself, or pass because it once did.
      !isOwnCheck(check.name) &&
      isNamed(check) &&
      !(check.state === "skipped" && isOfOtherEvent(check)) &&
      !(check.state !== "success" && hasLegsNow(check)),
  );
}

/** The failed checks of the jobs that a check's job needs, which are why it was skipped. */
export const failedAbove = (check: CommitCheck, ci: Ci): CommitCheck[] =>
  ci.checks.filter(
    (other) =>
      other.state === "failure" &&
      other.run !== undefined &&
      other.run.id === check.run?.id &&
      jobsOf(other, ci).some(({ id }) => jobsOf(check, ci).some(({ needs }) => needs.includes(id))),
  );

/** If a job with `paths` ran for a push, the change is taken to fit them. */
export function isExpected(job: CiJob, { event, branch = "" }: Ci, ranForPush = false): boolean {
  if (event !== "pull_request") return event !== undefined && job.events.includes(event);
  return (job.anyPath || ranForPush) && attempt(() => lastMatch(job.branches)(branch)) === true;
}

/** A job that waits for another has no check yet. So those that have passed may not be all. */
function stillToCome(name: string, found: CommitCheck[], ci: Ci): Result["kind"] | null {
  const isPattern = name.includes("*");
  if (isPattern && found.some(({ run }) => run && !run.ended)) return "check-running";
  for (const job of jobsBehind(name, ci.jobs)) {
    const own = ci.checks.filter((check) => jobsOf(check, ci).includes(job));
    const unfinished = ci.checks.flatMap(({ run }) => (run?.file === job.file && !run.ended ? run.id : []));
    const mayGrow =
      (isPattern || namesJob(name, job)) && (job.calls || job.names.some((parts) => parts.join("") === ""));
    const legs = namesJob(name, job) ? job.legs : 1;
    if (unfinished.some((id) => mayGrow || own.filter(({ run }) => run?.id === id).length < legs))
      return "check-running";
    // The same job in a run for a push does not test the merge.
    const ranForPush = own.some(({ run }) => run?.event === "push");
    if (isExpected(job, ci, ranForPush) && !own.some(({ run }) => !run || run.event === ci.event))
      return "check-missing";
  }
  return null;
}

const WORST_FIRST = {
  failure: "check-failed",
  skipped: "check-skipped",
  waiting: "check-running",
  pending: "check-running",
} as const;

/** Every check that it stands for must succeed: one that passes must not mask one that does not. */
export function checkResult(name: string, ci: Ci, isStarting?: (check: CommitCheck) => boolean): Result {
  const found = checksNamed(name, ci);
  for (const [state, kind] of Object.entries(WORST_FIRST)) {
    const alike = found.filter((check) => check.state === state && !isStarting?.(check));
    // A leg that fails may cancel the others, and is the one to name.
    const check = alike.find(({ cancelled }) => !cancelled) ?? alike[0];
    if (!check) continue;
    const [above] = state === "skipped" ? failedAbove(check, ci) : [];
    const shown = sameCheckName(check.name, name) ? name : check.name;
    const { run, cancelled } = check;
    return { kind, name: shown, url: (above ?? check).url, needed: above?.name, isJob: run !== undefined, cancelled };
  }
  const url = found[0]?.url;
  if (found.some(({ state }) => state !== "success")) return { kind: "check-starting", name, url };
  return { kind: stillToCome(name, found, ci) ?? (found.length > 0 ? "check-passed" : "check-missing"), name, url };
}

/** It ran and failed, whether or not its cycle was selected. */
export const hasFailed = (names: string[], ci: Ci): boolean =>
  names.some((name) => checksNamed(name, ci).some(({ state, cancelled }) => state === "failure" && !cancelled));
