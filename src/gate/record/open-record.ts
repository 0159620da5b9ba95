import { isOurs } from "../pull/markers.ts";
import { COLUMNS, type Comment, LABELS, type Pull } from "../pull/pull.ts";
import { emptyRecord, type PullRecord } from "./record.ts";
import { decodeRecord } from "./record-format.ts";

export interface Opened {
  record: PullRecord;
  /** The comment to edit. */
  summary: Comment | null;
  /** The record was read from it. */
  trusted: boolean;
  /** Further summaries, as a lost reply to a write can leave. */
  duplicates: Comment[];
}

export function openRecord(pull: Pick<Pull, "comments" | "labelEvents" | "deletions" | "identity" | "now">): Opened {
  const { identity } = pull;
  const [summary = null, ...duplicates] = pull.comments.filter(
    (comment) => comment.place === "conversation" && isOurs(comment, identity, "record"),
  );
  // Each write of ours replaces the whole text, so the last editor is the only one who matters.
  const untouched = summary !== null && (summary.editor ?? identity) === identity;
  const stored = untouched ? decodeRecord(summary.body) : null;
  if (stored && summary) {
    const at = summary.changedAt;
    const shown = stored.shown.map((showing) => ({ ...showing, at: showing.at ?? at }));
    const decisions = stored.decisions.map((one) => (one.shownAt === null ? { ...one, shownAt: at } : one));
    // A checklist that was edited to look like a summary is put right, and must not be deleted.
    const spare = duplicates.filter(({ id }) => stored.checklists.every(({ comment }) => comment !== id));
    return { record: { ...stored, shown, decisions }, summary, trusted: true, duplicates: spare };
  }

  // An edit can remove the marker itself. Our labels come after the summary, and their events cannot be erased.
  const isEdited = ({ author, editor }: Comment) => author.login === identity && (editor ?? identity) !== identity;
  const wasHere =
    summary !== null ||
    pull.comments.some((comment) => comment.place === "conversation" && isEdited(comment)) ||
    pull.deletions.some(({ author, actor }) => author === identity && actor !== identity) ||
    pull.labelEvents.some(({ actor, label }) => actor.login === identity && COLUMNS.some((c) => LABELS[c] === label));
  return { record: { ...emptyRecord(), lostAt: wasHere ? pull.now : null }, summary, trusted: false, duplicates };
}
