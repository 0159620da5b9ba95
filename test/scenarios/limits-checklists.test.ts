// What it costs to keep checklists up to date, and what rewriting one can erase.
import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { waitingPull } from "../world/shop.ts";
import { GREEN } from "../world/view.ts";

for (const on of ["collaborators/.*/permission", "pulls/comments/"]) {
  rule(`tick-during-a-write: whoever ticks during our request to ${on} is told`, async (world) => {
    const pull = await waitingPull(world);
    const [checklist] = world.see(pull).checklists;
    checklist.tick("readable", "admin");
    world.github.faults.add({ on: new RegExp(on), meanwhile: () => checklist.tick("overflows", "maintainer") });
    const seen = await world.say(pull, "/approve");
    expect(seen).toMatchObject({
      ...GREEN,
      replies: [expect.stringMatching(/^@maintainer You ticked.*tick it again/)],
    });
    expect(checklist.body).toContain("[x] Text is readable");
  });
}

rule("tick-during-a-write: a tick that we read stays, and nobody is told", async (world) => {
  const pull = await waitingPull(world);
  const [checklist] = world.see(pull).checklists;
  checklist.tick("readable");
  expect(await world.say(pull, "/approve")).toMatchObject({ ...GREEN, replies: [] });
  expect(checklist.body).toContain("[x] Text is readable");
});
