// `flow.enforce`: the phase gates on a pull request.
import { expect } from "vitest";
import { completeRun } from "../flow/artifacts.mjs";
import { rule, scenario } from "../world/scenario.ts";
import { config, cycle } from "../world/shop.ts";
import { GREEN, REJECTED } from "../world/view.ts";

scenario("flow.enforce: the phase gates are rows of the check, and a failed one goes to Todo", async (world) => {
  const repository = world.createRepository(config("flow: { enforce: true }"));
  const pull = repository.open({ ...completeRun(), "PLAN.md": "# PLAN\n\nJust do it.\n" });
  const failed = await world.settle(pull);
  expect(failed).toMatchObject(REJECTED);
  expect(failed.headline).toMatch(/PLAN\.md.*\n.*restart from the plan/);

  pull.push(completeRun());
  const passed = await world.settle(pull);
  expect(passed).toMatchObject(GREEN);
  expect(passed.summary.match(/^\|.*Phase gate.*Passed/gm)).toHaveLength(4);

  pull.merge();
  const inheriting = await world.settle(repository.open({ "src/p01.js": "export const more = 1;\n" }));
  expect(inheriting).toMatchObject(REJECTED);
  expect(inheriting.headline).toContain("restart from the task");
  expect(world.cyclesRun).toEqual([]);
});

rule("flow.enforce: a report that claims a pass is failed by the command's real result", async (world) => {
  const loads = cycle("loads", "It loads", "Run: node src/p01.js", "When: always");
  const repository = world.createRepository({ ...config("flow: { enforce: true }"), ...loads });
  const seen = await world.settle(repository.open({ ...completeRun(), "src/p01.js": "process.exit(1);\n" }));

  expect(seen).toMatchObject(REJECTED);
  expect(seen.headline).toMatch(/node src\/p01\.js.*failed here.*\n.*restart from the implementation/);
});
