// How an event becomes a reconcile, as action/gate.ts and the App do it.

import type { Door } from "../../src/sync/host/door.ts";
import { Impossible } from "../../src/sync/host/errors.ts";
import { needsReconcile, reconcile } from "../../src/sync/reconcile.ts";
import { memoryHost, Outage } from "./memory-host.ts";
import { type Trouble, Visit } from "./visit.ts";
import type { Event, Job, Run, SimPull, World } from "./world.ts";

type PullEvent = Exclude<Event, { kind: "sweep" }>;

function newRun(world: World, pull: SimPull): Run {
  const run = { id: world.runs.length + 1, pull, attempt: 1, jobs: [] };
  world.runs.push(run);
  return run;
}

/** Whether the reconcile came to its end. */
async function attempt({ world, pull, host }: Visit, door: Door): Promise<boolean> {
  const wake = async (number) => world.events.push({ kind: "look", pull: world.pulls[number - 1], swept: true });
  world.busy.add(pull);
  try {
    const unfinished = (await reconcile(host, pull.number, { ...door, wake }))?.unfinished;
    if (unfinished !== undefined && !(unfinished instanceof Outage)) throw unfinished;
    return true;
  } catch (error) {
    if (!(error instanceof Outage || error instanceof Impossible)) throw error;
    world.needsSweep = true;
    return false;
  } finally {
    world.busy.delete(pull);
  }
}

const rerunOf = (words: string | undefined) => (words === undefined ? undefined : { by: "maintainer", words });

/** `plan`, whose jobs exist only if it ends well, or `report`. */
async function action(visit: Visit, event: PullEvent): Promise<void> {
  const { world, pull } = visit;
  if (event.kind === "report") {
    await attempt(visit, { recheck: true, ended: event.run.id, planFailed: event.run.plan === "failed" });
    return;
  }
  const run = event.run ?? Object.assign(newRun(world, pull), { words: event.words });
  run.plan = "running";
  let jobs: Job[] = [];
  const start: Door["start"] = async (work) => {
    world.effects.push("start");
    jobs = visit.start(run, work);
    return { run: run.id, attempt: run.attempt };
  };
  const ended = await attempt(visit, {
    select: visit.select,
    start,
    rerun: rerunOf(event.words),
    recheck: event.swept,
  });
  run.plan = ended && !visit.crashed ? undefined : "failed";
  if (run.plan === undefined) return void run.jobs.push(...jobs);
  world.reached.add("a plan that died");
  world.events.push({ kind: "report", pull, run });
}

async function app(visit: Visit, event: PullEvent): Promise<void> {
  const start: Door["start"] = (work) =>
    visit.write("start", async () => {
      const run = newRun(visit.world, visit.pull);
      run.jobs = visit.start(run, work);
      return { run: run.id, attempt: 1 };
    });
  const asked = event.kind === "look" ? { rerun: rerunOf(event.words), recheck: event.swept } : { recheck: true };
  await attempt(visit, { select: visit.select, start, ...asked });
}

async function sweep(world: World): Promise<void> {
  const host = memoryHost(world, () => {});
  if (world.busy.size === 0) world.needsSweep = false;
  for (const pull of world.pulls.filter(({ open }) => open)) {
    if (await needsReconcile(host, pull.number)) world.events.push({ kind: "look", pull, swept: true });
  }
}

export async function deliver(world: World, event: Event, trouble: Trouble = {}): Promise<void> {
  world.trace?.(`  ${event.kind} ${event.pull ? `#${event.pull.number}` : ""}`);
  if (event.kind === "sweep") await sweep(world);
  else await { action, app }[world.history.door](new Visit(world, event.pull, trouble), event);
  if (world.violation && world.busy.size === 0) throw new Error(world.violation);
}
