// All that we write on a loop cycle's issue.

import { plain } from "../../base/text.ts";
import { sourceOf } from "../../gate/commands/requests.ts";
import type { LoopCycle, LoopIssue } from "../../gate/loop/loop.ts";
import { type News, planIssue } from "../../gate/loop/plan-issue.ts";
import { noticeKeys } from "../../gate/record/markers.ts";
import type { Rules } from "../../gate/rules.ts";
import type { GitHub } from "../../github/client.ts";
import { closeIssue, type Loops, openIssue } from "../../github/loop-issues.ts";
import { renderLoopIssue } from "../../render/loop-issue.ts";
import { renderNotice } from "../../render/notice.ts";
import type { Door, Host } from "../host.ts";
import { readCommands } from "./commands.ts";

export interface Context {
  github: GitHub;
  host: Host;
  door: Door;
  loops: Loops;
  rules: Rules;
}

const issueOf = (id: string, { loops }: Context) => loops.issues.find((issue) => issue.id === id);

async function say(
  issue: LoopIssue,
  key: string,
  text: string,
  { host, loops }: Context,
  to: string[] = [],
): Promise<void> {
  if (noticeKeys(issue.comments, loops.identity).has(key)) return;
  await host.apply(issue.number, { kind: "post", body: renderNotice({ key, to, text }) });
}

export async function updateIssue(cycle: LoopCycle, news: News | null, context: Context): Promise<void> {
  const { github, loops } = context;
  const issue = issueOf(cycle.id, context);
  const change = planIssue(cycle, issue, news, loops.now);
  if (!change) return;
  if (change.to !== "closed") await openIssue(github, issue, renderLoopIssue(cycle, change, loops.now));
  if (!issue) return;
  // An edit notifies nobody.
  const title = plain(cycle.title);
  if (change.to === "due") return say(issue, change.about, `${title} is due.`, context, cycle.approvers);
  const { about, result } = change.news;
  await say(issue, about, `${title} ${result.status}${change.to === "failing" ? " again" : ""}.`, context);
  if (change.to === "closed") await closeIssue(github, issue, "completed");
}

/** Answers the commands on its issue. True if one of them asks for a run. */
export async function answerCommands(cycle: LoopCycle, context: Context): Promise<boolean> {
  const { github, host, door, loops } = context;
  const issue = issueOf(cycle.id, context);
  if (!issue || !door.start) return false;
  const commands = await readCommands(issue, cycle, host, loops.identity);
  const counts = (wanted: string) => commands.some(({ kind, refused }) => kind === wanted && refused === null);
  if (counts("approve")) {
    await closeIssue(github, issue, "completed");
    issue.closedAt = loops.now;
  }
  for (const { comment, refused } of commands) {
    if (refused === null) await host.apply(issue.number, { kind: "react", comment });
    else await say(issue, sourceOf(comment), `That did not count. ${refused}`, context, [comment.author.login]);
  }
  return counts("verify");
}

export async function closeLeftOver(cycles: LoopCycle[], context: Context): Promise<void> {
  const { github, loops, rules } = context;
  for (const issue of loops.issues.filter(({ closedAt }) => closedAt === null)) {
    const first = issueOf(issue.id, context);
    // A cycle that cannot be read just now is not gone.
    const unreadable =
      rules.errors.length > 0 || rules.warnings.some((warning) => warning.includes(`/${issue.id}.md:`));
    if (first === issue && (unreadable || cycles.some(({ id }) => id === issue.id))) continue;
    await say(
      issue,
      "left over",
      first === issue ? "This is no longer a loop cycle." : "An older issue stands for this cycle.",
      context,
    );
    await closeIssue(github, issue, "not_planned");
  }
}
