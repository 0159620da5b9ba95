import { type Cycle, needsPerson } from "../../rules/cycles/cycle.ts";
import { approversOf } from "../../rules/load-rules.ts";
import { sameLogin } from "../pull/pull.ts";
import type { Decision, Signed } from "../record/record.ts";
import { inForce, type Lapse, lapseOf, signs } from "../state/in-force.ts";
import { selectedCycles } from "../state/selections.ts";
import { signedAs } from "../state/stamps.ts";
import { brokenRules, isHeld, type State } from "../state/state.ts";
import { type Cause, REVIEW, reviewCauses, reviewStamp } from "./review.ts";

export interface Checklist extends Signed {
  /** What is to be checked: a selected cycle, or the causes of `review`. */
  about: { cycle: Cycle } | { causes: Cause[] };
  approvers: string[];
  state: "unsigned" | "signed" | "note";
  approvals: Decision[];
  /** How many more people must sign. */
  missing: number;
  /** The last approval, if it stopped counting. */
  dropped: { by: string; why: Lapse } | null;
}

export function signatures(signed: Signed, state: State): Pick<Checklist, "approvals" | "missing"> {
  const approvals = inForce(state, "approve", "auto-approve")
    .filter((decision) => signs(decision, signed))
    .filter((decision, position, all) => all.findIndex(({ by }) => sameLogin(by, decision.by)) === position);
  const timedOut = approvals.some(({ kind }) => kind === "auto-approve");
  return { approvals, missing: timedOut ? 0 : Math.max(0, state.rules.config.approval.reviewers - approvals.length) };
}

function droppedFrom(signed: Signed, state: State): Checklist["dropped"] {
  const last = state.record.decisions.findLast(
    ({ kind, signs }) => kind === "approve" && signs?.some(({ id }) => id === signed.id),
  );
  const why = last && (lapseOf(last, state) ?? (signs(last, signed) ? null : "other-terms"));
  return why ? { by: last.by, why } : null;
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
    const { approvals, missing } = signatures(checklist, state);
    const { about } = checklist;
    const isNote = "cycle" in about && (rules.config.check === "disabled" || !about.cycle.required);
    return {
      ...checklist,
      approvers: approversOf(checklist.id, rules),
      state: isNote ? "note" : missing > 0 ? "unsigned" : "signed",
      approvals,
      missing,
      dropped: missing > 0 ? droppedFrom(checklist, state) : null,
    };
  });
}
