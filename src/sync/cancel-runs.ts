import type { Pull } from "../gate/pull/pull.ts";
import { openRecord } from "../gate/record/open-record.ts";
import type { Run } from "../gate/record/record.ts";
import type { Host } from "./host/host.ts";
import { type Assessment, assess } from "./read/assess.ts";
import { planSummary } from "./write/plan-writes.ts";

const running = (runs: Run[]) => runs.filter(({ state }) => state === "running");

/** The jobs leave the record, so that reopening starts them again and does not find them cancelled. */
async function forgetRunning(host: Host, pull: Pull): Promise<Run[]> {
  if (running(openRecord(pull).record.runs).length === 0) return [];
  const { state, verdict, opened } = await assess(host, pull);
  const runs = state.record.runs.filter((run) => run.state !== "running");
  const forgetful = { ...state, record: { ...state.record, runs } };
  for (const write of planSummary(opened, { state: forgetful, verdict })) await host.apply(pull.number, write);
  return running([...opened.record.runs, ...state.record.runs]);
}

/**
 * The workflow runs whose cycle jobs a push or a close has made pointless. Ask after a reconcile, with what it gave:
 * by then the record has every failure of those jobs and no longer names them, so cancelling them changes no verdict.
 */
export async function pointlessRuns(host: Host, pull: Pull, reconciled: Assessment | null): Promise<number[]> {
  const before = reconciled ? running(reconciled.opened.record.runs) : pull.open ? [] : await forgetRunning(host, pull);
  const stillCounts = (id: number) => reconciled?.state.record.runs.some(({ run }) => run === id);
  return [...new Set(before.map(({ run }) => run))].filter((id) => !stillCounts(id));
}
