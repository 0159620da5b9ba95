import { sharesJob } from "../rules/ci/job.ts";
import type { PullRecord } from "./record/record.ts";
import { carriedPass } from "./state/passes.ts";
import { activeCycles, selectedCycles } from "./state/selections.ts";
import type { State } from "./state/state.ts";

/** The select step has only the record, which does not say which job is whose. */
export function keepSharedJobs(state: State): Partial<PullRecord> {
  const wanted = selectedCycles(state).filter((cycle) => !carriedPass(cycle, state));
  const shared = activeCycles(state).filter((cycle) => !wanted.includes(cycle) && sharesJob(cycle, wanted));
  return { sharedJobs: shared.length > 0 ? shared.map(({ id }) => id) : undefined };
}

/** The cycles whose jobs a team's workflow may leave out. Null if the record does not say so for this head and target. */
export function leftOut(record: PullRecord, head: string, branch: string) {
  const { facts, shown, verdict, selections, passes, sharedJobs } = record;
  if (facts?.head !== head || shown.at(-1)?.head !== head || shown.at(-1)?.branch !== branch || !verdict) return null;
  return selections.flatMap(({ id, reason }) => {
    const carriedFrom = passes?.find((pass) => pass.id === id && pass.carriedTo === head)?.head;
    const isSkipped = verdict.rows.some((row) => row.id === id && row.state === "skipped");
    return (isSkipped || carriedFrom) && !sharedJobs?.includes(id) ? { id, reason, carriedFrom } : [];
  });
}
