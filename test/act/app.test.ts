import { expect, test } from "vitest";
import { appDoor } from "../world/app-door.ts";
import { worldForTest } from "../world/scenario.ts";
import { brokenPage, createShop, page, style } from "../world/shop.ts";
import { checkOn } from "../world/view.ts";
import { act, releasedAction } from "./act.ts";

test("the built server dispatches the runner workflow, act runs it, and a button turns the check green", async () => {
  const action = releasedAction();
  const world = await worldForTest(appDoor, { isEnterprise: true });
  const repository = createShop(world);

  // Not `world.settle()`, which would hand the run to the runner stand-in.
  async function deliver() {
    for (const event of world.events.take()) await world.gate.deliver(event);
    await world.gate.idle();
  }

  async function verify(pull) {
    await deliver();
    expect(world.see(pull)).toMatchObject({ check: "pending", column: "doing" });
    const run = repository.actions.runs.at(-1);
    // GitHub would make this from `run-name`, which act does not report.
    run.title = `Verify pull request ${run.cause.payload.inputs.pr}`;
    const { output } = await act(repository, run, { action });
    await deliver();
    return { ...world.see(pull), output };
  }

  const pull = repository.open({ ...brokenPage, ...style("red") });
  const failing = await verify(pull);
  expect(failing, failing.output).toMatchObject({ check: "failure", column: "doing" });
  expect(failing.summary).toContain("site/index.html has no heading");

  pull.push(page("Sale"));
  const passing = await verify(pull);
  expect(passing, passing.output).toMatchObject({ check: "pending", column: "check" });

  repository.checks.press(checkOn(repository, pull.head).run, "Approve", "reviewer");
  await deliver();
  expect(world.see(pull)).toMatchObject({ check: "success", column: "done" });
  expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: success"]);
});
