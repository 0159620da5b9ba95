import { showsEnd } from "../../src/gate/pull/ended.ts";
import type { CommitCheck } from "../../src/gate/pull/pull.ts";
import { cancelRun } from "../../src/github/write/cancel-run.ts";
import { selectCycles } from "../../src/select/select-cycles.ts";
import { pointlessRuns } from "../../src/sync/cancel-runs.ts";
import { catchUp } from "../../src/sync/catch-up.ts";
import type { Door } from "../../src/sync/host/door.ts";
import { reconcileLoops } from "../../src/sync/loop/reconcile-loops.ts";
import { type MergeGroup, reconcileGroup } from "../../src/sync/merge-group.ts";
import { reconcile } from "../../src/sync/reconcile.ts";
import { selections, verdicts } from "../operator/metrics.ts";
import type { InRepository } from "./context.ts";
import { recordPresses } from "./presses.ts";
import { refuseBesideRival, standDown } from "./rival.ts";
import { startRun } from "./start-run.ts";

const select: Door["select"] = async (request) => {
  const selected = await selectCycles({ ...request, env: process.env });
  for (const { by } of selected.selections) selections.inc({ by });
  return selected;
};

function doorFor({ github, asks, add }: InRepository): Door {
  const rerun = asks.findLast((ask) => ask.kind === "rerun");
  return {
    select,
    start: (work) => startRun(github, work),
    wake: async (number) => add({ kind: "pull", number }, [{ kind: "recheck", delivery: "rejection" }]),
    rerun: rerun && { by: rerun.by, words: "" },
    recheck: asks.some(({ kind }) => kind === "recheck"),
  };
}

/** GitHub can take a moment to show a job's end, and no later event would bring us back. */
function demandEnded(running: (number | undefined)[], { asks }: InRepository): void {
  if (asks.some((ask) => ask.kind === "recheck" && running.some((run) => run !== undefined && run === ask.ended)))
    throw new Error("A run has ended, but GitHub still shows one of its jobs as running.");
}

function demandShown(commit: string, checks: CommitCheck[], { asks }: InRepository): void {
  if (asks.some((ask) => ask.kind === "ended" && ask.commit === commit && !showsEnd(checks, ask.ended)))
    throw new Error("A workflow's run has ended, but GitHub still shows it as running.");
}

export async function gatePull(number: number, here: InRepository): Promise<void> {
  const news = here.asks.flatMap((ask) => (ask.kind === "news" ? ask.news : []));
  let pull = await catchUp(here.host, number, news);
  if (await standDown(pull, here)) return;
  const presses = await recordPresses(pull, here);
  if (presses.length > 0) pull = await here.host.readPull(number);
  // Our own comments start no task, so one that the read does not show yet would wait for the sweep.
  pull.comments.push(...presses.filter(({ id }) => !pull.comments.some((comment) => comment.id === id)));

  const reconciled = await reconcile(here.host, pull, doorFor(here));
  // Should this fail, the jobs only run to their end.
  for (const run of await pointlessRuns(here.host, pull, reconciled).catch(() => []))
    await cancelRun(here.github, run).catch(() => {});
  if (!reconciled) return;
  verdicts.inc({ column: reconciled.verdict.column });
  if (reconciled.unfinished) throw reconciled.unfinished;
  const running = reconciled.state.record.runs.filter(({ state }) => state === "running").map(({ run }) => run);
  demandEnded(running, here);
  demandShown(pull.head, reconciled.state.head.checks, here);
}

export async function gateGroup(group: MergeGroup, here: InRepository): Promise<void> {
  const result = await reconcileGroup(here.host, group, doorFor(here));
  if (result?.isRunning) demandEnded([result.check.run], here);
  if (result?.waits) demandShown(group.commit, result.checks, here);
}

export async function gateLoops(here: InRepository): Promise<void> {
  // The rules are read at the default branch's tip before anything is written, which saves us asking for the tip.
  const readRules = async (tip: string) => {
    await refuseBesideRival(tip, here);
    return here.host.readRules(tip);
  };
  await reconcileLoops({ ...here.host, readRules }, doorFor(here));
}
