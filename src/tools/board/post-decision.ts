import * as q from "../../../generated/queries.ts";
import { parseCommands } from "../../gate/commands/parse-commands.ts";
import { sourceOf } from "../../gate/commands/requests.ts";
import { sameText } from "../../gate/pull/markers.ts";
import { sameLogin, shortSha } from "../../gate/pull/pull.ts";
import type { GitHub } from "../../github/api/client.ts";
import { batched, inPull } from "../../github/api/graphql.ts";
import { toComment } from "../../github/api/nodes.ts";
import { fenced } from "../../render/comments/markdown.ts";
import type { BoardCommand, Seen } from "./board.ts";

/** The user's words go below the command's line, where they can name no checklist, commit or flag. */
export function commentFor(decision: BoardCommand, head: string | null): string {
  const from = decision.kind === "reject" && decision.from !== "plan" && `--from ${decision.from}`;
  const command = [`/${decision.kind}`, head && shortSha(head), from].filter(Boolean).join(" ");
  const words = (decision.kind === "reject" ? decision.reason : decision.note).replace(/\r\n?/g, "\n").trim();
  const comment = `${command}\n\n${words}`.trim();
  // Some words would be read as another command, or as the history of a mail.
  const [read, ...others] = parseCommands(comment);
  const arrives = others.length === 0 && read?.note === words;
  return arrives ? comment : `${command}\n\n${fenced(words).replace("text", "verbatim")}`;
}

/** Gives the comment's source. */
export async function postComment({ api, repo }: GitHub, number: number, body: string): Promise<string> {
  return `c${(await api.rest.issues.createComment({ ...repo, issue_number: number, body })).data.id}`;
}

/** One try at posting. `after` is a time before it, on GitHub's clock. */
export type Attempt = Seen & { body: string; by: string; after: number };

/** The sources of the comments that an attempt may have left. */
export async function findComments(github: GitHub, { number, head, body, by, after }: Attempt): Promise<string[]> {
  const ask = batched(github);
  const { comments } = await (head ? ask(inPull(number, q.lastComments())) : ask(q.lastOnIssue({ number })));
  return comments.nodes
    .map((node) => toComment(node, "conversation"))
    .filter((one) => sameLogin(one.author.login, by) && one.createdAt >= after && sameText(one.body, body))
    .map(sourceOf);
}
