// What it costs to keep checklists up to date, and what rewriting one can erase.
import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { config, cycle, style, waitingPull } from "../world/shop.ts";
import { GREEN, REJECTED, WAITING } from "../world/view.ts";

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

const manyCycles = (count) =>
  Object.assign(
    {},
    ...Array.from({ length: count }, (_, n) => cycle(`c${n}`, `Check ${n}.`, "Paths: site/**", "", `- [ ] Item ${n}.`)),
  );

rule(
  "many-checklists-cost-little: no command or push rewrites them all, and approvers are asked once",
  async (world) => {
    const pull = await waitingPull(world, { ...manyCycles(30), ...config("approval:", "  approvers: [reviewer]") });
    expect(world.see(pull).checklists).toHaveLength(31);
    expect([pull.reviewRequests, world.see(pull).replies]).toEqual([["reviewer"], []]);

    for (const [act, ends] of [
      [() => pull.comment("/approve"), GREEN],
      [() => pull.comment("/reject Too red"), REJECTED],
      [() => pull.push(style("blue")), WAITING],
    ]) {
      const before = world.github.writes.length;
      act();
      expect(await world.settle(pull)).toMatchObject(ends);
      expect(world.github.writes.length - before).toBeLessThan(10);
    }
  },
);

rule(
  "many-checklists-cost-little: one that is not rewritten still loses old ticks, and counts new ones",
  async (world) => {
    const pull = await waitingPull(world, { ...manyCycles(5), ...config("approval:", "  require-ticks: true") });
    const { checklists } = world.see(pull);
    pull.push(style("blue"));
    await world.settle();
    checklists[0].tick();
    // Back to the change that every comment's marker names.
    pull.push(style("red"));
    await world.settle();
    expect(checklists[0].body).toMatch(/Earlier ticks were cleared[^]*\[ \]/);

    pull.push(style("green"));
    await world.settle();
    expect(checklists.filter(({ editor }) => editor !== null)).toEqual([checklists[0]]);
    for (const checklist of checklists) checklist.tick();
    expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  },
);
