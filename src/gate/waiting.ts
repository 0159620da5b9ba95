// How long a pull request has waited for a person, and the timer that can end the wait.

import { madeNow } from "./commands/follow-edits.ts";
import type { Verdict } from "./judge.ts";
import type { Decision, PullRecord } from "./record/record.ts";
import { REVIEW, reviewCauses } from "./requirements/review.ts";
import type { State } from "./state/state.ts";

const MOST_STAYS = 100;

export const timeInCheck = ({ stays }: Pick<PullRecord, "stays">, now: number): number =>
  stays.reduce((total, { entered, left }) => total + (left ?? now) - entered, 0);

export function keepStay({ record, pull }: State, { column }: Verdict): PullRecord["stays"] {
  const last = record.stays.at(-1);
  const inCheck = last !== undefined && last.left === null;
  if (column === "check")
    return inCheck ? record.stays : [...record.stays, { entered: pull.now, left: null }].slice(-MOST_STAYS);
  return inCheck ? [...record.stays.slice(0, -1), { ...last, left: pull.now }] : record.stays;
}

/** When `auto-approve-after` runs out. Null unless it is running. */
export function timerEnd({ record, pull, rules }: State, { column }: Verdict): number | null {
  const wait = rules.config.approval["auto-approve-after"];
  const stay = record.stays.at(-1);
  if (wait === null || column !== "check" || !stay || stay.left !== null) return null;
  return Math.max(stay.entered, record.shown.at(-1)?.at ?? pull.now) + wait;
}

/** `auto-approve-after` stands in for a reviewer who did not come, and never for one who objected or may have. */
export function autoApproval(state: State, verdict: Verdict): Decision | null {
  const { record, pull } = state;
  if (pull.now < (timerEnd(state, verdict) ?? Number.POSITIVE_INFINITY)) return null;

  const causes = reviewCauses(state).map(({ kind }) => kind);
  if (causes.some((kind) => ["rejected-elsewhere", "lost-record", "deletion"].includes(kind))) return null;
  const objects = ({ kind, refused, quiet }: Decision) =>
    (kind === "reject" || kind === "withdraw") && (!refused || (refused.kind === "unclear" && !quiet));
  if (record.decisions.some(objects)) return null;
  const signs = verdict.checklists
    .filter(({ id, state }) => state === "unsigned" && (id !== REVIEW || causes.every((kind) => kind === "required")))
    .map(({ id, stamp }) => ({ id, stamp }));
  if (signs.length === 0) return null;
  const timer = { kind: "auto-approve", via: "timer", by: "" } as const;
  return madeNow(`timer${pull.now}`, { ...timer, branch: pull.target.branch, signs, shownAt: null }, state);
}
