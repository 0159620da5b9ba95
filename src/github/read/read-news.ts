import { type PullNews, textStamp } from "../../gate/pull/news.ts";

interface Writing {
  id: number;
  body: string | null;
  updated_at?: string | null;
}

/** The fields that the events of a pull request, its comments and its reviews have in common. */
export interface PullEvent {
  action?: string;
  sender?: { login: string };
  label?: { name: string };
  comment?: Writing;
  review?: Writing;
  issue?: { updated_at?: string };
  pull_request?: {
    updated_at?: string;
    state?: string;
    draft?: boolean;
    head?: { sha: string };
    base?: { ref: string };
  };
}

export function readNews({
  action = "",
  sender,
  label,
  comment,
  review,
  issue,
  pull_request: pull,
}: PullEvent): PullNews[] {
  const at = Math.max(...[issue, pull, comment].map((changed) => Date.parse(changed?.updated_at ?? "") || 0));
  const written = comment ?? review;
  if (written) {
    const place = issue ? "conversation" : comment ? "thread" : "review";
    const text = textStamp(written.body ?? "");
    return [{ kind: "comment", at, action, by: sender?.login ?? "", id: String(written.id), place, text }];
  }
  if (!pull?.head || !pull.base) return [];
  const state = {
    head: pull.head.sha,
    baseBranch: pull.base.ref,
    draft: pull.draft ?? false,
    open: pull.state === "open",
  };
  return [{ kind: "state", at, ...state, label: action === "labeled" ? label?.name.toLowerCase() : undefined }];
}
