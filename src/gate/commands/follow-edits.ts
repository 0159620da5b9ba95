import type { Decision, PullRecord } from "../record/record.ts";
import { OPENING } from "../state/in-force.ts";
import type { State } from "../state/state.ts";
import { type Request } from "./requests.ts";
import { readRejection } from "./weigh-rejection.ts";

/** Follows what became of the comments behind earlier decisions. A rejection outlives its comment; a signature does not. */
export function followEdits(requests: Request[], state: State): PullRecord {
  const { record } = state;
  const current = new Map(requests.map((request) => [request.id, request]));
  const decisions = record.decisions.map((decision) => {
    const request = current.get(decision.id);
    if (decision.refused !== undefined) return decision;
    if (OPENING.includes(decision.kind) && (!request || request.edited)) return { ...decision, withdrawn: true };
    // We ask for a missing reason, and an edit is a natural way to give it.
    const givesReason = decision.kind === "reject" && !decision.text && request && !request.editor;
    return givesReason ? { ...decision, ...readRejection(request, state) } : decision;
  });
  return { ...record, decisions };
}

/** A rejection that the record had no room for stands again when its change comes back. */
export function recallRejections({ record, facts, pull }: State): Pick<PullRecord, "decisions" | "oldRejections"> {
  const isBack = (start: string) => facts.fingerprint.startsWith(start);
  const recalled = record.oldRejections
    .filter(({ changes }) => changes.some(isBack))
    .map(({ by }): Decision => {
      const id = `recalled ${by} ${pull.now}`;
      return {
        id,
        source: id,
        kind: "reject",
        via: "comment",
        by,
        at: pull.now,
        change: facts.fingerprint,
        quiet: true,
      };
    });
  return {
    decisions: [...record.decisions, ...recalled],
    oldRejections: record.oldRejections.map(({ by, changes }) => ({
      by,
      changes: changes.filter((one) => !isBack(one)),
    })),
  };
}
