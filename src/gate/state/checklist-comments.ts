import { digest } from "../../base/digest.ts";
import { findBoxes } from "../../base/markdown/lines.ts";
import { isOurs, marker, readMarker } from "../pull/markers.ts";
import type { Comment } from "../pull/pull.ts";
import type { Decision, Signed } from "../record/record.ts";
import { ticksStamp } from "./stamps.ts";
import type { State } from "./state.ts";

/** Its boxes are the reviewer's to tick. */
export interface ChecklistComment {
  id: string;
  comment: Comment;
  stamp: unknown;
  /** It says that earlier ticks were cleared. */
  cleared: boolean;
  /** Somebody has done more to it than tick. Its ticks then mean nothing. */
  altered: boolean;
  ticks: number[];
}

/** Of a checklist's comment, but for its ticks and for what a browser's edit does to white space. */
export const checksumOf = (body: string): string =>
  digest(body.replace(/\[x\]/gi, "[ ]").replace(/\s+/g, " ").trim()).slice(0, 11);

export const checklistMarker = (id: string, stamp: string, cleared: boolean): string =>
  marker("checklist", { version: 1, id, stamp, cleared });

export const withoutStamp = (body: string): string => body.replace(/"stamp":"[\w\\-]*"/, "");

export const hasTicks = (text: string): boolean => /\[x\]/i.test(text);

/**
 * Whoever can tick a box can edit the marker, and so could pass one checklist's thread off as another's.
 * The record therefore says which comment is which; the marker only serves for one that it does not know yet.
 */
export function checklistComments({ pull, record }: State): ChecklistComment[] {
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
    const { written, stamp: newer } = record.checklists.find((kept) => kept.comment === comment.id) ?? {};
    const isEdited = (comment.editor ?? pull.identity) !== pull.identity;
    const altered = isEdited && written !== undefined && written !== checksumOf(comment.body);
    const boxes = !altered && hasTicks(comment.body) ? findBoxes(comment.body) : [];
    const ticks = boxes.flatMap(({ ticked }, n) => (ticked ? [n] : []));
    return { id, comment, stamp: newer ?? stamp, cleared: cleared === true, altered, ticks };
  });
}

export const ticksNow = (state: State): NonNullable<Decision["ticks"]> =>
  checklistComments(state).flatMap(({ id, ticks }) => (ticks.length > 0 ? [{ id, ticks }] : []));

/** For `require-ticks`. A checklist that is not posted for this change has not been worked through. */
export function isWorkedThrough(checklist: Signed, state: State): boolean {
  const posted = checklistComments(state).find(({ id }) => id === checklist.id);
  return posted?.stamp === ticksStamp(checklist, state) && findBoxes(posted.comment.body).every(({ ticked }) => ticked);
}
