import { type PullNews, textStamp } from "../../gate/pull/news.ts";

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

const timeOf = (dated?: Dated) => Date.parse(dated?.updated_at ?? "") || 0;

export function readNews(event: PullEvent): PullNews[] {
  const { action = "", comment, issue, pull_request: pull } = event;
  const at = Math.max(...[issue, pull, comment].map(timeOf));
  const id = (comment ?? event.review)?.id?.toString();
  if (id) {
    const place = issue ? "conversation" : comment ? "thread" : "review";
    const former = event.changes?.body && textStamp(event.changes.body.from ?? "");
    return [
      { kind: "comment", at, action, by: event.sender?.login ?? "", id, place, former, changedAt: timeOf(comment) },
    ];
  }
  if (!pull?.head || !pull.base) return [];
  const { head, base, draft = false, state } = pull;
  const label = action === "labeled" ? event.label?.name.toLowerCase() : undefined;
  return [{ kind: "state", at, head: head.sha, baseBranch: base.ref, draft, open: state === "open", label }];
}
