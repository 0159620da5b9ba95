import type { Decision } from "../record/record.ts";
import { type Lapse, lapseOf, OPENING } from "../state/in-force.ts";
import { signedAs } from "../state/stamps.ts";
import type { State } from "../state/state.ts";
import { REVIEW } from "./review.ts";
import type { Row } from "./rows.ts";

/** Something that a person gave, that would help now, and that does not count. `id` is its checklist's or its cycle's. */
export interface Dropped {
  decision: Decision;
  id?: string;
  why: Lapse | "gone";
}

/** The latest of each person for each thing. An approval that its own row tells of is left out. */
export function droppedDecisions(rows: Row[], state: State): Dropped[] {
  const latest = new Map<string, Dropped | null>();
  for (const decision of state.record.decisions.filter(({ kind }) => OPENING.includes(kind))) {
    const { kind, by, refused, quiet } = decision;
    // A refusal that got no reply is told here, unless it is of a passer-by's review.
    const isUntold = quiet && refused?.kind !== "no-permission" && refused?.kind !== "bot";
    if (refused && !isUntold) continue;
    if (!refused) latest.delete(`${kind} ${by} undefined`);
    for (const { id, stamp } of decision.signs ?? [{ id: undefined, stamp: "" }]) {
      const row = rows.find((row) => row.id === id);
      const current = row?.cycle ? signedAs(row.cycle, state) : row?.checklist;
      const changed = id === undefined || current?.stamp === stamp ? null : current ? "other-terms" : "gone";
      const why = lapseOf(decision, state, id) ?? changed;
      const waits = row ? row.checklist?.missing && row.checklist.dropped?.by !== by : id !== REVIEW;
      const wouldHelp = kind === "approve" ? waits : !row || row.state === "failed" || row.state === "running";
      latest.set(`${kind} ${by} ${id}`, why && wouldHelp ? { decision, id, why } : null);
    }
  }
  return [...latest.values()].filter((dropped) => dropped !== null);
}
