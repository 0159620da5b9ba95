// The requirement that a cycle's commands pass, in a job that we start.

import { digest } from "../../base/digest.ts";
import { MINUTE } from "../../base/duration.ts";
import { clip } from "../../base/text.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Run } from "../record/record.ts";
import { carriedPass } from "../state/passes.ts";
import { selectedCycles } from "../state/selections.ts";
import { runStamp } from "../state/stamps.ts";
import type { State } from "../state/state.ts";
import { isForTarget, type JobStep } from "./merge.ts";
import type { Result } from "./result.ts";

/** One entry of the workflow's matrix. */
export interface Job {
  key: string;
  id: string;
  minutes: number;
  /** For a pull request, the commit to merge its head into. */
  base?: string;
}

export interface WorkflowJob {
  id: number;
  name: string;
  /** Of its runner. */
  labels?: string[];
  attempt: number;
  /** Null until it ends. */
  conclusion: string | null;
  url: string;
  steps?: JobStep[];
}

/** The workflow run that took some jobs, or why none can until someone mends the set-up. */
export type Start = { run: number; attempt: number } | { impossible: string };

const SET_UP_MINUTES = 15;
const MOST_JOB_MINUTES = 360;

export const jobFor = (cycle: Cycle, commit: string): Job => ({
  // GitHub cuts long job names, so a job is found by a short key at the start of its name.
  key: Buffer.from(digest(commit, cycle.hash), "base64url").toString("hex", 0, 5),
  id: cycle.id,
  minutes: Math.min(
    MOST_JOB_MINUTES,
    Math.ceil(cycle.timeoutMs / MINUTE) * (cycle.failsBefore.length > 0 ? 2 : 1) + SET_UP_MINUTES,
  ),
});

export function newRun(cycle: Cycle, commit: string, start: Start): Run {
  const run = { id: cycle.id, stamp: runStamp(cycle, commit), key: jobFor(cycle, commit).key };
  return "impossible" in start
    ? { ...run, run: 0, attempt: 0, state: "never-ran", detail: clip(start.impossible, 400) }
    : { ...run, run: start.run, attempt: start.attempt, state: "running" };
}

const STATES: Record<string, Run["state"]> = {
  success: "passed",
  failure: "failed",
  timed_out: "timed-out",
  cancelled: "cancelled",
};

/** Only `success` passes. GitHub's own rule, by which a skipped job passes too, is the one to avoid. */
export const stateOf = ({ conclusion }: WorkflowJob): Run["state"] =>
  conclusion === null ? "running" : (STATES[conclusion] ?? "never-ran");

const WORST_FIRST: Run["state"][] = ["failed", "timed-out", "running", "cancelled", "never-ran", "passed"];

/**
 * The job that gives a run its result. A team may add to the matrix, and then every leg must pass, so it is the worst.
 * Legs can share a name, and a partial re-run does not say which it repeats: only a full set replaces an earlier one.
 */
export function findJob({ key, attempt }: Run, all: WorkflowJob[]): (WorkflowJob & { leg?: string }) | undefined {
  const prefix = `cycle ${key} `;
  const legOf = ({ name, labels = [] }: WorkflowJob) => `${name.slice(prefix.length)} ${labels.join(", ")}`.trim();
  const jobs = all.filter((job) => job.name.startsWith(prefix) && job.attempt >= attempt);
  const alike = (job: WorkflowJob, attempt: number) =>
    jobs.filter((other) => other.attempt === attempt && legOf(other) === legOf(job)).length;
  const legs = jobs.filter(
    (job) => !jobs.some((later) => later.attempt > job.attempt && alike(job, later.attempt) >= alike(job, job.attempt)),
  );
  const [worst] = legs.toSorted(
    (a, b) => WORST_FIRST.indexOf(stateOf(a)) - WORST_FIRST.indexOf(stateOf(b)) || a.id - b.id,
  );
  if (!worst || legs.length === 1 || stateOf(worst) === "passed") return worst;
  const place = `job ${legs.filter(({ id }) => id <= worst.id).length} of ${legs.length}`;
  return { ...worst, leg: `${place}: ${legOf(worst)}` };
}

export function commandResult(run: Run | undefined): Result {
  if (!run) return { kind: "not-started" };
  const { state, detail, missing, url, output, leg, flaky, conflict, merge, base, evidence } = run;
  const shown = {
    detail,
    url,
    output,
    evidence,
    leg,
    flaky,
    unmerged: merge === "made" || !merge ? undefined : base?.branch,
  };
  // The log cannot claim what the steps do not show.
  if (evidence?.before?.outcome === "failed" && run.proof !== "given")
    shown.evidence = { ...evidence, before: undefined };
  if (conflict) return { ...shown, kind: "conflict", conflict };
  return { ...shown, kind: missing === undefined ? state : "script-not-found", name: missing };
}

/** The runs whose results hold for this head, this target and these cycles. */
export const currentRuns = ({ record, rules, pull }: State): Run[] =>
  record.runs.filter(
    (run) =>
      isForTarget(run, pull) &&
      rules.cycles.some((cycle) => cycle.id === run.id && runStamp(cycle, pull.head) === run.stamp),
  );

export const runOf = ({ id }: Cycle, { record }: State): Run | undefined => record.runs.find((run) => run.id === id);

export const unstartedCycles = (state: State): Cycle[] =>
  selectedCycles(state).filter((cycle) => cycle.run.length > 0 && !runOf(cycle, state) && !carriedPass(cycle, state));
