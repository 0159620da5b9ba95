// GitHub's API can be behind its own events.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { quickWorld, rule, scenario } from "../world/scenario.ts";
import { createShop, readme, style, waitingPull } from "../world/shop.ts";
import { checkOn, GREEN, REJECTED, WAITING } from "../world/view.ts";

// The Action that runs in this process need not sit out its waits.
beforeAll(() => {
  const { setTimeout } = timers;
  timers.setTimeout = (ms) => setTimeout(Math.min(ms, 20));
  syncBuiltinESMExports();
  return () => {
    timers.setTimeout = setTimeout;
    syncBuiltinESMExports();
  };
});

async function greenPull(world, files) {
  const pull = createShop(world, files).open(readme("Changed."));
  expect(await world.settle(pull)).toMatchObject(GREEN);
  return pull;
}

/** The state of the check at each read of the pull request from now on. */
function watchCheck(world, pull) {
  const states = [];
  const on = ({ body }) => /pullRequest\(number/.test(body?.query ?? "");
  world.github.faults.add({ on, times: 100, meanwhile: () => states.push(world.see(pull).check) });
  return states;
}

scenario("lagging-read-is-retried: a new pull request, a push and a rejection each show late", async (world) => {
  const repository = createShop(world);
  repository.lag();
  const pull = repository.open(style("red"));
  expect(await world.settle(pull)).toMatchObject(WAITING);

  repository.lag();
  pull.push(style("black"));
  expect(await world.settle(pull)).toMatchObject(GREEN);

  repository.lag();
  const states = watchCheck(world, pull);
  pull.comment("/reject Not this");
  expect(await world.settle(pull)).toMatchObject(REJECTED);
  expect(states.slice(0, 2)).toEqual(["success", "pending"]);
});

const CHANGES = {
  "a label": [(pull) => pull.label("verify:rejected"), REJECTED],
  "an edit": [(_, comment) => comment.edit("/reject Not this"), REJECTED],
  "a draft": [(pull) => pull.setDraft(true), { check: "pending" }],
};

for (const [what, [change, outcome]] of Object.entries(CHANGES)) {
  rule(`lagging-read-is-retried: ${what} shows late`, async (world) => {
    const pull = await greenPull(world);
    const comment = pull.comment("Let me look.");
    pull.repository.lag();
    change(pull, comment);
    expect(await world.settle(pull)).toMatchObject(outcome);
  });
}

scenario(
  "lagging-read-is-retried: a review and a reply in a thread show late",
  async (world) => {
    const pull = await waitingPull(world);
    pull.repository.lag();
    world.see(pull).checklist("Visual check").reply("/approve");
    expect(await world.settle(pull)).toMatchObject(GREEN);

    pull.repository.lag();
    pull.review("COMMENTED", { body: "/reject On second thoughts" });
    expect(await world.settle(pull)).toMatchObject(REJECTED);
  },
  { only: "App" },
);

scenario(
  "lagging-read-is-retried: the comment that records a button's press shows late",
  async (world) => {
    const pull = await greenPull(world);
    pull.repository.lag(2);
    pull.repository.checks.press(checkOn(pull.repository, pull.head).run, "Reject");
    expect(await world.settle(pull)).toMatchObject(REJECTED);
  },
  { only: "App" },
);

test("lagging-read-is-retried: what never shows ends the wait, and leaves no green", async () => {
  const world = await quickWorld();
  const pull = await greenPull(world);
  pull.repository.lag(1000);
  const seen = await world.say(pull, "/reject Not this");
  expect(seen).toMatchObject({ check: "pending", description: expect.stringContaining("comment /verify") });
  expect(world.jobs(/^plan/).at(-1).log).toContain("GitHub does not show yet");

  pull.repository.lag(0);
  expect(await world.say(pull, "/verify")).toMatchObject(REJECTED);
});

rule(
  "lagging-read-is-retried: a stranger's deleted command and an overtaken push are not waited for",
  async (world) => {
    const pull = await greenPull(world);
    const writes = world.github.writes.length;
    pull.comment("/reject No", "stranger").delete();
    expect(await world.settle(pull)).toMatchObject(GREEN);
    expect(world.github.writes).toHaveLength(writes);

    pull.push(readme("One."));
    pull.push(readme("Two."));
    const states = watchCheck(world, pull);
    expect(await world.settle(pull)).toMatchObject(GREEN);
    // A wait alone would read six times.
    expect(states.length).toBeLessThan(6);
  },
);
