// Which decisions count now. The gate, `explain` and the board all ask here.

import { sameLogin } from "../pull/pull.ts";
import type { Decision, PullRecord, Signed } from "../record/record.ts";

/** The part of a state that decisions are held against. A record alone can give it. */
interface Now {
  record: PullRecord;
  facts: { fingerprint: string };
  pull: { target: { branch: string } };
}

/** Why a decision has no effect. */
export type Lapse = "refused" | "withdrawn" | "other-change" | "other-target" | "rejected" | "lifted" | "other-terms";

/** The decisions by which a person opens the gate. */
export const OPENING: Decision["kind"][] = ["approve", "waive", "override"];

export const rejectionsIn = ({ decisions }: PullRecord): Decision[] =>
  decisions.filter(({ kind, refused }) => kind === "reject" && refused === undefined);

export const mayLift = (rejection: Decision, { by, maintainer }: Pick<Decision, "by" | "maintainer">): boolean =>
  maintainer === true || sameLogin(by, rejection.inCommentOf ?? rejection.by);

export const isLifted = (rejection: Decision, { decisions }: PullRecord): boolean =>
  decisions.some(
    (approval) =>
      approval.kind === "approve" &&
      approval.refused === undefined &&
      !approval.withdrawn &&
      approval.change === rejection.change &&
      approval.at > rejection.at &&
      mayLift(rejection, approval),
  );

/** Null while the decision is in force: for the checklist `id`, or with none, for any. */
export function lapseOf(decision: Decision, { record, facts, pull }: Now, id?: string): Lapse | null {
  if (decision.refused !== undefined) return "refused";
  if (decision.kind === "verify" || decision.kind === "allow" || decision.kind === "withdraw") return null;
  if (decision.withdrawn) return "withdrawn";
  const isCarried =
    decision.carried?.to === facts.fingerprint && decision.carried.ids.some((one) => one === (id ?? one));
  if (decision.change !== facts.fingerprint && !isCarried) return "other-change";
  if (decision.kind === "reject") return isLifted(decision, record) ? "lifted" : null;
  if (decision.branch !== pull.target.branch) return "other-target";
  return rejectionsIn(record).some(({ at }) => at >= decision.at) ? "rejected" : null;
}

export const inForce = (now: Now, ...kinds: Decision["kind"][]): Decision[] =>
  now.record.decisions.filter((decision) => kinds.includes(decision.kind) && lapseOf(decision, now) === null);

export const signs = (decision: Decision, { id, stamp }: Signed): boolean =>
  decision.signs?.some((signed) => signed.id === id && signed.stamp === stamp) ?? false;

/** For readers of a record: as of what it showed last, an approval must also still sign something. */
export function lapseInRecord(decision: Decision, record: PullRecord): Lapse | null {
  const { change = "", branch = "", checklists = [] } = record.shown.at(-1) ?? {};
  const outdated = decision.kind === "approve" && decision.signs?.length && !checklists.some((c) => signs(decision, c));
  const now = { record, facts: { fingerprint: change }, pull: { target: { branch } } };
  return lapseOf(decision, now) ?? (outdated ? "other-terms" : null);
}

/** An iteration ends with a rejection; the next begins when that no longer stands. */
export const iterationOf = (now: Now): number =>
  Math.max(0, ...rejectionsIn(now.record).map(({ iteration }) => iteration ?? 0)) +
  (inForce(now, "reject").length > 0 ? 0 : 1);
