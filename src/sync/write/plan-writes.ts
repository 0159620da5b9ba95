import { isDeepStrictEqual } from "node:util";
import { standingRejections, whyVoid } from "../../gate/commands/in-force.ts";
import type { Verdict } from "../../gate/judge.ts";
import { COLUMNS, type Comment, LABELS } from "../../gate/pull.ts";
import { afterMarker, sameText } from "../../gate/record/markers.ts";
import type { Opened } from "../../gate/record/open-record.ts";
import type { PullRecord } from "../../gate/record/record.ts";
import { encodeRecord } from "../../gate/record/record-format.ts";
import { undecidedCycles } from "../../gate/selections.ts";
import type { State } from "../../gate/state.ts";
import { readWorksheets, worksheetStamp } from "../../gate/worksheets.ts";
import { renderChecklist, renderRetiredChecklist } from "../../render/checklist.ts";
import { renderNotice } from "../../render/notice.ts";
import { noticesDue, reactionsDue } from "../../render/notices.ts";

export type Write =
  /** On `file` or in `thread` if GitHub lets us, and otherwise in the conversation. */
  | { kind: "post"; body: string; file?: { path: string; commit: string }; thread?: string; checklist?: string }
  | { kind: "edit"; comment: Comment; body: string }
  | { kind: "delete"; comment: Comment }
  | { kind: "react"; comment: Comment }
  | { kind: "create-label" | "add-label" | "remove-label"; label: string };

/** One comment for each checklist, edited in place. Also gives what the record keeps of them. */
export function planChecklists(state: State, verdict: Verdict): { writes: Write[]; kept: PullRecord["checklists"] } {
  const sheets = readWorksheets(state);
  const writes: Write[] = verdict.checklists
    .filter(({ id }) => !sheets.some((sheet) => sheet.id === id))
    .map((checklist) => {
      const body = renderChecklist(checklist, { ticks: [], cleared: false }, state);
      const file = checklist.file ? { path: checklist.file, commit: state.pull.head } : undefined;
      return { kind: "post", body, file, checklist: checklist.id };
    });
  // While the cycles are undecided, or the pull request is a draft again, ticks must survive.
  const decided = !state.pull.draft && undecidedCycles(state).length === 0;
  const kept = sheets.map((sheet) => {
    const { id, comment } = sheet;
    const checklist = verdict.checklists.find((checklist) => checklist.id === id);
    if (!decided) return { id, comment: comment.id, ticks: sheet.ticks };
    const current = checklist !== undefined && sheet.stamp === worksheetStamp(checklist, state);
    const marks = current ? sheet : { ticks: [], cleared: sheet.ticks.length > 0 || sheet.cleared };
    const body = checklist ? renderChecklist(checklist, marks, state) : renderRetiredChecklist(id);
    if (!sameText(body, comment.body)) writes.push({ kind: "edit", comment, body });
    return { id, comment: comment.id, ticks: marks.ticks };
  });
  return { writes, kept };
}

export function planSummary(opened: Opened, record: PullRecord, render: (room: number) => string): Write[] {
  const { summary, trusted, duplicates } = opened;
  const hidden = encodeRecord(record);
  const shown = `\n${render(65_000 - hidden.length)}`;
  const deletions = duplicates.map((comment): Write => ({ kind: "delete", comment }));
  if (!summary) return [{ kind: "post", body: hidden + shown }];
  // The stored record lacks the time of its own write, so the two are compared as they were read.
  const sameRecord = trusted && isDeepStrictEqual(JSON.parse(JSON.stringify(record)), opened.record);
  if (sameRecord && sameText(afterMarker(summary.body), shown)) return deletions;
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
  const waits = verdict.checklists.some(({ state }) => state === "waiting") || verdict.rejection !== null;
  return [
    LABELS[verdict.column],
    ...(approval && whyVoid(approval, state) === null && !waits ? [LABELS.approved] : []),
    ...(rejection && standingRejections(state).includes(rejection) ? [LABELS.rejected] : []),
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
  ...reactionsDue(state).map((comment): Write => ({ kind: "react", comment })),
  ...noticesDue(state, verdict).map(
    (notice): Write => ({ kind: "post", body: renderNotice(notice), thread: notice.thread }),
  ),
];
