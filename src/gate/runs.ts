import { digest } from "../base/digest.ts";
import { MINUTE } from "../base/duration.ts";
import { clip } from "../base/text.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { PullRecord, Run } from "./record/record.ts";
import { forgetFallbacks, selectedCycles } from "./selections.ts";
import type { State } from "./state.ts";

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

const SET_UP_MINUTES = 15;
const MOST_JOB_MINUTES = 360;

export const runStamp = (cycle: Cycle, head: string): string => digest(head, cycle.hash);

/** GitHub cuts long job names, so a job is found by a short key at the start of its name. */
const keyOf = (stamp: string) => Buffer.from(stamp, "base64url").toString("hex", 0, 5);

export const jobFor = (cycle: Cycle, head: string): Job => ({
  key: keyOf(runStamp(cycle, head)),
  id: cycle.id,
  minutes: Math.min(MOST_JOB_MINUTES, Math.ceil(cycle.timeoutMs / MINUTE) + SET_UP_MINUTES),
});

/** The job that gives a run its result: the latest attempt, from the one that we started on. */
export function findJob(run: Pick<Run, "stamp" | "attempt">, jobs: WorkflowJob[]): WorkflowJob | undefined {
  const name = `cycle ${keyOf(run.stamp)} `;
  return jobs
    .filter((job) => job.name.startsWith(name) && job.attempt >= run.attempt)
    .sort((a, b) => b.attempt - a.attempt || b.id - a.id)[0];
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

/** In place of a run that could not be started, for a reason that someone must mend. */
export const refusedRun = (why: string): Omit<Run, "id" | "stamp"> => ({
  run: 0,
  attempt: 0,
  state: "never-ran",
  detail: clip(why, 400),
});

/** Results are bound to the head and the cycle's text. */
export const currentRuns = ({ record, rules, pull }: State): Run[] =>
  record.runs.filter((run) =>
    rules.cycles.some((cycle) => cycle.id === run.id && runStamp(cycle, pull.head) === run.stamp),
  );

export const unstartedCycles = (state: State): Cycle[] =>
  selectedCycles(state).filter((cycle) => cycle.run.length > 0 && !state.record.runs.some(({ id }) => id === cycle.id));

/** With no ids, forgets what did not pass. With ids, selects those cycles and forgets their results. */
export function rerun(record: PullRecord, ids: string[], by: string): PullRecord {
  const again = (run: Run) =>
    run.state !== "running" && (ids.length > 0 ? ids.includes(run.id) : run.state !== "passed");
  return {
    ...(ids.length > 0 ? record : forgetFallbacks(record)),
    runs: record.runs.filter((run) => !again(run)),
    forced: [...record.forced.filter(({ id }) => !ids.includes(id)), ...[...new Set(ids)].map((id) => ({ id, by }))],
  };
}
