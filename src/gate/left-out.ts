import type { PullRecord } from "./record/record.ts";

/** The cycles whose jobs a team's workflow may leave out. Null if the record does not say so for this head and target. */
export function leftOut({ facts, shown, verdict, selections }: PullRecord, head: string, branch: string) {
  if (facts?.head !== head || shown.at(-1)?.head !== head || shown.at(-1)?.branch !== branch || !verdict) return null;
  const skipped = selections.filter(({ id }) => verdict.rows.some((row) => row.id === id && row.state === "skipped"));
  return skipped.map(({ id, reason }) => ({ id, reason }));
}
