import { type Cycle, needsPerson } from "../../rules/cycles/cycle.ts";
import { sameLogin } from "../pull/pull.ts";
import type { Decision, Signed } from "../record/record.ts";
import { inForce, type Lapse, lapseOf, signs } from "../state/in-force.ts";
import { selectedCycles } from "../state/selections.ts";
import { signedAs } from "../state/stamps.ts";
import { brokenRules, isHeld, type State } from "../state/state.ts";
import { type Cause, REVIEW, reviewCauses, reviewStamp } from "./review.ts";
import { isBy, type Part, signersOf, stillCounts } from "./signers.ts";

export interface Checklist extends Signed {
  /** What is to be checked: a selected cycle, or the causes of `review`. */
  about: { cycle: Cycle } | { causes: Cause[] };
  approvers: string[];
  /** Under `codeowners`, the files that still need an owner's signature. */
  unsignedParts: Part[];
  state: "unsigned" | "signed" | "note";
  approvals: Decision[];
  /** How many more people must sign. */
  missing: number;
  /** The last approval, if it stopped counting. It has a `since` if it was held against what changed after that commit. */
  dropped: { by: string; why: Lapse; since?: string } | null;
  /** The commit of a signature that was carried over. */
  carriedFrom?: string;
}

const isCarried = ({ change }: Decision, { facts }: State) => change !== facts.fingerprint;

export function signatures(signed: Signed, state: State): Pick<Checklist, "approvals" | "missing" | "unsignedParts"> {
  const signers = signersOf(signed.id, state);
  const approvals = inForce(state, "approve", "auto-approve")
    .filter((decision) => signs(decision, signed) && lapseOf(decision, state, signed.id) === null)
    .filter((decision) => stillCounts(decision, signers))
    // One that was given on this very change goes before the same person's carried one.
    .sort((a, b) => Number(isCarried(a, state)) - Number(isCarried(b, state)))
    .filter((decision, position, all) => all.findIndex(({ by }) => sameLogin(by, decision.by)) === position);
  const timedOut = approvals.some(({ kind }) => kind === "auto-approve");
  if (timedOut) return { approvals, missing: 0, unsignedParts: [] };
  const unsignedParts = signers.parts.filter(({ approvers }) => !approvals.some((one) => isBy(one, approvers)));
  const missing = Math.max(Math.sign(unsignedParts.length), state.rules.config.approval.reviewers - approvals.length);
  return { approvals, missing, unsignedParts };
}

function droppedFrom(signed: Signed, state: State): Checklist["dropped"] {
  const last = state.record.decisions.findLast(
    ({ kind, signs }) => kind === "approve" && signs?.some(({ id }) => id === signed.id),
  );
  const holds = last && signs(last, signed) && stillCounts(last, signersOf(signed.id, state));
  const why = last && (lapseOf(last, state, signed.id) ?? (holds ? null : "other-terms"));
  return why ? { by: last.by, why, since: why === "other-change" && last.carried ? last.head : undefined } : null;
}

/** One for each selected cycle that needs a person, and `review` if it has a cause. */
export function checklistsOf(state: State): Checklist[] {
  const { rules, pull } = state;
  if (pull.draft || isHeld(state) || brokenRules(state).length > 0) return [];

  const wanted: Pick<Checklist, "id" | "stamp" | "about">[] = selectedCycles(state)
    .filter(needsPerson)
    .map((cycle) => ({ ...signedAs(cycle, state), about: { cycle } }));
  const causes = reviewCauses(state);
  if (causes.length > 0) wanted.push({ id: REVIEW, stamp: reviewStamp(causes, state), about: { causes } });

  return wanted.map((checklist) => {
    const { approvals, missing, unsignedParts } = signatures(checklist, state);
    const { about } = checklist;
    const isNote = "cycle" in about && (rules.config.check === "disabled" || !about.cycle.required);
    return {
      ...checklist,
      approvers: signersOf(checklist.id, state).approvers,
      unsignedParts,
      state: isNote ? "note" : missing > 0 ? "unsigned" : "signed",
      approvals,
      missing,
      carriedFrom: approvals.find((approval) => isCarried(approval, state))?.head,
      dropped: missing > 0 ? droppedFrom(checklist, state) : null,
    };
  });
}
