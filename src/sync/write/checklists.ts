import type { Judged, Verdict } from "../../gate/judge.ts";
import { sameText } from "../../gate/pull/markers.ts";
import type { Pull } from "../../gate/pull/pull.ts";
import type { PullRecord } from "../../gate/record/record.ts";
import { checklistComments, checksumOf, hasTicks, withoutStamp } from "../../gate/state/checklist-comments.ts";
import { undecidedCycles } from "../../gate/state/selections.ts";
import { ticksStamp } from "../../gate/state/stamps.ts";
import type { State } from "../../gate/state/state.ts";
import { renderChecklist, renderRetiredChecklist } from "../../render/comments/checklist.ts";
import { crossedEditNotice } from "../../render/comments/notices.ts";
import { withoutOldPreview } from "../../render/comments/preview.ts";
import type { Host, Write } from "../host/host.ts";
import { tell } from "./publish.ts";

/** One comment for each checklist, edited in place. Also gives what the record keeps of them. */
function planChecklists(state: State, verdict: Verdict): { writes: Write[]; kept: PullRecord["checklists"] } {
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
    if (!decided) {
      const left = { ...before, id, comment: comment.id, ticks: found.ticks };
      const body = withoutOldPreview(comment.body, state.pull.head);
      // The last editor vouches for the whole text, so we only pass on what we are known to have written.
      if (body === comment.body || before?.written !== checksumOf(comment.body)) return left;
      writes.push({ kind: "edit", comment, body });
      return { ...left, written: checksumOf(body) };
    }
    const stamp = checklist && ticksStamp(checklist, state);
    // A signature that is carried over keeps the ticks that were made for an earlier change.
    const earlier = checklist?.carriedFrom
      ? state.record.shown.map(({ change }) => ticksStamp(checklist, state, change))
      : [];
    const current = stamp !== undefined && !found.altered && [stamp, ...earlier].some((one) => one === found.stamp);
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

/**
 * Plans the checklists, in the conversation where an open thread would block the merge. One that was posted before the
 * branch had that rule moves there as the check turns green, unless people have written in its thread.
 */
export async function placeChecklists(host: Host, { state, verdict }: Judged, turnsGreen: boolean) {
  const { pull } = state;
  const plan = planChecklists(state, verdict);
  const blocking = (turnsGreen ? checklistComments(state) : [])
    .map(({ comment }) => comment)
    .filter((one) => one.thread && pull.comments.every((other) => other === one || other.thread !== one.thread));
  const matters = blocking.length > 0 || plan.writes.some((write) => write.kind === "post" && write.file);
  if (!matters || (await host.allowsThreads(pull.target.branch))) return plan;

  const comments = pull.comments.filter((comment) => !blocking.includes(comment));
  const { writes, kept } = planChecklists({ ...state, pull: { ...pull, comments } }, verdict);
  const posts = writes.map((write) => (write.kind === "post" ? { ...write, file: undefined } : write));
  return { kept, writes: [...posts, ...blocking.map((comment): Write => ({ kind: "delete", comment }))] };
}

/**
 * GitHub has no way to edit a comment only if it is unchanged, so a box that is ticked between our read and our write
 * is erased. The comment's history shows whose it was.
 */
export async function tellCrossedEdits(host: Host, pull: Pull, writes: Write[]): Promise<void> {
  const rewritten = writes.flatMap((write) =>
    write.kind === "edit" && /\[[ x]\]/.test(write.body) ? write.comment : [],
  );
  if (rewritten.length === 0) return;
  const edits = await host.readEdits(rewritten);
  for (const comment of rewritten) {
    const since = edits.filter(({ of, at }) => of === comment.nodeId && at >= comment.changedAt);
    // Times are in whole seconds, and so cannot tell the edit that we read from one just after it.
    const read = since.find(({ by, at }) => by.login === comment.editor && at === comment.changedAt);
    const others = since.filter((edit) => edit !== read && edit.by.login !== pull.identity).map(({ by }) => by);
    if (others.length > 0) await tell(host, pull, crossedEditNotice(comment, others));
  }
}
