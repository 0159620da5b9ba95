// A repository that upgrades the Action or the App, and keeps the workflows that the release's `init` wrote.
import { expect, test } from "vitest";
import { doors } from "../world/doors.ts";
import { quickWorld } from "../world/scenario.ts";
import { brokenPage, page, style } from "../world/shop.ts";
import { checkOn, FAILED, GREEN, WAITING } from "../world/view.ts";
import { releasedShop } from "./replay.ts";

async function story(world) {
  const repository = releasedShop(world);
  const pull = repository.open({ ...brokenPage, ...style("red") });
  const failed = await world.settle(pull);
  expect(failed).toMatchObject(FAILED);
  expect(failed.summary).toContain("site/index.html has no heading");

  pull.push(page("Sale"));
  expect(await world.settle(pull)).toMatchObject(WAITING);
  world.see(pull).checklist("Visual check").reply("/approve");
  expect(await world.settle(pull)).toMatchObject(GREEN);

  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, group.head).state).toBe("success");
  expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: success", "homepage: success"]);
}

test.each(doors)(
  "under the release's $name workflows a change fails, is mended, is approved and passes the queue",
  async (door) => story(await quickWorld(door)),
);
