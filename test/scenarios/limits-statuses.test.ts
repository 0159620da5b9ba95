// GitHub takes 1,000 statuses of one name on a commit. A check run has no such limit.
import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { waitingPull } from "../world/shop.ts";
import { GREEN } from "../world/view.ts";

const PUSH = expect.stringMatching(/push a commit/i);
const story = (title, tell) => rule(`status-limit-keeps-a-reserve: ${title}`, tell, { only: "Action" });

function fill(world, { repository, head }, total, context = "verify-cycles", state = "pending") {
  const present = repository.checks.statuses(head).filter((status) => status.context === context).length;
  for (let n = present; n < total; n++) repository.checks.addStatus(head, { context, state });
  world.events.drop();
}

for (const total of [985, 999, 1000]) {
  story(`after ${total} statuses there is no green, commands are still heard, and a push helps`, async (world) => {
    const pull = await waitingPull(world);
    fill(world, pull, total);
    expect(await world.say(pull, "/approve")).toMatchObject({ counted: true, reply: PUSH });
    if (total < 1000) expect(world.see(pull)).toMatchObject({ check: "failure", description: PUSH });
    expect(await world.say(pull, "/verify")).toMatchObject({ counted: true, reply: "" });
    expect(world.everGreen(pull)).toBe(false);

    pull.push({});
    expect(await world.settle(pull)).toMatchObject(GREEN);
  });
}

story("a green that can no longer be taken back is said to be wrong", async (world) => {
  const pull = await waitingPull(world);
  await world.say(pull, "/approve");
  fill(world, pull, 1000, "verify-cycles", "success");
  expect(await world.say(pull, "/reject Too red")).toMatchObject({ column: "todo", reply: PUSH });
});

story("statuses of other names do not count", async (world) => {
  const pull = await waitingPull(world);
  fill(world, pull, 1000, "deploy");
  expect(await world.say(pull, "/approve")).toMatchObject({ ...GREEN, reply: "" });
});
