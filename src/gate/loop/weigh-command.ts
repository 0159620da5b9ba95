import { loopApprovers, type Rules } from "../../rules/load-rules.ts";
import { type Command, parseCommands } from "../commands/parse-commands.ts";
import { sourceOf } from "../commands/requests.ts";
import { refusePerson, refuseSigner } from "../commands/who-may.ts";
import { DECLINES } from "../commands/words.ts";
import { isOurs, noticeKeys } from "../pull/markers.ts";
import type { Comment, Person } from "../pull/pull.ts";
import type { Refusal } from "../record/refusal.ts";
import type { LoopCycle, LoopIssue } from "./loop.ts";

export type LoopCommand = Pick<Command, "kind" | "words" | "doubt"> & { comment: Comment };

/** The commands on an open issue since it fell due or failed that have no answer yet. An answer is all that we keep of one. */
export function openCommands({ closedAt, comments, since }: LoopIssue, identity: string): LoopCommand[] {
  const replied = noticeKeys(comments, identity);
  const isOpen = (comment: Comment) =>
    comment.createdAt > since && !comment.acknowledged && !replied.has(sourceOf(comment)) && !isOurs(comment, identity);
  return (closedAt === null ? comments : []).filter(isOpen).flatMap((comment) => {
    const [command] = parseCommands(comment.body);
    return command ? [{ ...command, comment }] : [];
  });
}

/** Null if the command counts. */
export function refuseOnLoop(
  { kind, words, comment, doubt }: LoopCommand,
  person: Person,
  { issue, cycle, rules }: { issue: LoopIssue; cycle: LoopCycle; rules: Rules },
): Refusal | null {
  if (kind !== "approve" && kind !== "verify") return { kind: "not-for-loops" };
  const refusal = refusePerson({ kind, doubt, by: comment.author, edited: comment.editor !== null }, person);
  if (refusal) return refusal;
  if (kind === "verify") return cycle.run.length > 0 ? null : { kind: "no-command" };
  if (DECLINES.test(words)) return { kind: "unclear" };
  return issue.manual
    ? refuseSigner(cycle.id, comment.author.login, person, loopApprovers(cycle, rules))
    : { kind: "only-a-pass" };
}
