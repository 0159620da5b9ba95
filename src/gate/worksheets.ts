import { digest } from "../base/digest.ts";
import { findBoxes } from "../base/markdown/boxes.ts";
import { rejectionsIn } from "./commands/in-force.ts";
import type { Comment } from "./pull.ts";
import { isOurs, marker, readMarker } from "./record/markers.ts";
import type { Decision, Signed } from "./record/record.ts";
import type { State } from "./state.ts";

/** A checklist's comment, whose boxes are the reviewer's to tick. */
export interface Worksheet {
  id: string;
  comment: Comment;
  stamp: unknown;
  /** It says that earlier ticks were cleared. */
  cleared: boolean;
  ticks: number[];
}

/** Ticks are cleared exactly when an approval would be dropped. */
export const worksheetStamp = ({ stamp }: Signed, { facts, pull, record }: State): string =>
  digest(stamp, facts.fingerprint, pull.target.branch, rejectionsIn(record).at(-1)?.id);

export const worksheetMarker = (id: string, stamp: string, cleared: boolean): string =>
  marker("checklist", { version: 1, id, stamp, cleared });

export const hasTicks = (text: string): boolean => /\[x\]/i.test(text);

/**
 * Whoever can tick a box can edit the marker, and so could pass one checklist's thread off as another's.
 * The record therefore says which comment is which; the marker only serves for one that it does not know yet.
 */
export function readWorksheets({ pull, record }: State): Worksheet[] {
  const known = new Map<string, Comment>();
  for (const { id, comment: commentId } of record.checklists) {
    const comment = pull.comments.find((comment) => comment.id === commentId && comment.author.login === pull.identity);
    if (comment) known.set(id, comment);
  }
  for (const comment of pull.comments.filter((comment) => isOurs(comment, pull.identity, "checklist"))) {
    const { id } = readMarker(comment.body);
    if (typeof id === "string" && !known.has(id) && ![...known.values()].includes(comment)) known.set(id, comment);
  }
  return [...known].map(([id, comment]) => {
    const { stamp, cleared } = readMarker(comment.body);
    const boxes = hasTicks(comment.body) ? findBoxes(comment.body) : [];
    return {
      id,
      comment,
      stamp,
      cleared: cleared === true,
      ticks: boxes.flatMap(({ ticked }, n) => (ticked ? [n] : [])),
    };
  });
}

export const ticksNow = (state: State): NonNullable<Decision["ticks"]> =>
  readWorksheets(state).flatMap(({ id, ticks }) => (ticks.length > 0 ? [{ id, ticks }] : []));

/** For `require-ticks`. A checklist that is not posted for this change has not been worked through. */
export function isWorkedThrough(checklist: Signed, state: State): boolean {
  const sheet = readWorksheets(state).find(({ id }) => id === checklist.id);
  return (
    sheet?.stamp === worksheetStamp(checklist, state) && findBoxes(sheet.comment.body).every(({ ticked }) => ticked)
  );
}
