import { digest } from "../../base/digest.ts";
import { MINUTE } from "../../base/duration.ts";
import { clip } from "../../base/text.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Run } from "../record/record.ts";
import { selectedCycles } from "../state/selections.ts";
import { runStamp } from "../state/stamps.ts";
import type { State } from "../state/state.ts";
import type { Result } from "./result.ts";

/** One entry of the workflow's matrix. */
export interface Job {
  key: string;
  id: string;
  minutes: number;
}

export interface WorkflowJob {
  id: number;
  name: string;
  attempt: number;
  /** Null until it ends. */
  conclusion: string | null;
  url: string;
}

/** The workflow run that took some jobs, or why none can until someone mends the set-up. */
export type Start = { run: number; attempt: number } | { impossible: string };

const SET_UP_MINUTES = 15;
const MOST_JOB_MINUTES = 360;

export const jobFor = (cycle: Cycle, commit: string): Job => ({
  // GitHub cuts long job names, so a job is found by a short key at the start of its name.
  key: Buffer.from(digest(commit, cycle.hash), "base64url").toString("hex", 0, 5),
  id: cycle.id,
  minutes: Math.min(MOST_JOB_MINUTES, Math.ceil(cycle.timeoutMs / MINUTE) + SET_UP_MINUTES),
});

export function newRun(cycle: Cycle, commit: string, start: Start): Run {
  const run = { id: cycle.id, stamp: runStamp(cycle, commit), key: jobFor(cycle, commit).key };
  return "impossible" in start
    ? { ...run, run: 0, attempt: 0, state: "never-ran", detail: clip(start.impossible, 400) }
    : { ...run, run: start.run, attempt: start.attempt, state: "running" };
}

/** The job that gives a run its result: the latest attempt, from the one that we started on. */
export const findJob = ({ key, attempt }: Run, jobs: WorkflowJob[]): WorkflowJob | undefined =>
  jobs
    .filter((job) => job.name.startsWith(`cycle ${key} `) && job.attempt >= attempt)
    .sort((a, b) => b.attempt - a.attempt || b.id - a.id)[0];

const STATES: Record<string, Run["state"]> = {
  success: "passed",
  failure: "failed",
  timed_out: "timed-out",
  cancelled: "cancelled",
};

/** Only `success` passes. GitHub's own rule, by which a skipped job passes too, is the one to avoid. */
export const stateOf = ({ conclusion }: WorkflowJob): Run["state"] =>
  conclusion === null ? "running" : (STATES[conclusion] ?? "never-ran");

export function commandResult(run: Run | undefined): Result {
  if (!run) return { kind: "not-started" };
  const { state, detail, missing, url, output } = run;
  return { kind: missing === undefined ? state : "script-not-found", name: missing, detail, url, output };
}

/** The runs whose results hold for this head and these cycles. */
export const currentRuns = ({ record, rules, pull }: State): Run[] =>
  record.runs.filter((run) =>
    rules.cycles.some((cycle) => cycle.id === run.id && runStamp(cycle, pull.head) === run.stamp),
  );

export const runOf = ({ id }: Cycle, { record }: State): Run | undefined => record.runs.find((run) => run.id === id);

export const unstartedCycles = (state: State): Cycle[] =>
  selectedCycles(state).filter((cycle) => cycle.run.length > 0 && !runOf(cycle, state));
