import { expect, test } from "vitest";
import { appDoor } from "../world/app-door.ts";
import { until } from "../world/app-server.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, readme, style } from "../world/shop.ts";
import { deliverAll, queueStories, stall } from "./queue-stories.ts";

queueStories(() => ({}));

test("SIGTERM also finishes what was answered and has not started", async () => {
  const world = await quickWorld(appDoor);
  const repository = createShop(world);
  const pulls = Array.from({ length: 6 }, (_, n) => repository.open(readme(`Take ${n}`)));
  await deliverAll(world);
  expect(await world.gate.server.stop("SIGTERM")).toBe(0);
  expect(pulls.map((pull) => world.see(pull).check)).toEqual(pulls.map(() => "success"));
});

test("the sweep at start finishes what a crash cut short, and doubles nothing", async () => {
  const world = await quickWorld(appDoor);
  const pull = createShop(world).open(style("red"));
  const github = stall(world, "issues/create-comment");
  await deliverAll(world);
  await until(() => github.struck.length > 0, "the reconcile is under way");
  await world.gate.server.stop("SIGKILL");
  github.release();

  await world.gate.restart();
  const seen = await world.settle(pull);
  expect([seen.column, seen.summaries.length, seen.checklists.length]).toEqual(["check", 1, 1]);
});
