import type { PullRecord } from "../record/record.ts";
import { OPENING } from "../state/in-force.ts";
import type { State } from "../state/state.ts";
import { type Request, sourceOf } from "./requests.ts";
import { readRejection } from "./weigh-rejection.ts";

/** Follows what became of the comments behind earlier decisions. A rejection outlives its comment; a signature does not. */
export function followEdits(requests: Request[], state: State): PullRecord {
  const { record, pull } = state;
  const current = new Map(requests.map((request) => [request.id, request]));
  const editedByOthers = new Set(
    pull.comments.filter(({ editor, author }) => editor !== null && editor !== author.login).map(sourceOf),
  );
  const decisions = record.decisions.map((decision) => {
    const request = current.get(decision.id);
    if (decision.refused !== undefined) return decision;
    if (OPENING.includes(decision.kind) && (!request || request.edited)) return { ...decision, withdrawn: true };
    // We ask for a missing reason, and an edit is a natural way to give it.
    const givesReason = decision.kind === "reject" && !decision.text && request && !editedByOthers.has(decision.source);
    return givesReason ? { ...decision, ...readRejection(request, state) } : decision;
  });
  return { ...record, decisions };
}
