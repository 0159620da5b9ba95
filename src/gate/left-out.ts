import type { PullRecord } from "./record/record.ts";

/** The cycles whose jobs a team's workflow may leave out. Null if the record does not say so for this head and target. */
export function leftOut({ facts, shown, verdict, selections, passes }: PullRecord, head: string, branch: string) {
  if (facts?.head !== head || shown.at(-1)?.head !== head || shown.at(-1)?.branch !== branch || !verdict) return null;
  return selections.flatMap(({ id, reason }) => {
    const carriedFrom = passes?.find((pass) => pass.id === id && pass.carriedTo === head)?.head;
    const isSkipped = verdict.rows.some((row) => row.id === id && row.state === "skipped");
    return isSkipped || carriedFrom ? { id, reason, carriedFrom } : [];
  });
}
