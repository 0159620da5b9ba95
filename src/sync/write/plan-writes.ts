import { isDeepStrictEqual } from "node:util";
import type { Judged, Verdict } from "../../gate/judge.ts";
import { afterMarker, sameText } from "../../gate/pull/markers.ts";
import { COLUMNS, LABELS } from "../../gate/pull/pull.ts";
import type { Opened } from "../../gate/record/open-record.ts";
import { encodeRecord } from "../../gate/record/record-format.ts";
import { lapseOf } from "../../gate/state/in-force.ts";
import { undecidedCycles } from "../../gate/state/selections.ts";
import type { State } from "../../gate/state/state.ts";
import { noticesDue, reactionsDue, renderNotice } from "../../render/comments/notices.ts";
import { renderSummary } from "../../render/comments/summary.ts";
import { describeVerdict } from "../../render/sentences/verdict.ts";
import type { Write } from "../host/host.ts";

/** What the record keeps of a verdict. */
export const keptVerdict = ({ column, iteration, rows }: Verdict) => ({
  column,
  iteration,
  rows: rows.map(({ id, state }) => ({ id, state })),
});

export function planSummary(opened: Opened, judged: Judged): Write[] {
  const { headline, action } = describeVerdict(judged);
  const record = { ...judged.state.record, verdict: { ...keptVerdict(judged.verdict), headline, action } };
  const { summary, trusted, duplicates } = opened;
  const hidden = encodeRecord(record);
  const shown = `\n${renderSummary(judged, 65_000 - hidden.length)}`;
  const deletions = duplicates.map((comment): Write => ({ kind: "delete", comment }));
  if (!summary) return [{ kind: "post", body: hidden + shown }];
  // The stored record lacks the time of its own write, so the two are compared as they were read.
  const isShown = trusted && sameText(afterMarker(summary.body), shown);
  if (isShown && isDeepStrictEqual(JSON.parse(JSON.stringify(record)), opened.record)) return deletions;
  return [{ kind: "edit", comment: summary, body: hidden + shown }, ...deletions];
}

/** A decision's label goes when it is refused or outdated, or something new waits, so that it can be added again. */
function wantedLabels(state: State, verdict: Verdict): string[] {
  const decisionFor = (label: string) => {
    const event = state.pull.labelEvents.findLast((event) => event.label === label);
    return state.record.decisions.find(({ source }) => source === event?.id);
  };
  const [approval, rejection] = [decisionFor(LABELS.approved), decisionFor(LABELS.rejected)];
  // Until the cycles are decided, a new label has not been weighed.
  if (undecidedCycles(state).length > 0) return [LABELS[verdict.column], LABELS.approved, LABELS.rejected];
  const waits = verdict.checklists.some(({ state }) => state === "unsigned") || verdict.reason.kind === "rejected";
  return [
    LABELS[verdict.column],
    ...(approval && lapseOf(approval, state) === null && !waits ? [LABELS.approved] : []),
    ...(rejection && lapseOf(rejection, state) === null ? [LABELS.rejected] : []),
  ];
}

export function planLabels(state: State, verdict: Verdict): Write[] {
  const { labels, repositoryLabels } = state.pull;
  const wanted = wantedLabels(state, verdict);
  const ours: string[] = Object.values(LABELS);
  const columns = COLUMNS.map((column) => LABELS[column]);
  const missing = ours.filter((label) => !repositoryLabels.includes(label));
  const added = columns.filter((label) => wanted.includes(label) && !labels.includes(label));
  const removed = ours.filter((label) => labels.includes(label) && !wanted.includes(label));
  return [
    ...missing.map((label): Write => ({ kind: "create-label", label })),
    ...added.map((label): Write => ({ kind: "add-label", label })),
    ...removed.map((label): Write => ({ kind: "remove-label", label })),
  ];
}

export const planAnswers = (state: State, verdict: Verdict): Write[] => [
  ...noticesDue(state, verdict).map(
    (notice): Write => ({ kind: "post", body: renderNotice(notice), thread: notice.thread }),
  ),
  ...reactionsDue(state).map((comment): Write => ({ kind: "react", comment })),
];
