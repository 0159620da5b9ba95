// How an event becomes a reconcile, as action/gate.ts and the App do it.

import { pointlessRuns } from "../../src/sync/cancel-runs.ts";
import { catchUp } from "../../src/sync/catch-up.ts";
import type { Door } from "../../src/sync/host/door.ts";
import { GitHubError, Impossible } from "../../src/sync/host/errors.ts";
import { reconcileGroup } from "../../src/sync/merge-group.ts";
import { needsReconcile, reconcile } from "../../src/sync/reconcile.ts";
import { rehearseGroup } from "../../src/sync/rehearse.ts";
import { memoryHost, Outage } from "./memory-host.ts";
import { type Trouble, Visit } from "./visit.ts";
import type { Event, Group, Job, Run, World } from "./world/world.ts";

function newRun(world: World, { pull, group }: Event): Run {
  const run = { id: world.runs.length + 1, pull, group, attempt: 1, jobs: [] };
  world.runs.push(run);
  return run;
}

async function gatePull(visit: Visit, { news, lag }: Event, door: Door): Promise<void> {
  const { world, pull, host } = visit;
  async function readPull(number: number) {
    if (!lag || lag.reads-- <= 0) return host.readPull(number);
    world.reached.add("a read that lagged");
    if (!lag.view) throw new GitHubError("Not found", "", 404);
    return lag.view;
  }
  const view = await catchUp({ ...host, readPull }, pull.number, news ? [news] : []);
  visit.begin(view);
  async function wake(number: number) {
    // The Action's `report` job may not dispatch a run.
    if (world.history.door === "action" && !door.start) world.needsSweep = true;
    else world.events.push({ kind: "look", pull: world.pulls[number - 1], swept: true });
  }
  const reconciled = await reconcile(host, view, { ...door, wake });
  try {
    for (const id of door.start ? await pointlessRuns(host, view, reconciled) : [])
      await visit.cancel(world.runs[id - 1]);
  } catch (error) {
    // The jobs then only run to their end.
    if (!(error instanceof Outage)) throw error;
  }
  const unfinished = reconciled?.unfinished;
  if (unfinished !== undefined && !(unfinished instanceof Outage)) throw unfinished;
}

const refOf = ({ commit, pull }: Group) => ({
  commit: commit.sha,
  ref: `gh-readonly-queue/main/pr-${pull.number}-${commit.parent.sha}`,
});

async function gateGroup(visit: Visit, { group, pull }: Event, door: Door): Promise<void> {
  visit.begin(pull);
  await reconcileGroup(visit.host, refOf(group), door);
}

/** Whether the reconcile came to its end. */
async function attempt(visit: Visit, event: Event, door: Door): Promise<boolean> {
  const { world } = visit;
  world.busy.push(event.group ?? event.pull);
  try {
    await (event.group ? gateGroup : gatePull)(visit, event, door);
    return true;
  } catch (error) {
    if (!(error instanceof Outage || error instanceof Impossible || error instanceof GitHubError)) throw error;
    world.needsSweep = true;
    return false;
  } finally {
    world.busy.pop();
  }
}

const rerunOf = (words: string | undefined) => (words === undefined ? undefined : { by: "maintainer", words });

/** `plan`, whose jobs exist only if it ends well, or `report`. */
async function action(visit: Visit, event: Event): Promise<void> {
  const { world, pull } = visit;
  if (event.kind === "report") {
    await attempt(visit, event, { recheck: true, ended: event.run.id, planFailed: event.run.plan === "failed" });
    return;
  }
  const run = event.run ?? Object.assign(newRun(world, event), { words: event.words });
  run.plan = "running";
  let jobs: Job[] = [];
  const start: Door["start"] = async (work) => {
    world.effects.push("start");
    jobs = visit.start(run, work);
    return { run: run.id, attempt: run.attempt };
  };
  const ended = await attempt(visit, event, {
    select: visit.select,
    start,
    rerun: rerunOf(event.words),
    recheck: event.swept,
  });
  run.plan = ended && !visit.crashed ? undefined : "failed";
  if (run.plan === undefined) return void run.jobs.push(...jobs);
  world.reached.add("a plan that died");
  world.events.push({ kind: "report", pull, group: event.group, run });
}

async function app(visit: Visit, event: Event): Promise<void> {
  const start: Door["start"] = (work) =>
    visit.write("start", async () => {
      const run = newRun(visit.world, event);
      run.jobs = visit.start(run, work);
      return { run: run.id, attempt: 1 };
    });
  const asked = event.kind === "look" ? { rerun: rerunOf(event.words), recheck: event.swept } : { recheck: true };
  await attempt(visit, event, { select: visit.select, start, ...asked });
}

async function sweep(world: World, { commit }: Event): Promise<void> {
  const host = memoryHost(world, () => {});
  if (world.busy.length === 0 && !commit) world.needsSweep = false;
  for (const pull of world.pulls.filter(({ open, head }) => open && head === (commit ?? head))) {
    if (await needsReconcile(host, pull.number)) world.events.push({ kind: "look", pull, swept: true });
  }
  for (const group of commit ? [] : world.queue) {
    if ((await rehearseGroup(host, refOf(group))).needed)
      world.events.push({ kind: "look", pull: group.pull, group, swept: true });
  }
}

export async function deliver(world: World, event: Event, trouble: Trouble = {}): Promise<void> {
  world.trace?.(`  ${event.kind} ${event.group ? "the group of " : ""}${event.pull ? `#${event.pull.number}` : ""}`);
  if (event.words !== undefined) event.pull.dispatches++;
  if (event.kind === "sweep") await sweep(world, event);
  else await { action, app }[world.history.door](new Visit(world, event.pull, trouble), event);
  if (world.violation && world.busy.length === 0) throw new Error(world.violation);
}
