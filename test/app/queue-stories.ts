import { expect, test } from "vitest";
import { appDoorWith } from "../world/app-door.ts";
import { until } from "../world/app-server.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, page, readme, style } from "../world/shop.ts";
import { checkOn } from "../world/view.ts";

/** Keeps GitHub from answering the requests that match, until `release()`. `struck` lists them. */
export function stall(world, on) {
  const { promise, resolve } = Promise.withResolvers();
  const fault = world.github.faults.add({ on, times: Infinity, meanwhile: () => promise });
  return { struck: fault.struck, release: resolve };
}

export const deliverAll = (world) => Promise.all(world.events.take().map((event) => world.gate.deliver(event)));
export const turnsGreen = (world, pull) => until(() => world.see(pull).check === "success", "the check is green");

/** What holds of the queue, wherever it is kept. `settings()` gives the server's for one test. */
export function queueStories(settings) {
  const story = (title, tell, env = {}) =>
    test(title, async () => {
      await tell(await quickWorld(appDoorWith({ ...(await settings()), ...env }, { waitsOutLimits: true })));
    });

  story("deliveries are answered while GitHub hangs, and a burst is one more reconcile", async (world) => {
    const pull = createShop(world).open(style("red"));
    const github = stall(world, "checks/create");
    await deliverAll(world);
    await until(() => github.struck.length === 1, "the reconcile is under way");
    world.events.repeat("pull_request.opened", 50);
    await deliverAll(world);
    // By the time that a later pull request gets this far, the burst has reached the queue.
    pull.repository.open(readme("New"));
    await deliverAll(world);
    await until(() => github.struck.length === 2, "the other reconcile is under way");
    github.release();

    const seen = await world.settle(pull);
    expect([seen.summaries.length, seen.checklists.length]).toEqual([1, 1]);
    expect((await world.gate.server.metrics())("verdicts_total")).toBe(3);
  });

  story(
    "a busy installation leaves room for another",
    async (world) => {
      const busy = createShop(world, {}, { name: "busy/shop" });
      const many = Array.from({ length: 8 }, (_, n) => busy.open(readme(`Take ${n}`)));
      const github = stall(world, /repos\/busy\//);
      await deliverAll(world);
      await until(() => github.struck.length > 0, "the busy installation is under way");

      const pull = createShop(world).open(readme("New"));
      await deliverAll(world);
      await turnsGreen(world, pull);
      expect(github.struck).toHaveLength(1);
      github.release();
      for (const each of many) await turnsGreen(world, each);
    },
    { VERIFY_CYCLES_CONCURRENCY: "4" },
  );

  story("a rate limit pauses that installation alone", async (world) => {
    const limited = createShop(world, {}, { name: "limited/shop" });
    const fault = world.github.faults.add({ on: /repos\/limited\//, answer: "rate-limit", times: Infinity });
    await world.settle(limited.open(readme("First")));
    const refused = fault.struck.length;

    limited.open(readme("Second"));
    expect((await world.settle(createShop(world).open(readme("New")))).check).toBe("success");
    expect(fault.struck).toHaveLength(refused);
    expect((await world.gate.server.metrics())('tasks{state="delayed"}')).toBeGreaterThanOrEqual(2);
  });

  story("a press outlasts a rate limit and a failed write, with no further event", async (world) => {
    const pull = createShop(world).open(style("red"));
    await world.settle();
    world.github.faults.add({ on: "issues/create-comment", answer: "secondary-rate-limit" });
    const failure = world.github.faults.add({ on: "issues/update-comment", answer: 422 });
    pull.repository.checks.press(checkOn(pull.repository, pull.head).run, "Approve");
    await deliverAll(world);
    await turnsGreen(world, pull);
    expect(failure.struck).toHaveLength(1);
    expect(pull.comments).toHaveLength(2);
  });

  story(
    "the sweep at intervals repairs what lost deliveries left, in a merge queue too",
    async (world) => {
      const pull = createShop(world).open(page("Sale"));
      const withoutDeliveries = (commit) => async () => {
        for (const event of world.events.take()) if (world.gate.addressed(event)) world.runner.receive(event);
        await world.runner.step();
        return checkOn(pull.repository, commit).state === "success";
      };
      await until(withoutDeliveries(pull.head), "the pull request is green");
      await until(withoutDeliveries(pull.enqueue().head), "its merge group is green");
      expect(world.cyclesRun).toEqual(["homepage: success", "homepage: success"]);
    },
    { VERIFY_CYCLES_SWEEP_EVERY: "1s" },
  );

  story("a sweep stops at half of the rate limit, and people still get their answers", async (world) => {
    const repository = createShop(world);
    const pulls = Array.from({ length: 20 }, (_, n) => repository.open(readme(`Take ${n}`)));
    world.events.drop();
    world.github.limits.hourly = 80;
    await world.sweep();
    await until(async () => (await world.gate.server.metrics())('tasks{state="delayed"}') > 0, "the sweep waits");
    await world.settle();
    expect(pulls.filter((pull) => world.see(pull).check === "missing").length).toBeGreaterThan(10);

    const pull = repository.open(readme("Urgent"));
    await deliverAll(world);
    await turnsGreen(world, pull);
    expect(world.github.requests.filter(({ status }) => status === 403)).toEqual([]);
  });

  story("SIGTERM finishes the reconcile in hand, and exits 0", async (world) => {
    const { server } = world.gate;
    const pull = createShop(world).open(readme("New"));
    const github = stall(world, "issues/create-comment");
    await deliverAll(world);
    await until(() => github.struck.length > 0, "the reconcile is under way");
    const ended = server.stop("SIGTERM");
    await server.logs("Stopping");
    github.release();
    expect(await ended).toBe(0);
    expect(JSON.parse(server.lines.at(-1)).msg).toBe("Stopped");
    expect(world.see(pull)).toMatchObject({ check: "success", column: "done" });
  });
}
