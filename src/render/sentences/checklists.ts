import { code, counted, listed } from "../../base/text.ts";
import { MAX_FILES } from "../../change/change.ts";
import { type Pull } from "../../gate/pull/pull.ts";
import type { Dropped } from "../../gate/requirements/dropped.ts";
import type { Cause } from "../../gate/requirements/review.ts";
import type { Checklist } from "../../gate/requirements/signature.ts";
import type { Lapse } from "../../gate/state/in-force.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { describeUnproven } from "./evidence.ts";
import { describeRefusal } from "./refusals.ts";

/** Who can sign. */
export function describeApprovers(approvers: string[], { config }: Rules): string {
  if (approvers.length > 0) return listed(approvers.map(code), "or", 5);
  return `anyone with write permission${config.approval["allow-author"] ? "" : " but the author"}`;
}

export const LAPSES: Record<Lapse, string> = {
  refused: "it was refused",
  withdrawn: "it was withdrawn, edited, deleted or dismissed",
  "other-change": "the change is different now",
  "other-target": "the target branch is different now",
  "other-terms": "the checklist or its terms are different now",
  rejected: "a rejection came after it",
  lifted: "it was lifted by an approval",
};

export const describeDrop = ({ dropped }: Checklist): string =>
  dropped ? `The approval by ${dropped.by} was dropped: ${LAPSES[dropped.why]}.` : "";

/** Where a reviewer whose signature was dropped can read what changed since. */
export const sinceUrl = ({ dropped }: Checklist, { url, head }: Pull): string | undefined =>
  dropped?.since && `${url.replace(/\/pull\/\d+$/, "")}/compare/${dropped.since}..${head}`;

export function describeSignatures({ state, approvals, missing, carriedFrom }: Checklist): string {
  const signers = listed(approvals.map(({ by }) => by));
  if (state === "note") return "is a note only";
  if (approvals.some(({ kind }) => kind === "auto-approve")) return "approved automatically after a wait";
  const on = carriedFrom ? ` on ${carriedFrom.slice(0, 7)}` : "";
  if (state === "signed") return `approved by ${signers}${on && `${on}. Nothing since bears on it.`}`;
  if (signers) return `approved by ${signers}${on}, waits for ${missing} more`;
  return `waits for ${missing > 1 ? counted(missing, "reviewer") : "a reviewer"}`;
}

const CHECK_REASONS = "Check that the reasons are met.";

/** What happened, and what the reviewer should check. */
export function describeCause(cause: Cause): [string, string?] {
  switch (cause.kind) {
    case "judge":
      return [`It changes ${code(cause.name)}, which is part of what judges it.`, "Check that nothing is weakened."];
    case "more-judges":
      return [`It changes ${cause.count} more of the files that judge it.`, "Check those in the diff too."];
    case "required":
      return ["Every pull request here needs a person (`check: required`)."];
    case "incomplete":
      return [`It changes more than ${MAX_FILES} files, too many to list.`];
    case "unproven":
      return [describeUnproven(cause.run), "Check that the changed tests test the change."];
    case "rejection":
      return [`It was rejected earlier, by ${listed(cause.by)}.`, CHECK_REASONS];
    case "rejected-elsewhere": {
      const said = cause.by ? `that ${cause.by} rejected` : "that was sent back";
      return [`It holds work ${said} in #${cause.pull}${cause.text ? `: "${cause.text}"` : "."}`, CHECK_REASONS];
    }
    case "lost-record":
      return ["The summary comment was edited or deleted, so a rejection may be missing.", "Check the timeline."];
    case "deletion":
      return [
        `${listed(cause.actors)} deleted a comment by ${listed(cause.authors)}.`,
        "Check that no objection was hidden.",
      ];
  }
}

export const checklistTitle = ({ about }: Checklist): string =>
  "cycle" in about ? about.cycle.title : "The change itself";

export function describeDropped({ decision: { kind, by, via, refused }, id, why }: Dropped): string {
  const what = kind === "approve" ? (via === "review" ? "review" : "approval") : kind === "waive" ? "waiver" : kind;
  const subject = `The ${what}${id === undefined ? "" : ` of ${code(id)}`} by ${by}`;
  if (refused) return `${subject} did not count when it was given. ${describeRefusal(refused, kind)}`;
  return `${subject} was dropped: ${why === "gone" ? "that cycle was renamed or removed" : LAPSES[why]}.`;
}
