import { attempt } from "../../base/attempt.ts";
import type { Comment } from "./pull.ts";

/** Each of our comments starts with hidden JSON that says what it is. */
type Kind = "record" | "checklist" | "notice" | "press" | "loop";

const PREFIX = "<!-- verify-cycles:";

export function marker(kind: Kind, data: unknown): string {
  // These only occur inside JSON strings, where they could end the comment or ping someone.
  const json = JSON.stringify(data).replace(/[<>@]|-(?=-)/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
  return `${PREFIX}${kind} ${json} -->`;
}

/** Anyone can paste a marker, so it means nothing without the author. */
export const isOurs = (comment: Comment, identity: string, kind?: Kind): boolean =>
  comment.author.login === identity && comment.body.startsWith(kind ? `${PREFIX}${kind} ` : PREFIX);

/** The marker's data; empty if it is damaged. */
export function readMarker(body: string): Record<string, unknown> {
  const json = body.slice(body.indexOf(" ", PREFIX.length), body.indexOf(" -->"));
  const data: unknown = attempt(() => JSON.parse(json));
  return typeof data === "object" ? { ...data } : {};
}

export const afterMarker = (body: string): string => body.slice(body.indexOf(" -->") + " -->".length);

/** GitHub trims a body, and a browser's edit brings carriage returns. */
export const sameText = (a: string, b: string): boolean =>
  a === b || a.replaceAll("\r", "").trim() === b.replaceAll("\r", "").trim();

/** A notice is posted once. Its key says what it is about. */
export const noticeMarker = (key: string): string => marker("notice", { version: 1, key });

export const noticeKeys = (comments: Comment[], identity: string): Set<unknown> =>
  new Set(comments.filter((comment) => isOurs(comment, identity, "notice")).map(({ body }) => readMarker(body).key));
