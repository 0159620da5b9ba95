import { digest } from "../../base/digest.ts";
import { type Comment, type Pull } from "./pull.ts";

/** What an event says of a pull request. Nothing is decided from it: it only tells a stale read from a current one. */
export type PullNews = {
  /** When the pull request last changed, as the event has it. */
  at: number;
} & (
  | ({ kind: "state"; label?: string } & Pick<Pull, "head" | "baseBranch" | "draft" | "open">)
  | {
      kind: "comment";
      action: string;
      by: string;
      id: string;
      place: Comment["place"];
      /** From `textStamp`. */
      text: string;
    }
);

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
  if (!comment || news.action === "deleted") return !comment && news.action === "deleted";
  if (news.action === "dismissed") return comment.review?.state === "DISMISSED";
  return news.action !== "edited" || textStamp(comment.body) === news.text || comment.changedAt > news.at;
}
