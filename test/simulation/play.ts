// Plays one history against the real `reconcile`, and throws if one of the three properties breaks.
import { perform, pullOf } from "./acts.ts";
import { adviceFor } from "./advice.ts";
import { deliver } from "./doors.ts";
import type { Act, History, Step } from "./history.ts";
import { judge, requiredCheck } from "./oracle.ts";
import type { Trouble } from "./visit.ts";
import { type Event, World } from "./world.ts";

const MOST_ROUNDS = 12;

function act(world: World, one: Act) {
  const acts = one.do === "follow" ? (adviceFor(world, pullOf(world, one))?.acts ?? []) : [one];
  for (const each of acts) perform(world, each);
}

/** Delivers every event but those that are held back, or must wait for a reconcile under way. */
async function drain(world: World, held: Event[] = [], trouble: Trouble = {}) {
  for (;;) {
    const next = world.events.findIndex((event) => !held.includes(event) && !world.busy.has(event.pull));
    if (next < 0) return;
    const [event] = world.events.splice(next, 1);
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
  act(world, step.act);
  const caused = world.events.filter((event) => !held.includes(event));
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
      await drain(world, held);
    },
  };
  // A step that has no event of its own to trouble passes that on to the report.
  const trouble = { mishap: step.mishap, race };
  const hasEvents = world.events.some((event) => !held.includes(event));
  await drain(world, held, trouble);
  if (step.jobs === "running") return;
  world.endJobs(step.jobs ?? "success");
  await drain(world, held, hasEvents ? {} : trouble);
  if (world.events.length === 0 && !world.needsSweep && !world.runs.some((run) => world.isUnderWay(run)))
    expectDeserved(world);
}

async function finishWork(world: World) {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    world.endJobs("success");
    if (world.events.length === 0) return;
    await drain(world);
  }
  throw new Error("Events never settle.");
}

const openPulls = (world: World) => world.pulls.filter(({ open }) => open);

function expectDeserved(world: World) {
  for (const pull of openPulls(world)) {
    if (world.checkOn(pull.head, requiredCheck(world, pull))?.state !== "success") continue;
    const { lacks } = judge(world, pull);
    if (lacks !== null) throw new Error(`An undeserved green was left on #${pull.number}: ${lacks}.`);
  }
}

/** From here on nothing fails. The sweep on the schedule is only owed where an event was lost or a call failed. */
async function settle(world: World) {
  world.trace?.("settling");
  world.now += 2000;
  world.events.reverse();
  await finishWork(world);
  if (!world.needsSweep) expectDeserved(world);
  // The sweep rehearses a reconcile of each, so only those for which it finds work need a second one.
  await deliver(world, { kind: "sweep" });
  const stale = world.events.map(({ pull }) => pull);
  await finishWork(world);
  expectDeserved(world);
  for (const pull of stale) await expectQuiet(world, { kind: "look", pull });
}

async function reachGreen(world: World) {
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
  await playStep(world, { ...history.opening, act: { do: "open" } });
  for (const step of history.steps) await playStep(world, step);
  await settle(world);
  const reached = [...world.reached];
  await reachGreen(world);
  return reached;
}
