import type { Decision, PullRecord, Weight } from "../record/record.ts";
import { OPENING } from "../state/in-force.ts";
import type { State } from "../state/state.ts";
import type { Request } from "./requests.ts";
import { readRejection } from "./weigh-rejection.ts";

/** Follows what became of the comments behind earlier decisions. A rejection outlives its comment; a signature does not. */
export function followEdits(requests: Request[], state: State): PullRecord {
  const { record } = state;
  const current = new Map(requests.map((request) => [request.id, request]));
  const decisions = record.decisions.map((decision) => {
    const request = current.get(decision.id);
    if (decision.refused !== undefined) return decision;
    if (OPENING.includes(decision.kind) && (!request || request.edited)) return { ...decision, withdrawn: true };
    // Version 1 of the record kept no marks.
    if (decision.kind === "reject" && !decision.marks && decision.change === state.facts.fingerprint)
      return { ...decision, marks: state.facts.marks };
    // We ask for a missing reason, and an edit is a natural way to give it.
    const givesReason = decision.kind === "reject" && !decision.text && request && !request.editor;
    return givesReason ? { ...decision, ...readRejection(request, state) } : decision;
  });
  return { ...record, decisions };
}

/** A decision on the current change that no comment stands behind. */
export function madeNow(id: string, made: Weight & Pick<Decision, "kind" | "via" | "by">, state: State): Decision {
  return { id, source: id, at: state.pull.now, change: state.facts.fingerprint, ...made };
}

/** A rejection that the record had no room for stands again when its change comes back. */
export function recallRejections(state: State): Pick<PullRecord, "decisions" | "oldRejections"> {
  const { record, facts, pull } = state;
  const isBack = (start: string) => facts.fingerprint.startsWith(start);
  const recalled = record.oldRejections
    .filter(({ changes }) => changes.some(isBack))
    .map(({ by }) => madeNow(`recalled ${by} ${pull.now}`, { kind: "reject", via: "comment", by, quiet: true }, state));
  return {
    decisions: [...record.decisions, ...recalled],
    oldRejections: record.oldRejections.map((old) => ({ ...old, changes: old.changes.filter((one) => !isBack(one)) })),
  };
}
