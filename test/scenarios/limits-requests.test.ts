// GitHub's hourly limits, lowered so that a few pull requests meet them.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inTurn } from "../../src/sync/sweep-order.ts";
import { budgetOf } from "../stand-in/rate-limit.ts";
import { appDoor, appDoorWith } from "../world/app-door.ts";
import { quickWorld, rule, worldForTest } from "../world/scenario.ts";
import { config, createShop, readme, waitingPull } from "../world/shop.ts";
import { checkOn, GREEN, REJECTED } from "../world/view.ts";

const HOUR = 3_600_000;
const TOLD = expect.stringMatching(/rate limit.*after \d\d:\d\d UTC/);

/** The gate's hour, of "core" or "graphql". */
const hourOf = (world, resource) => budgetOf(world.github, world.github.requests.at(-1), resource).hour;

/** Other workflows have spent all but `left` requests of the hour. */
function spendAllBut(world, left, resource = "core") {
  world.github.limits.hourly = 1000;
  hourOf(world, resource).used = 1000 - left;
}

/** So that no hour is skipped as the seconds of a story add up. */
const toNextHour = ({ github }) => github.advance(HOUR - (Date.parse(github.now) % HOUR));

async function greenPull(world) {
  const pull = await waitingPull(world);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  return pull;
}

function openUnheard(world, repository, count) {
  const pulls = Array.from({ length: count }, (_, n) => repository.open(readme(`Change ${n}.`)));
  world.events.drop();
  return pulls;
}

for (const [left, resource] of [
  [3, "core"],
  [52, "core"],
  [2, "graphql"],
]) {
  rule(`rate-limit-is-told: /reject closes a green check with ${left} ${resource} requests left`, async (world) => {
    const pull = await greenPull(world);
    spendAllBut(world, left, resource);
    expect(await world.say(pull, "/reject Too red")).toMatchObject({
      check: "failure",
      description: TOLD,
      reply: TOLD,
    });

    world.github.advance(HOUR);
    await world.sweep();
    expect(await world.settle(pull)).toMatchObject(REJECTED);
  });
}

rule("rate-limit-is-told: more commands write nothing more, and none turns the check green", async (world) => {
  const pull = await waitingPull(world);
  spendAllBut(world, 30);
  expect(await world.say(pull, "/approve")).toMatchObject({ description: TOLD, reply: TOLD });
  const writes = world.github.writes.length;
  await world.say(pull, "/approve");
  expect([world.github.writes.length, world.everGreen(pull)]).toEqual([writes, false]);
});

test("rate-limit-is-told: the App tells each pull request, also for a button", async () => {
  const world = await worldForTest(appDoorWith({}, { waitsOutLimits: true }));
  const repository = createShop(world);
  const [first, second] = [repository.open(readme("One")), repository.open(readme("Two"))];
  await world.settle();
  spendAllBut(world, 10);
  expect(await world.say(first, "/reject No")).toMatchObject({ check: "failure", reply: TOLD });
  repository.checks.press(checkOn(repository, second.head).run, "Reject");
  expect(await world.settle(second)).toMatchObject({ check: "failure", replies: [TOLD] });
});

test("first-sweep-keeps-a-reserve: two sweeps and their runs leave enough for people, and later ones go on", async () => {
  const world = await quickWorld();
  const waiting = await waitingPull(world);
  const pulls = openUnheard(world, waiting.repository, 8);
  const judged = () => pulls.filter((pull) => world.see(pull).check === "success").length;
  world.github.limits.hourly = 100;
  world.dispatch(waiting.repository, { pr: "all" });
  world.schedule();
  await world.settle();
  expect(
    world
      .jobs(/^plan/)
      .map(({ log }) => log)
      .join(),
  ).toMatch(/leaves \d+ pull requests to later sweeps/);
  expect(Math.max(hourOf(world, "core").used, hourOf(world, "graphql").used)).toBeLessThanOrEqual(50);
  expect(await world.say(waiting, "/approve")).toMatchObject(GREEN);

  for (let hours = 0; hours < 5 && judged() < pulls.length; hours++) {
    world.github.advance(HOUR);
    await world.sweep();
    await world.settle();
  }
  expect(judged()).toBe(pulls.length);
});

test("first-sweep-keeps-a-reserve: in the App, new rules reach all but a few pull requests on a sweep's budget", async () => {
  const world = await quickWorld(appDoor);
  const repository = createShop(world);
  const pulls = openUnheard(world, repository, 7);
  await world.settle(repository.open(readme("Heard.")));
  spendAllBut(world, 400, "graphql");
  repository.commit(config("check: required"));
  await world.settle();
  expect(pulls.filter((pull) => world.see(pull).check === "missing")).toHaveLength(3);
  expect((await world.gate.server.metrics())('tasks{state="delayed"}')).toBe(3);
});

test("sweep-reaches-the-tail: the Action looks at each pull request in turn", async () => {
  const world = await quickWorld();
  openUnheard(world, createShop(world), 12);
  await world.sweep();
  await world.settle();
  world.github.limits.hourly = 30;
  world.github.advance(2 * HOUR);
  toNextHour(world);
  // This one runs out, and so switches the hourly sweep on.
  await world.sweep();
  await world.settle();
  toNextHour(world);

  const looks = [];
  for (let hours = 0; hours < 5; hours++) {
    await world.pass(HOUR);
    looks.push(
      world
        .jobs(/^sweep/)
        .findLast(({ workflow }) => workflow.includes("hourly"))
        .log.match(/#\d+(?= is up to date)/g),
    );
  }
  expect(looks[0].length).toBeLessThan(7);
  expect(new Set(looks.flatMap((look) => [...look])).size).toBe(12);
});

test("sweep-reaches-the-tail: so does the App", async () => {
  const world = await quickWorld(appDoor);
  const repository = createShop(world);
  const pulls = Array.from({ length: 6 }, (_, n) => repository.open(readme(`Change ${n}.`)));
  await world.settle();
  world.github.limits.hourly = 20;
  toNextHour(world);

  const looks = [];
  for (let hours = 0; hours < 3; hours++) {
    const from = world.github.requests.length;
    world.github.advance(HOUR);
    await world.sweep();
    const paths = world.github.requests.slice(from).map(({ path }) => path);
    looks.push(pulls.filter(({ head }) => paths.join().includes(head)));
  }
  expect(looks[0].length).toBeLessThan(pulls.length);
  expect(new Set(looks.flat()).size).toBe(pulls.length);
});

test("sweep-reaches-the-tail: whatever a sweep has room for, twice the fewest possible sweeps reach all", () => {
  const sizes = [fc.integer({ min: 1, max: 2000 }), fc.integer({ min: 10, max: 300 }), fc.nat(1_000_000)];
  const reachesAll = (count, room, hour) => {
    const all = [...Array(count).keys()];
    const turns = Array.from({ length: 2 * Math.ceil(count / room) }, (_, n) => (hour + n) * HOUR);
    return new Set(turns.flatMap((now) => inTurn(all, { now, everyMs: HOUR }).slice(0, room))).size === count;
  };
  fc.assert(fc.property(...sizes, reachesAll), { seed: 1 });
});
