// All that we write on a loop cycle's issue.

import { plain } from "../../base/text.ts";
import { sourceOf } from "../../gate/commands/requests.ts";
import { NOBODY } from "../../gate/commands/who-may.ts";
import { type LoopCycle, type LoopIssue, type News, planIssue } from "../../gate/loop/loop.ts";
import { type LoopCommand, openCommands, refuseOnLoop } from "../../gate/loop/weigh-command.ts";
import { noticeKeys } from "../../gate/pull/markers.ts";
import type { Refusal } from "../../gate/record/refusal.ts";
import { renderLoopIssue } from "../../render/comments/loop-issue.ts";
import { renderNotice } from "../../render/comments/notices.ts";
import { describeRefusal } from "../../render/sentences/refusals.ts";
import { describeResult } from "../../render/sentences/results.ts";
import type { Rules } from "../../rules/load-rules.ts";
import type { Door } from "../host/door.ts";
import type { LoopHost, Loops } from "../host/host.ts";
import { readPerson } from "../read/read-people.ts";
import { readSkips } from "./read-skips.ts";

export interface Context {
  host: LoopHost;
  door: Door;
  loops: Loops;
  rules: Rules;
}

const issueOf = (id: string, { loops }: Context) => loops.issues.find((issue) => issue.id === id);

async function say(issue: LoopIssue, key: string, text: string, { host, loops }: Context, to: string[] = []) {
  if (noticeKeys(issue.comments, loops.identity).has(key)) return;
  await host.apply(issue.number, { kind: "post", body: renderNotice({ key, to, text }) });
}

export async function updateIssue(cycle: LoopCycle, news: News | null, context: Context): Promise<void> {
  const { host, loops } = context;
  const issue = issueOf(cycle.id, context);
  const change = planIssue(cycle, issue, news, loops.now);
  if (!change) return;
  // The issue matters more than the list.
  const isSelected = change.to === "failing" && (cycle.when !== null || cycle.paths.length > 0);
  const skips = isSelected ? await readSkips(cycle, host, loops, context.rules).catch(() => undefined) : undefined;
  if (change.to !== "closed") await host.openIssue(issue, renderLoopIssue(cycle, change, loops.now, skips));
  if (!issue) return;
  // An edit notifies nobody.
  const title = plain(cycle.title);
  if (change.to === "due") return say(issue, change.about, `${title} is due.`, context, cycle.approvers);
  const { about, result } = change.news;
  await say(issue, about, `${title} ${describeResult(result)}${change.to === "failing" ? " again" : ""}.`, context);
  if (change.to === "closed") await host.closeIssue(issue, "completed");
}

/** Answers the commands on its issue. True if one of them asks for a run. */
export async function answerCommands(cycle: LoopCycle, context: Context): Promise<boolean> {
  const { host, door, loops, rules } = context;
  const issue = issueOf(cycle.id, context);
  if (!issue || !door.start) return false;
  const commands: (LoopCommand & { refused: Refusal | null })[] = [];
  for (const command of openCommands(issue, loops.identity)) {
    const { login, bot } = command.comment.author;
    const person = bot ? NOBODY : await readPerson(login, command.kind === "approve", host, { rules });
    commands.push({ ...command, refused: refuseOnLoop(command, person, { issue, cycle, rules }) });
  }
  const counts = (wanted: string) => commands.some(({ kind, refused }) => kind === wanted && refused === null);
  if (counts("approve")) {
    await host.closeIssue(issue, "completed");
    issue.closedAt = loops.now;
  }
  for (const { comment, refused } of commands) {
    const text = refused && `That did not count. ${describeRefusal(refused, "approve")}`;
    if (text) await say(issue, sourceOf(comment), text, context, [comment.author.login]);
    else await host.apply(issue.number, { kind: "react", comment });
  }
  return counts("verify");
}

export async function closeLeftOver(cycles: LoopCycle[], context: Context): Promise<void> {
  const { host, loops, rules } = context;
  for (const issue of loops.issues.filter(({ closedAt }) => closedAt === null)) {
    const first = issueOf(issue.id, context);
    // A cycle that cannot be read just now is not gone.
    const unreadable = rules.errors.length > 0 || rules.warnings.some(({ file }) => file.endsWith(`/${issue.id}.md`));
    if (first === issue && (unreadable || cycles.some(({ id }) => id === issue.id))) continue;
    const why = first === issue ? "This is no longer a loop cycle." : "An older issue stands for this cycle.";
    await say(issue, "left over", why, context);
    await host.closeIssue(issue, "not_planned");
  }
}
