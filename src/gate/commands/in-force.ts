import { sameLogin } from "../pull.ts";
import type { Decision, PullRecord, Signed } from "../record/record.ts";
import type { State } from "../state.ts";

/** The decisions by which a person opens the gate. */
export const OPENING: Decision["kind"][] = ["approve", "waive", "override"];

export const rejectionsIn = ({ decisions }: PullRecord): Decision[] =>
  decisions.filter(({ kind, refused }) => kind === "reject" && refused === undefined);

/** Why an approval, a waiver or an override no longer counts; null while it does. */
export function whyVoid(decision: Decision, { record, facts, pull }: State): string | null {
  if (decision.refused !== undefined) return decision.refused;
  if (decision.withdrawn) return "it was edited, deleted or dismissed";
  if (decision.change !== facts.fingerprint) return "the change is different now";
  if (decision.branch !== pull.target.branch) return "the target branch is different now";
  if (rejectionsIn(record).some(({ at }) => at >= decision.at)) return "a rejection came after it";
  return null;
}

export const inForce = (state: State, ...kinds: Decision["kind"][]): Decision[] =>
  state.record.decisions.filter((decision) => kinds.includes(decision.kind) && whyVoid(decision, state) === null);

export const signs = (decision: Decision, { id, stamp }: Signed): boolean =>
  decision.signs?.some((signed) => signed.id === id && signed.stamp === stamp) ?? false;

export const mayLift = (rejection: Decision, { by, maintainer }: Pick<Decision, "by" | "maintainer">): boolean =>
  maintainer === true || sameLogin(by, rejection.by);

/** Rejections of this very change that neither their author nor a maintainer has since approved. */
export function standingRejections({ record, facts }: State): Decision[] {
  const approvals = record.decisions.filter(
    ({ kind, refused, withdrawn, change }) =>
      kind === "approve" && refused === undefined && !withdrawn && change === facts.fingerprint,
  );
  return rejectionsIn(record).filter(
    (rejection) =>
      rejection.change === facts.fingerprint &&
      !approvals.some((approval) => approval.at > rejection.at && mayLift(rejection, approval)),
  );
}

/** An iteration ends with a rejection; the next begins when that no longer stands. */
export const iterationOf = (state: State): number =>
  Math.max(0, ...rejectionsIn(state.record).map(({ iteration }) => iteration ?? 0)) +
  (standingRejections(state).length > 0 ? 0 : 1);
