import { digest } from "../../base/digest.ts";
import { SECOND } from "../../base/duration.ts";
import type { Comment, Pull } from "./pull.ts";

type OfState = { kind: "state"; label?: string } & Pick<Pull, "head" | "baseBranch" | "draft" | "open">;

/** `former` is the stamp of the text that an edit replaced. */
type OfComment = { kind: "comment"; action: string; by: string; former?: string } & Pick<
  Comment,
  "id" | "place" | "changedAt"
>;

/**
 * What an event says of a pull request, and when that last changed. Nothing is decided from it: it only tells a stale
 * read from a current one.
 */
export type PullNews = (OfState | OfComment) & { at: number };

export const textStamp = (body: string): string => digest(body.replaceAll("\r", "").trim());

/** The pull request has changed again since, so what the event says may never show. */
export const isOvertaken = (news: PullNews, pull: Pull): boolean => pull.updatedAt > news.at;

export function shows(pull: Pull, news: PullNews): boolean {
  if (news.kind === "state") {
    const { label } = news;
    if (label !== undefined && !pull.labelEvents.some((event) => event.label === label)) return false;
    const isSame = (["head", "baseBranch", "draft", "open"] as const).every((key) => pull[key] === news[key]);
    return isOvertaken(news, pull) || (isSame && (label === undefined || pull.labels.includes(label)));
  }
  const comment = pull.comments.find(({ id, place }) => id === news.id && place === news.place);
  if (news.action === "deleted") return !comment;
  if (!comment) return pull.deletions.some(({ author, at }) => author === news.by && at > news.at);
  if (news.action === "dismissed") return comment.review?.state === "DISMISSED";
  if (news.former === undefined || comment.changedAt > news.at) return true;
  // Boxes are ticked in quick succession, so the text may be a later one than the event's.
  return comment.changedAt >= news.changedAt - SECOND && textStamp(comment.body) !== news.former;
}
