import { isDue, type LoopCycle } from "../../gate/loop/loop.ts";
import type { Run } from "../../gate/record/record.ts";
import { checkResult } from "../../gate/requirements/check.ts";
import { commandResult, jobFor, newRun } from "../../gate/requirements/command.ts";
import { standingOf, worstOf } from "../../gate/requirements/result.ts";
import { loopApprovers } from "../../rules/load-rules.ts";
import { type Door, startWork, type Work } from "../host/door.ts";
import type { LoopHost } from "../host/host.ts";
import { readRuns } from "../read/read-runs.ts";
import { answerCommands, type Context, closeLeftOver, updateIssue } from "./keep-issue.ts";
import { checkStateOf, type LastRun, readLastRun } from "./last-run.ts";

/** In place of a head in a job's key. The run's id is what ties a loop's job to its commit. */
const LOOP = "loop";

/** The result of the last run, if it has come in since we last looked. */
async function readNews(cycle: LoopCycle, last: LastRun, { host, door }: Context) {
  // A later run than the one kept is one whose start could not be written down; an earlier one is out of date.
  const run = Math.max(last.run, last.running ? 0 : (door.ended ?? 0));
  if (run === 0 || !(last.running || door.recheck)) return null;
  const state = last.running ? "running" : "never-ran";
  const wanted: Run = { ...newRun(cycle, LOOP, { run, attempt: 1 }), state };
  const [found = wanted] = await readRuns([wanted], host, door);
  if (found === wanted || found.state === "running") return null;
  return { result: commandResult(found), about: `run ${run} ${found.job ?? ""}`, run };
}

/** Brings one cycle's issue up to date. Gives its last run if another is due. */
async function follow(cycle: LoopCycle, context: Context): Promise<LastRun | null> {
  const { host, loops } = context;
  const asked = await answerCommands(cycle, context);
  if (cycle.run.length === 0) {
    const checks = cycle.checks.length > 0 ? (await host.readHead(loops.commit)).checks : [];
    const result = worstOf(cycle.checks.map((name) => checkResult(name, { checks, jobs: context.rules.jobs }))) ?? null;
    await updateIssue(cycle, result && { result, about: `${standingOf(result)} ${loops.commit}` }, context);
    return null;
  }
  const last = await readLastRun(cycle, host, loops);
  const news = await readNews(cycle, last, context);
  if (!news) return !last.running && (asked || isDue(cycle, last.at, loops.now)) ? last : null;
  // The issue first: while the run still counts as running, a write that failed is tried again.
  await updateIssue(cycle, news, context);
  if (last.run !== news.run || last.state !== checkStateOf(news.result)) await last.keep(news.run, news.result);
  return asked ? last : null;
}

async function start(due: Map<LoopCycle, LastRun>, context: Context): Promise<Work | null> {
  const { door, loops } = context;
  const jobs = [...due.keys()].map((cycle) => jobFor(cycle, LOOP));
  const work = { jobs, head: loops.commit, rules: loops.commit, pull: 0 };
  const started = await startWork(door, work);
  if (!started) return null;
  for (const [cycle, last] of due) {
    const result = commandResult(newRun(cycle, LOOP, started));
    if ("run" in started) await last.keep(started.run, result);
    else await updateIssue(cycle, { result, about: "not started" }, context);
  }
  return "run" in started ? work : null;
}

/** Starts the loop cycles that are due, and keeps each one's issue in step. Calling it late or twice does no harm. */
export async function reconcileLoops(host: LoopHost, door: Door): Promise<Work | null> {
  const loops = await host.readLoops();
  if (!loops) return null;
  const rules = await host.readRules(loops.commit);
  const context = { host, door, loops, rules };
  const cycles = rules.cycles
    .filter((cycle): cycle is LoopCycle => cycle.everyMs !== null)
    .map((cycle) => ({ ...cycle, approvers: loopApprovers(cycle, rules) }));
  await closeLeftOver(cycles, context);

  const due = new Map<LoopCycle, LastRun>();
  for (const cycle of cycles) {
    const last = await follow(cycle, context);
    if (last) due.set(cycle, last);
  }
  return start(due, context);
}
