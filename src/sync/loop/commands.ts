import { code, listed } from "../../base/text.ts";
import { parseCommands } from "../../gate/commands/parse-commands.ts";
import { sourceOf } from "../../gate/commands/requests.ts";
import type { LoopCycle, LoopIssue } from "../../gate/loop/loop.ts";
import { type Comment, sameLogin } from "../../gate/pull.ts";
import { isOurs, noticeKeys } from "../../gate/record/markers.ts";
import type { Host } from "../host.ts";

export interface LoopCommand {
  kind: string;
  comment: Comment;
  /** Why it does not count; null if it does. */
  refused: string | null;
}

async function isApprover(login: string, approvers: string[], host: Host): Promise<boolean> {
  for (const name of approvers)
    if (name.includes("/") ? await host.isMember(name, login) : sameLogin(name, login)) return true;
  return approvers.length === 0;
}

async function whyNot(kind: string, { author, editor }: Comment, issue: LoopIssue, cycle: LoopCycle, host: Host) {
  if (author.bot || (await host.readRole(author.login)) === "none")
    return "Only people with write permission can do that.";
  if (kind === "verify") return cycle.run.length > 0 ? null : "This cycle has no command to run.";
  if (kind !== "approve") return "A loop cycle takes only `/approve` and `/verify`.";
  if (!issue.manual) return "Only a pass closes this. Once it is fixed, `/verify` runs it again.";
  if (editor !== null) return "The comment was edited. Post a new one.";
  return (await isApprover(author.login, cycle.approvers, host))
    ? null
    : `Only ${listed(cycle.approvers.map(code), "or", 5)} can sign this.`;
}

/** The commands on an open issue since it fell due or failed that have no answer yet. An answer is all that we keep of one. */
export async function readCommands(
  issue: LoopIssue,
  cycle: LoopCycle,
  host: Host,
  identity: string,
): Promise<LoopCommand[]> {
  const replied = noticeKeys(issue.comments, identity);
  const commands: LoopCommand[] = [];
  for (const comment of issue.closedAt === null ? issue.comments : []) {
    if (
      comment.createdAt <= issue.since ||
      comment.acknowledged ||
      replied.has(sourceOf(comment)) ||
      isOurs(comment, identity)
    )
      continue;
    const kind = parseCommands(comment.body)[0]?.kind;
    if (kind) commands.push({ kind, comment, refused: await whyNot(kind, comment, issue, cycle, host) });
  }
  return commands;
}
