import { noticeKeys } from "../gate/markers.ts";
import type { Run } from "../gate/record.ts";
import { sourceOf } from "../gate/requests.ts";
import { checkResult, runResult } from "../gate/results.ts";
import type { Rules } from "../gate/rules.ts";
import { jobFor, runStamp } from "../gate/runs.ts";
import { plain } from "../gate/text.ts";
import type { GitHub } from "../github/client.ts";
import type { Door, Host, Work } from "../reconcile/host.ts";
import { readRuns } from "../reconcile/read-runs.ts";
import { Refusal } from "../reconcile/refusal.ts";
import { renderLoopIssue } from "../render/loop-issue.ts";
import { renderNotice } from "../render/notice.ts";
import { readCommands } from "./commands.ts";
import { closeIssue, type Loops, openIssue, readLoops } from "./issues.ts";
import { type LastRun, readLastRun } from "./last-run.ts";
import { isDue, type LoopCycle, type LoopIssue } from "./loop.ts";
import { type News, planIssue } from "./plan-issue.ts";

interface Context {
  github: GitHub;
  host: Host;
  door: Door;
  loops: Loops;
  rules: Rules;
}

/** In place of a head in a job's key. The run's id is what ties a loop's job to its commit. */
const LOOP = "loop";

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

async function updateIssue(cycle: LoopCycle, news: News | null, context: Context): Promise<void> {
  const { github, loops } = context;
  const issue = issueOf(cycle.id, context);
  const change = planIssue(cycle, issue, news, loops.now);
  if (!change) return;
  if (change.to !== "closed") await openIssue(github, issue, renderLoopIssue(cycle, change, loops.now));
  if (!issue) return;
  // An edit notifies nobody.
  const title = plain(cycle.title);
  if (change.to === "due") await say(issue, change.about, `${title} is due.`, context, cycle.approvers);
  else
    await say(
      issue,
      change.news.about,
      `${title} ${change.news.result.status}${change.to === "failing" ? " again" : ""}.`,
      context,
    );
  if (change.to === "closed") await closeIssue(github, issue, "completed");
}

/** The result of the last run, if it has come in since we last looked. */
async function readNews(
  cycle: LoopCycle,
  last: LastRun,
  { host, door }: Context,
): Promise<(News & { run: number }) | null> {
  // A later run than the one kept is one whose start could not be written down; an earlier one is out of date.
  const run = Math.max(last.run, last.running ? 0 : (door.ended ?? 0));
  if (run === 0 || !(last.running || door.recheck)) return null;
  const state = last.running ? "running" : "never-ran";
  const wanted: Run = { id: cycle.id, stamp: runStamp(cycle, LOOP), run, attempt: 1, state };
  const [found = wanted] = await readRuns([wanted], host, door);
  if (found === wanted || found.state === "running") return null;
  return { result: runResult(found), about: `run ${run} ${found.job ?? ""}`, run };
}

/** Answers the commands on its issue. True if one of them asks for a run. */
async function answerCommands(cycle: LoopCycle, context: Context): Promise<boolean> {
  const { github, host, door, rules, loops } = context;
  const issue = issueOf(cycle.id, context);
  if (!issue || !door.start) return false;
  const commands = await readCommands(issue, cycle, rules.config.approval.approvers, host, loops.identity);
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

/** Brings one cycle's issue up to date. Gives its last run if another is due. */
async function follow(cycle: LoopCycle, context: Context): Promise<LastRun | null> {
  const { github, host, loops } = context;
  const asked = await answerCommands(cycle, context);
  if (cycle.run.length === 0) {
    const result = cycle.check === null ? null : checkResult(cycle.check, await host.readHead(loops.commit));
    await updateIssue(cycle, result && { result, about: `${result.state} ${loops.commit}` }, context);
    return null;
  }
  const last = await readLastRun(cycle, github, host, loops);
  const news = await readNews(cycle, last, context);
  if (!news) return !last.running && (asked || isDue(cycle, last.at, loops.now)) ? last : null;
  // The issue first: while the run still counts as running, a write that failed is tried again.
  await updateIssue(cycle, news, context);
  const state = news.result.state === "passed" ? "success" : "failure";
  if (last.running || last.run !== news.run || last.state !== state)
    await last.keep(news.run, state, news.result.status);
  return asked ? last : null;
}

async function closeLeftOver(cycles: LoopCycle[], context: Context): Promise<void> {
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

async function start(due: Map<LoopCycle, LastRun>, context: Context): Promise<Work | null> {
  const { door, loops } = context;
  if (due.size === 0 || !door.start) return null;
  const work = {
    jobs: [...due.keys()].map((cycle) => jobFor(cycle, LOOP)),
    head: loops.commit,
    rules: loops.commit,
    pull: 0,
  };
  try {
    const { run } = await door.start(work);
    for (const last of due.values()) await last.keep(run, "pending", "is running");
    return work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const cycle of due.keys()) {
      const result = runResult({
        id: cycle.id,
        stamp: "",
        run: 0,
        attempt: 0,
        state: "never-ran",
        detail: error.message,
      });
      await updateIssue(cycle, { result, about: "not started" }, context);
    }
    return null;
  }
}

/** Starts the loop cycles that are due, and keeps each one's issue in step. Calling it late or twice does no harm. */
export async function reconcileLoops(github: GitHub, host: Host, door: Door): Promise<Work | null> {
  const loops = await readLoops(github);
  if (!loops) return null;
  const rules = await host.readRules(loops.commit);
  const context = { github, host, door, loops, rules };
  const cycles = rules.cycles.filter((cycle): cycle is LoopCycle => cycle.everyMs !== null);
  await closeLeftOver(cycles, context);

  const due = new Map<LoopCycle, LastRun>();
  for (const cycle of cycles) {
    const last = await follow(cycle, context);
    if (last) due.set(cycle, last);
  }
  return start(due, context);
}
