import { isDeepStrictEqual } from "node:util";
import type { PullRecord, Showing } from "../record/record.ts";
import type { Refusal } from "../record/refusal.ts";
import { checklistsOf } from "../requirements/signature.ts";
import type { State } from "../state/state.ts";

const MOST_SHOWINGS = 30;
/** Only a command that raced a push needs an older showing's checklists. */
const MOST_WITH_CHECKLISTS = 3;

export const showingNow = (state: State): Showing => ({
  head: state.pull.head,
  change: state.facts.fingerprint,
  branch: state.pull.target.branch,
  checklists: checklistsOf(state).flatMap(({ id, stamp, state }) => (state === "note" ? [] : [{ id, stamp }])),
  at: null,
});

export function keepShowing(state: State): PullRecord {
  const { record } = state;
  const now = showingNow(state);
  if (isDeepStrictEqual({ ...record.shown.at(-1), at: null }, now)) return record;
  const shown = [...record.shown, now]
    .slice(-MOST_SHOWINGS)
    .map((showing, n, all) => (n < all.length - MOST_WITH_CHECKLISTS ? { ...showing, checklists: [] } : showing));
  return { ...record, shown };
}

/** GitHub's clock counts whole seconds, and what appeared in the same second cannot have been read. */
export const shownBefore = ({ record }: State, time: number): Showing[] =>
  record.shown.filter(({ at }) => at !== null && at < time);

/** What a decision that opens the gate is for, or why it is not for this change. */
export function seenBy(request: { at: number }, commit: string | null, state: State): Showing | Refusal {
  const { pull, facts, record } = state;
  const { head } = pull;
  const earlier = shownBefore(state, request.at);
  let seen = earlier.at(-1);
  if (commit !== null) {
    const named = [...record.shown.map(({ head }) => head), head].filter((head) => head.startsWith(commit));
    if (new Set(named).size > 1) return { kind: "ambiguous-commit", commit, head };
    seen = earlier.findLast(({ head }) => head === named[0]) ?? (named[0] === head ? showingNow(state) : undefined);
    if (!seen) return { kind: "unknown-commit", commit, head };
  }
  if (!seen) return { kind: "not-shown", head };
  const isCurrent = seen.change === facts.fingerprint && seen.branch === pull.target.branch;
  return isCurrent ? seen : { kind: "other-change", commit: seen.head, head };
}
