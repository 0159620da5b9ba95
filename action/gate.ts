// The trusted modes. Neither checks out or runs anything of a pull request.

import { getInput, info, setOutput, summary, warning } from "@actions/core";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { type Ended, showsEnd } from "../src/gate/pull/ended.ts";
import type { PullNews } from "../src/gate/pull/news.ts";
import type { Head } from "../src/gate/pull/pull.ts";
import { openRecord } from "../src/gate/record/open-record.ts";
import { unstartedCycles } from "../src/gate/requirements/command.ts";
import { dueReruns } from "../src/gate/requirements/reruns.ts";
import { undecidedCycles } from "../src/gate/state/selections.ts";
import { listOpenPulls } from "../src/github/read/list-pulls.ts";
import { readNews } from "../src/github/read/read-news.ts";
import { cancelRun } from "../src/github/write/cancel-run.ts";
import { renderSummary } from "../src/render/comments/summary.ts";
import { feedbackOf, renderFeedback } from "../src/render/feedback.ts";
import { blockCode, OPEN_CODES } from "../src/render/sentences/results.ts";
import { describeRows } from "../src/render/sentences/rows.ts";
import { describeWarnings } from "../src/render/sentences/warnings.ts";
import { pointlessRuns } from "../src/sync/cancel-runs.ts";
import { catchUp } from "../src/sync/catch-up.ts";
import type { Door, Work } from "../src/sync/host/door.ts";
import { GitHubError } from "../src/sync/host/errors.ts";
import type { MergeGroup } from "../src/sync/merge-group.ts";
import { PATIENCE, patiently } from "../src/sync/read/patiently.ts";
import { type Reconciled, reconcile } from "../src/sync/reconcile.ts";
import type { Pace } from "../src/tools/init/workflows.ts";
import { HOURLY_MS } from "./awaited.ts";
import { modelEnv, ownWorkflow, readEvent, thisRun } from "./context.ts";
import { type Subject, subjectOf } from "./subject.ts";
import { openTools, type Tools } from "./tools.ts";

function outputWork({ jobs, head, rules }: Omit<Work, "pull">): void {
  setOutput("cycles", JSON.stringify(jobs));
  setOutput("head", head);
  setOutput("rules", rules);
}

async function writeJobSummary(markdown: string): Promise<void> {
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(markdown, true).write();
}

async function outputVerdict(reconciled: Reconciled): Promise<void> {
  const { verdict, unfinished } = reconciled;
  const feedback = feedbackOf(reconciled);
  const rows = describeRows(reconciled);
  setOutput("verdict", feedback.verdict);
  setOutput("column", verdict.column);
  const selected = rows.filter((row) => row.by !== null && row.state !== "skipped");
  setOutput("selected", JSON.stringify(selected.map(({ id }) => id)));
  setOutput("feedback", verdict.state === "failure" ? renderFeedback(feedback) : "");

  for (const { id, status, reason } of rows) info(safeLine(`Cycle ${id} ${status}: ${reason}`));
  for (const text of describeWarnings(reconciled)) warning(safeLine(text));
  if (unfinished) warning(safeLine(`A label or an answer is not written yet. ${messageOf(unfinished)}`));
  info(safeLine(`${feedback.headline}. ${feedback.action}`));
  await writeJobSummary(renderSummary(reconciled));
}

function planDoor(subject: Subject, sender: string): Door {
  const run = thisRun();
  // "Re-run all jobs" means /verify.
  const words = (subject.kind === "pull" ? subject.rerun : undefined) ?? (run.attempt > 1 ? "" : undefined);
  return {
    select: async (request) =>
      (await import("../src/select/select-cycles.ts")).selectCycles({ ...request, env: modelEnv() }),
    // This run's own matrix is the work, so starting it is only a matter of outputs.
    start: async () => run,
    // A sweep may have seen that a finished job was re-run.
    recheck: process.env.GITHUB_EVENT_NAME === "workflow_dispatch" && ["pull", "commit"].includes(subject.kind),
    rerun: words === undefined ? undefined : { by: process.env.GITHUB_TRIGGERING_ACTOR || sender, words },
  };
}

/** What follows a verdict must not fail the job: `run` needs it to succeed, and its jobs are written down as started. */
const ifPossible = (what: string, work: () => Promise<unknown>) =>
  work().catch((error: unknown) => warning(safeLine(`Could not ${what}. ${messageOf(error)}`)));

const lookAgain = ({ host, workflows }: Tools, paces: () => Promise<Iterable<Pace>>) =>
  ifPossible("have a sweep look again soon", () =>
    host.withReserve(async () => workflows.switchOn(await paces()), 0.5),
  );

/** Gives the pace at which to look again, if GitHub still does not show the end that it announced. */
async function awaitEnd({ host }: Tools, commit: string, ended: Ended | undefined): Promise<Pace[]> {
  if (!ended) return [];
  const lags = ({ checks }: Head) => !showsEnd(checks, ended);
  return lags(await patiently(() => host.readHead(commit), lags, PATIENCE.slice(0, 4))) ? ["follow-up"] : [];
}

async function gatePull(
  tools: Tools,
  { number, head, ended }: Subject & { kind: "pull" },
  door: Door,
  news: PullNews[],
) {
  const { github, host, workflows, awaited } = tools;
  // After a plan that finished, the event is old.
  const first = await catchUp(host, number, door.start || door.planFailed ? news : []);
  // The doorbell's title is the pull request's to choose. A report has results to bring in, wherever the head is now.
  if (door.start && head !== undefined && first.head !== head)
    return info(`#${number} is not at the commit that rang.`);
  const isUnseen = ended && openRecord(first).record.facts?.head !== first.head;
  if (isUnseen && (await workflows.isHeld(number, first.head))) return;
  const paces = await awaitEnd(tools, first.head, door.start && ended);
  let looks = 0;
  const reconciled = await patiently(
    () => reconcile(host, looks++ === 0 ? first : number, door),
    (seen) => seen?.state.record.runs.some(({ run, state }) => run === door.ended && state === "running") ?? false,
  );
  await ifPossible("cancel the jobs that no longer count", async () => {
    for (const run of door.start ? await pointlessRuns(host, first, reconciled) : [])
      if (run !== thisRun().run) await cancelRun(github, run);
  });
  if (!reconciled) return info(`#${number} is closed.`);
  const { state } = reconciled;
  const { pull, record } = state;
  outputWork({ jobs: reconciled.started, head: pull.head, rules: pull.target.commit });
  await outputVerdict(reconciled);
  if (reconciled.unfinished && pull.now - pull.updatedAt < HOURLY_MS) paces.push("hourly");
  // Where a job that waits cancels the one before it, this report may have taken the place of a plan.
  const isUnplanned = undecidedCycles(state).length + unstartedCycles(state).length + dueReruns(state).length > 0;
  if (isUnplanned && !door.start && !door.planFailed) paces.push("follow-up");
  if (record.runs.some(({ run, state }) => run === door.ended && state === "running")) paces.push("follow-up");
  await lookAgain(tools, async () => [...paces, ...(await awaited.ofPull(reconciled, true))]);
}

async function gateGroup(tools: Tools, group: MergeGroup, door: Door, ended?: Ended): Promise<void> {
  const { reconcileGroup } = await import("../src/sync/merge-group.ts");
  const paces = await awaitEnd(tools, group.commit, door.start && ended);
  const look = () => tools.host.withReserve(() => reconcileGroup(tools.host, group, door), 0.5);
  const result = await patiently(look, (seen) => door.ended !== undefined && seen?.isRunning === true);
  if (!result) return info("This merge group has left the queue.");
  const { check, started, waits, isRunning } = result;
  outputWork(started);
  setOutput("verdict", check.state === "failure" ? blockCode("merge-queue", check.title) : OPEN_CODES[check.state]);
  await writeJobSummary(check.summary);
  if (isRunning && door.ended !== undefined) paces.push("follow-up");
  await lookAgain(tools, async () => [...paces, ...(waits ? await tools.awaited.ofGroup(group.commit, waits) : [])]);
}

/** Somebody waits for this, so it is not held to a sweep's budget. */
async function gateCommit(tools: Tools, { commit, own, ended }: Subject & { kind: "commit" }, door: Door) {
  const open = await listOpenPulls(tools.github);
  const pulls = open.filter(({ headRefOid }) => headRefOid === commit);
  if (pulls.length === 0) {
    const { listGroups } = await import("../src/sync/merge-group.ts");
    const group = own && (await listGroups(tools.host, open)).find((one) => one.commit === commit);
    return group ? gateGroup(tools, group, door, ended) : info("No pull request or merge group is at this commit.");
  }
  if (!door.start) return;
  const paces = await awaitEnd(tools, commit, ended);
  const look = (await import("./sweep.ts")).sweeper(tools);
  for (const pull of pulls) await look.pull(pull);
  await lookAgain(tools, async () => [...paces, ...look.paces]);
}

async function sweepAll(tools: Tools): Promise<void> {
  const { before } = readEvent().payload;
  // First, so that whatever this look or another run then switches on stays on.
  if (before) await ifPossible("switch off the new sweeps", () => tools.workflows.switchOffNew(before));
  const look = (await import("./sweep.ts")).sweeper(tools);
  const open = await listOpenPulls(tools.github);
  await look.groups(open);
  await look.pulls(open);
  await look.loops({ starts: false });
  await lookAgain(tools, async () => look.paces);
}

async function follow(tools: Tools, subject: Subject, door: Door, news: PullNews[]): Promise<void> {
  if (subject.kind === "pull") return gatePull(tools, subject, door, news);
  if (subject.kind === "group") return gateGroup(tools, subject.group, door, subject.ended);
  if (subject.kind === "commit") return gateCommit(tools, subject, door);
  if (subject.kind === "sweep" && door.start) await sweepAll(tools);
  // Last, since nothing may fail once jobs are written down as started.
  const work = await (await import("../src/sync/loop/reconcile-loops.ts")).reconcileLoops(tools.host, door);
  if (work) outputWork(work);
}

export async function gate(mode: "plan" | "report"): Promise<void> {
  setOutput("cycles", "[]");
  const { name, payload } = readEvent();
  const subject = subjectOf(name, payload);
  const tools = await openTools(ownWorkflow());
  const door =
    mode === "plan"
      ? { ...planDoor(subject, payload.sender?.login ?? ""), wake: (pull: number) => tools.workflows.dispatch(pull) }
      : { recheck: true, ended: thisRun().run, planFailed: !["", "success"].includes(getInput("plan-result")) };

  await follow(tools, subject, door, readNews(payload)).catch(async (error: unknown) => {
    // An outage or a rate limit passes. What fails again for a sweep may not, and must not keep the sweeps going.
    const isSweeps = name === "workflow_dispatch" && payload.sender?.type === "Bot";
    if (error instanceof GitHubError && (error.waitMs !== null || !(isSweeps || error.status === 404)))
      await tools.host.withReserve(() => tools.workflows.switchOn(["hourly"])).catch(() => {});
    throw error;
  });
}
