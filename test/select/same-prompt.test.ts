import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/warm-repo.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop } from "../world/shop.ts";
import { lines, packageLock } from "./support.ts";

test("GitHub and git give the same prompts, byte for byte", async () => {
  const world = await quickWorld();
  const steps = (count) => lines(count, (line) => `step(${line});`);
  const shop = createShop(world, {
    "old.js": steps(40),
    "long.js": steps(70_000),
    "windows.bat": "echo 1\r\n",
    "package-lock.json": packageLock(3000),
  });
  const pull = shop.open({
    "old.js": null,
    "new.js": steps(41),
    "long.js": steps(74_000),
    "windows.bat": "echo 2\r\n",
    "package-lock.json": packageLock(3001),
    "naïve.txt": Buffer.from("café\n", "latin1"),
    "tool.sh": "#!/bin/sh\n",
  });
  await world.settle(pull);

  const clone = join(world.github.dir, `${shop.fullName}.git`);
  const local = await cli(clone, ["select", "--show-prompt", "--json", "--base", pull.baseTip, "--head", pull.head]);
  const { prompts } = local.json();

  expect(prompts.join("")).toMatch(/\+step\(73999\);.*\+caf\uFFFD.*renamed old\.js -> new\.js.*package-3000/s);
  expect(prompts).toHaveLength(2);
  expect(world.model.requests.map(({ prompt }) => prompt).sort()).toEqual(prompts.sort());
});
