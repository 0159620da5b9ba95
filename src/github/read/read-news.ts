import { type PullNews, textStamp } from "../../gate/pull/news.ts";
import { timeOf } from "../api/nodes.ts";

type Dated = { updated_at?: string | null };

/** The fields that the events of a pull request, its comments and its reviews have in common. */
export interface PullEvent {
  action?: string;
  sender?: { login: string; type: string };
  label?: { name: string };
  changes?: { body?: { from: string } };
  comment?: Dated & { id: number };
  review?: { id: number };
  issue?: Dated & { number: number; pull_request?: object };
  pull_request?: Dated & {
    number: number;
    state: string;
    draft?: boolean;
    head?: { sha: string };
    base?: { ref: string };
  };
}

export function readNews(event: PullEvent): PullNews[] {
  const { action = "", comment, issue, pull_request: pull } = event;
  const changedAt = timeOf(comment?.updated_at);
  const at = Math.max(changedAt, timeOf(issue?.updated_at), timeOf(pull?.updated_at));
  const id = (comment ?? event.review)?.id?.toString();
  if (id) {
    const place = issue ? "conversation" : comment ? "thread" : "review";
    const former = event.changes?.body && textStamp(event.changes.body.from ?? "");
    return [{ kind: "comment", at, action, by: event.sender?.login ?? "", id, place, former, changedAt }];
  }
  if (!pull?.head || !pull.base) return [];
  const { head, base, draft = false, state } = pull;
  const label = action === "labeled" ? event.label?.name.toLowerCase() : undefined;
  return [{ kind: "state", at, head: head.sha, baseBranch: base.ref, draft, open: state === "open", label }];
}
