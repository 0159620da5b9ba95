import { isDeepStrictEqual } from "node:util";
import type { Judged, Verdict } from "../../gate/judge.ts";
import { afterMarker, sameText } from "../../gate/pull/markers.ts";
import { COLUMNS, LABELS } from "../../gate/pull/pull.ts";
import type { Opened } from "../../gate/record/open-record.ts";
import type { PullRecord } from "../../gate/record/record.ts";
import { encodeRecord } from "../../gate/record/record-format.ts";
import { checklistComments, checksumOf, hasTicks, withoutStamp } from "../../gate/state/checklist-comments.ts";
import { lapseOf } from "../../gate/state/in-force.ts";
import { undecidedCycles } from "../../gate/state/selections.ts";
import { ticksStamp } from "../../gate/state/stamps.ts";
import type { State } from "../../gate/state/state.ts";
import { renderChecklist, renderRetiredChecklist } from "../../render/comments/checklist.ts";
import { noticesDue, reactionsDue, renderNotice } from "../../render/comments/notices.ts";
import { renderSummary } from "../../render/comments/summary.ts";
import { describeVerdict } from "../../render/sentences/verdict.ts";
import type { Write } from "../host/host.ts";

/** One comment for each checklist, edited in place. Also gives what the record keeps of them. */
export function planChecklists(state: State, verdict: Verdict): { writes: Write[]; kept: PullRecord["checklists"] } {
  const posted = checklistComments(state);
  const writes: Write[] = verdict.checklists
    .filter(({ id }) => !posted.some((one) => one.id === id))
    .map((checklist) => {
      const body = renderChecklist(checklist, { ticks: [], cleared: false }, { state, verdict });
      const path = verdict.rows.find(({ id }) => id === checklist.id)?.selection?.file || state.facts.anchor;
      const file = path ? { path, commit: state.pull.head } : undefined;
      return { kind: "post", body, file, checklist: checklist.id };
    });
  // While the cycles are undecided, or the pull request is a draft again, ticks must survive.
  const decided = !state.pull.draft && undecidedCycles(state).length === 0;
  const kept = posted.map((found) => {
    const { id, comment } = found;
    const checklist = verdict.checklists.find((checklist) => checklist.id === id);
    const before = state.record.checklists.find((kept) => kept.comment === comment.id);
    if (!decided) return { ...before, id, comment: comment.id, ticks: found.ticks };
    const stamp = checklist && ticksStamp(checklist, state);
    const current = stamp !== undefined && !found.altered && found.stamp === stamp;
    const marks = current ? found : { ticks: [], cleared: hasTicks(comment.body) || found.cleared };
    const body = checklist ? renderChecklist(checklist, marks, { state, verdict }) : renderRetiredChecklist(id);
    const entry = { id, comment: comment.id, ticks: marks.ticks };
    if (sameText(body, comment.body)) return { ...entry, written: checksumOf(body) };
    // Nobody sees the stamp, so a new one alone is not worth a write. The record holds it instead.
    if (sameText(withoutStamp(body), withoutStamp(comment.body)))
      return { ...entry, stamp, written: checksumOf(comment.body) };
    writes.push({ kind: "edit", comment, body });
    return { ...entry, written: checksumOf(body) };
  });
  return { writes, kept };
}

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
  const each = (kind: "create-label" | "add-label" | "remove-label", names: string[]) =>
    names.map((label) => ({ kind, label }));
  return [
    ...each(
      "create-label",
      ours.filter((label) => !repositoryLabels.includes(label)),
    ),
    ...each(
      "add-label",
      columns.filter((label) => wanted.includes(label) && !labels.includes(label)),
    ),
    ...each(
      "remove-label",
      ours.filter((label) => labels.includes(label) && !wanted.includes(label)),
    ),
  ];
}

export const planAnswers = (state: State, verdict: Verdict): Write[] => [
  ...noticesDue(state, verdict).map(
    (notice): Write => ({ kind: "post", body: renderNotice(notice), thread: notice.thread }),
  ),
  ...reactionsDue(state).map((comment): Write => ({ kind: "react", comment })),
];
