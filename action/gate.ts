// The trusted modes. Neither checks out or runs anything of a pull request.

import { getInput, info, setOutput, summary, warning } from "@actions/core";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import type { PullNews } from "../src/gate/pull/news.ts";
import { Budget } from "../src/github/api/budget.ts";
import { githubHost } from "../src/github/github-host.ts";
import { readNews } from "../src/github/read/read-news.ts";
import { renderSummary } from "../src/render/comments/summary.ts";
import { feedbackOf, renderFeedback } from "../src/render/feedback.ts";
import { blockCode, OPEN_CODES } from "../src/render/sentences/results.ts";
import { describeRows } from "../src/render/sentences/rows.ts";
import { describeWarnings } from "../src/render/sentences/warnings.ts";
import { catchUp } from "../src/sync/catch-up.ts";
import type { Door, Work } from "../src/sync/host/door.ts";
import type { Host } from "../src/sync/host/host.ts";
import type { MergeGroup } from "../src/sync/merge-group.ts";
import { patiently } from "../src/sync/read/patiently.ts";
import { type Reconciled, reconcile } from "../src/sync/reconcile.ts";
import { phaseGates } from "../src/tools/flow/phase-gates.ts";
import { connectFromInputs, modelEnv, readEvent, thisRun } from "./context.ts";
import { type Subject, subjectOf } from "./subject.ts";
import { dispatcher, sweep } from "./sweep.ts";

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
    recheck: process.env.GITHUB_EVENT_NAME === "workflow_dispatch",
    rerun: words === undefined ? undefined : { by: process.env.GITHUB_TRIGGERING_ACTOR || sender, words },
  };
}

async function gatePull(host: Host, { number, head }: Subject & { kind: "pull" }, door: Door, news: PullNews[]) {
  // After a plan that finished, the event is old.
  const first = await catchUp(host, number, door.start || door.planFailed ? news : []);
  // The doorbell's title is the pull request's to choose. A report has results to bring in, wherever the head is now.
  if (door.start && head !== undefined && first.head !== head)
    return info(`#${number} is not at the commit that rang.`);
  let looks = 0;
  const reconciled = await patiently(
    () => reconcile(host, looks++ === 0 ? first : number, door),
    (seen) => seen?.state.record.runs.some(({ run, state }) => run === door.ended && state === "running") ?? false,
  );
  if (!reconciled) return info(`#${number} is closed.`);
  const { pull } = reconciled.state;
  outputWork({ jobs: reconciled.started, head: pull.head, rules: pull.target.commit });
  await outputVerdict(reconciled);
}

async function gateGroup(host: Host, group: MergeGroup, door: Door): Promise<void> {
  const { reconcileGroup } = await import("../src/sync/merge-group.ts");
  const result = await patiently(
    () => reconcileGroup(host, group, door),
    (seen) => door.ended !== undefined && seen?.isRunning === true,
  );
  if (!result) return info("This merge group has left the queue.");
  const { check, started } = result;
  outputWork(started);
  setOutput("verdict", check.state === "failure" ? blockCode("merge-queue", check.title) : OPEN_CODES[check.state]);
  await writeJobSummary(check.summary);
}

export async function gate(mode: "plan" | "report"): Promise<void> {
  setOutput("cycles", "[]");
  const { name, payload } = readEvent();
  const subject = subjectOf(name, payload);
  const github = await connectFromInputs();
  const budget = new Budget();
  const host = githubHost(github, { publishes: "status", phaseGates, budget });
  const door =
    mode === "plan"
      ? { ...planDoor(subject, payload.sender?.login ?? ""), wake: dispatcher(github) }
      : { recheck: true, ended: thisRun().run, planFailed: !["", "success"].includes(getInput("plan-result")) };

  if (subject.kind === "pull") await gatePull(host, subject, door, readNews(payload));
  else if (subject.kind === "group") await host.withReserve(() => gateGroup(host, subject.group, door), 0.5);
  else {
    if (subject.kind === "sweep" && mode === "plan") await sweep(github, host, budget, subject.head);
    if (subject.kind === "sweep" && subject.head !== undefined) return;
    // Last, since nothing may fail once jobs are written down as started.
    const work = await (await import("../src/sync/loop/reconcile-loops.ts")).reconcileLoops(host, door);
    if (work) outputWork(work);
  }
}
