// Plays one history against the real `reconcile`, and throws if one of the properties breaks.

import { PATIENCE } from "../../src/sync/read/patiently.ts";
import { deliver } from "./doors.ts";
import { readSkipped, viewOf } from "./memory-host.ts";
import { awaitedJobs } from "./oracle/cancelled.ts";
import { judge, memberLacks, neverStarted } from "./oracle/oracle.ts";
import type { Trouble } from "./visit.ts";
import { perform, pullOf } from "./world/acts.ts";
import { adviceFor } from "./world/advice.ts";
import type { Act, History, Step } from "./world/history.ts";
import { type SimPull, US } from "./world/pull.ts";
import { CYCLES } from "./world/repository.ts";
import { type Event, World } from "./world/world.ts";

const MOST_ROUNDS = 12;

const isGreen = (world: World, pull: SimPull, commit = pull.head) =>
  world.checkOn(commit, world.requiredCheck(pull))?.state === "success";

function act(world: World, one: Act) {
  const acts = one.do === "follow" ? (adviceFor(world, pullOf(world, one))?.acts ?? []) : [one];
  for (const each of acts) perform(world, each);
}

/** Delivers every event but those that are held back or, without `overlap`, must wait for a reconcile under way. */
async function drain(world: World, held: Event[] = [], trouble: Trouble = {}, overlap = false) {
  const waits = ({ group, pull }: Event) => world.busy.includes(group ?? pull);
  for (;;) {
    const next = world.events.findIndex((event) => !held.includes(event) && (overlap || !waits(event)));
    if (next < 0) return;
    const [event] = world.events.splice(next, 1);
    if (waits(event)) {
      // The earlier reconcile goes on to write what it read, which only a later look puts right.
      world.needsSweep = true;
      world.overlaps++;
      world.reached.add("two reconciles at once");
    }
    await deliver(world, event, trouble);
    if (event.kind !== "sweep") trouble = {};
  }
}

/** The second reconcile of a pair, at the same instant and with nothing in between. */
async function expectQuiet(world: World, event: Event) {
  world.effects = [];
  await deliver(world, event);
  // The sweep starts no run for a reaction alone, so one that failed earlier may still be due.
  const effect = world.effects.find((effect) => !effect.startsWith("react"));
  if (effect) throw new Error(`A second reconcile wrote: ${effect.slice(0, 60)}`);
}

async function playStep(world: World, step: Step) {
  world.now += (step.gap ?? 2) * 1000;
  const held = [...world.events];
  const before = step.lag && !step.events ? world.pulls.map((pull) => viewOf(world, pull)) : undefined;
  const isPlain = held.length === 0 && !step.events && !step.lag && !step.mishap && !step.race && !world.needsSweep;
  const target = pullOf(world, step.act);
  const pointless = isPlain && ["push", "close"].includes(step.act.do) ? awaitedJobs(world, target) : [];
  act(world, step.act);
  const caused = world.events.filter((event) => !held.includes(event));
  if (before && caused[0]?.news) caused[0].lag = { reads: step.lag, view: before[caused[0].pull.number - 1] };
  if (step.events === "late") held.push(...caused);
  if (step.events === "twice") world.events.push(...caused.filter(({ run }) => !run).map((event) => ({ ...event })));
  if (step.events === "lost") {
    world.events = world.events.filter((event) => held.includes(event));
    world.needsSweep = true;
  }

  const race = step.race && {
    at: step.race.at,
    async happen() {
      world.now += (step.gap ?? 2) * 1000;
      act(world, step.race.act);
      await drain(world, held, {}, step.race.overlap);
    },
  };
  // A step that has no event of its own to trouble passes that on to the report.
  const trouble = { mishap: step.mishap, race };
  const hasEvents = world.events.some((event) => !held.includes(event));
  await drain(world, held, trouble);
  if (pointless.some(({ conclusion }) => conclusion === null))
    throw new Error(`A job of #${target.number} was left running after a ${step.act.do}.`);
  // However long GitHub takes to show a rejection, the check is not green meanwhile.
  const rejected = step.act.do === "reject" && caused[0]?.lag && !step.mishap && !race ? caused[0].pull : undefined;
  if (rejected?.open && isGreen(world, rejected) && judge(world, rejected).lacks === "a rejection stands")
    throw new Error(`A green was left on #${rejected.number} while GitHub did not show its rejection.`);
  if (step.jobs === "running") return;
  world.endJobs(step.jobs ?? "success", world.history.legs && step.leg);
  if (step.act.do !== "advance-ci") world.advanceTeam(step.ci);
  await drain(world, held, hasEvents ? {} : trouble);
  const isBusy = world.runs.some((run) => world.isUnderWay(run)) || world.teamRuns.some(({ ended }) => !ended);
  if (world.events.length === 0 && !world.needsSweep && !isBusy) expectDeserved(world);
}

async function finishWork(world: World) {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    world.endJobs("success");
    world.advanceTeam();
    if (world.events.length === 0) return;
    await drain(world);
  }
  throw new Error("Events never settle.");
}

const openPulls = (world: World) => world.pulls.filter(({ open }) => open);

function expectDeserved(world: World) {
  for (const pull of openPulls(world)) {
    const lacks = isGreen(world, pull) && judge(world, pull, true).lacks;
    if (lacks) throw new Error(`An undeserved green was left on #${pull.number}: ${lacks}.`);
  }
  for (const group of world.queue) {
    const lacks = isGreen(world, group.pull, group.commit) && memberLacks(world, group);
    if (lacks) throw new Error(`An undeserved green was left on the merge group of #${group.pull.number}: ${lacks}.`);
  }
}

/** What looks like a rejection, and may not be meant as one, gets a reply. */
function expectReplies({ number, comments, doubtful }: SimPull) {
  for (const { id, place } of comments.filter(({ id, editor }) => doubtful.includes(id) && editor === null)) {
    if (!comments.some(({ author, body }) => author.login === US && body.includes(`"key":"${place[0]}${id}"`)))
      throw new Error(`What looks like a rejection of #${number} got no reply.`);
  }
}

/** Every job has ended and every event is heard. Only an outside check or an advisory job can still be awaited. */
function expectNoIdleWait(world: World) {
  for (const pull of openPulls(world)) {
    const unstarted = neverStarted(world, pull);
    if (unstarted) throw new Error(`The job of ${unstarted} was left out on #${pull.number}, and never started.`);
    const rows = pull.kept.shown.at(-1)?.rows;
    const idle = CYCLES.find(({ id, check, advisory }) => !check && !advisory && rows?.get(id)?.icon === "⏳");
    if (idle) throw new Error(`#${pull.number} waits for ${idle.id}, of which nothing more will come.`);
  }
  for (const { pull, commit } of world.queue) {
    const { state = "pending", title = "" } = world.checkOn(commit, world.requiredCheck(pull)) ?? {};
    if (state === "pending" && world.checkOn(commit, "e2e")?.state !== "pending")
      throw new Error(`The merge group of #${pull.number} waits, and nothing more will come: ${title}`);
    if (state === "failure" && CYCLES.some(({ id, advisory }) => advisory && title.split(" ").includes(id)))
      throw new Error(`An advisory cycle failed the merge group of #${pull.number}: ${title}`);
  }
}

/** From here on nothing fails. The sweep on the schedule is only owed where an event was lost or a call failed. */
async function settle(world: World) {
  world.trace?.("settling");
  world.now += 2000;
  world.events.reverse();
  await finishWork(world);
  if (!world.needsSweep) {
    expectDeserved(world);
    expectNoIdleWait(world);
  }
  // The sweep rehearses a reconcile of each, so only those for which it finds work need a second one.
  const { order } = world;
  await deliver(world, { kind: "sweep" });
  const stale = world.events.flatMap(({ pull, group }) => (group ? [] : pull));
  await finishWork(world);
  world.swept = order + 1;
  // That may have put a rejection on record, which the next sweep finds in the pull requests that have a copy of the work.
  if (stale.length > 0 && world.pulls.length > 2) world.events.push({ kind: "sweep" });
  await finishWork(world);
  expectDeserved(world);
  expectNoIdleWait(world);
  for (const pull of openPulls(world)) expectReplies(pull);
  for (const pull of stale) await expectQuiet(world, { kind: "look", pull });
}

async function reachGreen(world: World) {
  world.queue = [];
  world.mended = true;
  // No advice can help if nobody is left who may follow it.
  for (const by of new Set(world.roleChanges.map(({ login }) => login)))
    perform(world, { do: "role", by, role: world.roleOf(by, 0) });
  if (world.roleChanges.length > 0) world.events.push({ kind: "sweep" });
  await finishWork(world);
  for (const pull of openPulls(world)) {
    for (let round = 0, advice = adviceFor(world, pull); advice; round++, advice = adviceFor(world, pull)) {
      if (advice.acts.length === 0) throw new Error(`The check on #${pull.number} names no action: ${advice.text}`);
      if (round === MOST_ROUNDS) throw new Error(`Following the advice does not reach green: ${advice.text}`);
      world.now += 2000;
      for (const each of advice.acts) perform(world, each);
      if (world.needsSweep) world.events.push({ kind: "sweep" });
      await finishWork(world);
    }
  }
  expectDeserved(world);
}

/** Gives the interesting states that the history reached by itself, before any advice was followed to its end. */
export async function play(history: History, trace?: World["trace"]): Promise<string[]> {
  const world = new World(history);
  world.trace = trace;
  world.readSkipped = (run) => readSkipped(world, run);
  // A history has a clock of its own, so nothing is gained by waiting for a read that lags.
  const waits = PATIENCE.splice(0, Infinity, ...PATIENCE.map(() => 0));
  try {
    await playStep(world, { ...history.opening, act: { do: "open" } });
    for (const step of history.steps) await playStep(world, step);
    await settle(world);
    const reached = [...world.reached];
    await reachGreen(world);
    return reached;
  } finally {
    PATIENCE.splice(0, Infinity, ...waits);
  }
}
