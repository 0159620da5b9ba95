import { code, listed } from "../base/text.ts";
import { needsPerson } from "../rules/cycles/cycle.ts";
import { inForce, signs, whyVoid } from "./commands/in-force.ts";
import { sameLogin } from "./pull.ts";
import type { Decision, Signed } from "./record/record.ts";
import { type Cause, REVIEW, reviewCauses, reviewStamp } from "./review.ts";
import { approversOf, stampOf } from "./rules.ts";
import { selectedCycles, selectionOf } from "./selections.ts";
import { brokenRules, isHeld, type State } from "./state.ts";

export interface Checklist extends Signed {
  title: string;
  reason: string;
  /** The file that its comment goes on. */
  file: string;
  /** A cycle's text and where it is, or the causes of `review`. */
  content: { text: string; path: string } | { causes: Cause[] };
  approvers: string[];
  state: "waiting" | "approved" | "note";
  approvals: Decision[];
  /** How many more people must sign. */
  missing: number;
  /** Why the last approval stopped counting. */
  dropped: string | null;
}

/** Who can sign, in words. */
export function describeApprovers(approvers: string[], { rules }: State): string {
  if (approvers.length > 0) return listed(approvers.map(code), "or", 5);
  return `anyone with write permission${rules.config.approval["allow-author"] ? "" : " but the author"}`;
}

export function signatures(signed: Signed, state: State): Pick<Checklist, "approvals" | "missing"> {
  const approvals = inForce(state, "approve", "auto-approve")
    .filter((decision) => signs(decision, signed))
    .filter((decision, position, all) => all.findIndex(({ by }) => sameLogin(by, decision.by)) === position);
  const timedOut = approvals.some(({ kind }) => kind === "auto-approve");
  return { approvals, missing: timedOut ? 0 : Math.max(0, state.rules.config.approval.reviewers - approvals.length) };
}

function whyDropped(signed: Signed, state: State): string | null {
  const last = state.record.decisions.findLast(
    ({ kind, signs }) => kind === "approve" && signs?.some(({ id }) => id === signed.id),
  );
  const why =
    last && (whyVoid(last, state) ?? (signs(last, signed) ? null : "the checklist or its terms are different now"));
  return why ? `The approval by ${last.by} was dropped: ${why}.` : null;
}

/** One for each selected cycle that needs a person, and `review` if it has a cause. */
export function checklistsOf(state: State): Checklist[] {
  const { rules, facts, pull } = state;
  if (pull.draft || isHeld(state) || brokenRules(state).length > 0) return [];

  type Wanted = Pick<Checklist, "id" | "stamp" | "title" | "reason" | "file" | "content">;
  const wanted = selectedCycles(state)
    .filter(needsPerson)
    .map((cycle): Wanted => {
      const selection = selectionOf(cycle, state);
      return {
        id: cycle.id,
        stamp: stampOf(cycle.hash, rules.config),
        title: cycle.title,
        reason: selection?.reason ?? "",
        file: selection?.file || facts.anchor,
        content: { text: cycle.text, path: cycle.file },
      };
    });
  const causes = reviewCauses(state);
  if (causes.length > 0) {
    const firstSentences = causes.slice(0, 3).map(({ text }) => text.replace(/ Check (that|the) .*$/, ""));
    const reason = firstSentences.join(" ") + (causes.length > 3 ? ` And ${causes.length - 3} more.` : "");
    const stamp = reviewStamp(causes, state);
    wanted.push({ id: REVIEW, stamp, title: "Review", reason, file: facts.anchor, content: { causes } });
  }

  return wanted.map((checklist) => {
    const signed = signatures(checklist, state);
    const note = rules.config.check === "disabled" && checklist.id !== REVIEW;
    return {
      ...checklist,
      ...signed,
      approvers: approversOf(checklist.id, rules),
      state: note ? "note" : signed.missing > 0 ? "waiting" : "approved",
      dropped: signed.missing > 0 ? whyDropped(checklist, state) : null,
    };
  });
}
