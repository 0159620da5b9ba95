import { messageOf } from "../../base/problem.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import type { GitHub } from "../../github/api/client.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import type { BoardCommand, Posted, Seen } from "./board.ts";

/** A line that starts with a slash would be a second command. Markdown does not show the backslash. */
const withoutCommands = (text: string) => text.trim().replace(/^([^\S\r\n\u2028\u2029]*)\//gm, "$1\\/");

/** The user's words go below the command's line, where they can name no checklist, commit or flag. */
export function commentFor(decision: BoardCommand, head: string | null): string {
  const from = decision.kind === "reject" && decision.from !== "plan" && `--from ${decision.from}`;
  const command = [`/${decision.kind}`, head && shortSha(head), from].filter(Boolean).join(" ");
  return `${command}\n\n${withoutCommands(decision.kind === "reject" ? decision.reason : decision.note)}`.trim();
}

/** One comment after another, as GitHub asks. A card that fails does not stop the rest, but a rate limit does. */
export async function postDecision({ api, repo }: GitHub, decision: BoardCommand, cards: Seen[]): Promise<Posted[]> {
  const posted: Posted[] = [];
  for (const [position, { number, head }] of cards.entries()) {
    try {
      const body = commentFor(decision, head);
      const { data } = await api.rest.issues.createComment({ ...repo, issue_number: number, body });
      posted.push({ number, source: `c${data.id}` });
    } catch (thrown) {
      const error = messageOf(thrown);
      const limited = thrown instanceof GitHubError && thrown.waitMs !== null;
      if (limited) return [...posted, ...cards.slice(position).map(({ number }) => ({ number, error }))];
      posted.push({ number, error });
    }
  }
  return posted;
}
