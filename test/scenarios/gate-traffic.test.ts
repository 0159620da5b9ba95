// What the gate asks of GitHub, and what it leaves behind when GitHub does not answer.
import { expect } from "vitest";
import { rule, scenario } from "../world/scenario.ts";
import { createShop, page, readme, style, waitingPull } from "../world/shop.ts";
import { GREEN, REJECTED, WAITING } from "../world/view.ts";

const HOUR = 3_600_000;

rule("quiet-when-unchanged: the same event ten times writes nothing and asks no model", async (world) => {
  const pull = createShop(world).open({ ...style("red"), ...page("Sale") });
  await world.settle();
  await world.say(pull, "/approve", "author");
  const before = [world.github.writes.length, world.model.requests.length, world.cyclesRun];

  world.events.repeat("pull_request.opened", 9);
  world.events.repeat(({ payload }) => payload.comment?.body === "/approve");
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect([world.github.writes.length, world.model.requests.length, world.cyclesRun]).toEqual(before);
});

// Between them, these make every kind of write: each way for the check, comments, edits, labels, reactions and replies.
const STEPS = {
  "a new pull request": { act: () => {}, ends: WAITING, checklists: 1, replies: 0 },
  "a rejection with no reason": { act: (pull) => pull.comment("/reject"), ends: REJECTED, checklists: 2, replies: 1 },
};
const ANSWERS = [{ answer: 500 }, { answer: "hang-up", after: true }, { answer: "rate-limit" }];

for (const [name, { act, ends, checklists, replies }] of Object.entries(STEPS)) {
  rule(`write-fails-midway: for ${name}, it is never green and the next look repairs it`, async (world) => {
    const repository = createShop(world);
    await world.settle(repository.open(readme("The first pull request creates the labels.")));
    for (let nth = 1; ; nth++) {
      const pull = repository.open(style(`#00${nth}`));
      if (ends !== WAITING) await world.settle();
      act(pull);
      const fault = world.github.faults.add({ on: "write", nth, ...ANSWERS[nth % ANSWERS.length] });
      await world.settle();
      fault.clear();
      if (fault.struck.length === 0) return expect(nth).toBeGreaterThan(4);

      world.events.repeat("pull_request.opened");
      const seen = await world.settle(pull);
      const which = `${fault.answer} for ${fault.struck[0].operation}`;
      expect(seen, which).toMatchObject(ends);
      expect([seen.summaries.length, seen.checklists.length, seen.replies.length], which).toEqual([
        1,
        checklists,
        replies,
      ]);
      expect(seen.summary, which).not.toContain("edited or deleted");
      expect(world.everGreen(pull), which).toBe(false);
    }
  });
}

rule("write-fails-midway: green is not written before the record that deserves it", async (world) => {
  const pull = await waitingPull(world);
  const fault = world.github.faults.add({ on: "issues/update-comment", answer: 403, times: Infinity });
  await world.say(pull, "/approve");
  expect(world.everGreen(pull)).toBe(false);

  fault.clear();
  await world.sweep();
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

rule("a green does not outlive a read that failed, and an error is not taken for an answer", async (world) => {
  const pull = await waitingPull(world);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  const fault = world.github.faults.add({ on: /permission$/, answer: 403, times: Infinity });
  const unread = await world.say(pull, "/reject Too red");
  expect(unread).toMatchObject({ check: "failure", description: expect.stringContaining("/verify"), reply: "" });

  fault.clear();
  expect(await world.say(pull, "/verify", "author")).toMatchObject(REJECTED);
});

rule("a secondary rate limit is sat out, and after the hourly one a sweep catches up", async (world) => {
  const pull = createShop(world).open(style("red"));
  const brief = world.github.faults.add({ on: "write", answer: "secondary-rate-limit" });
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(brief.struck).toHaveLength(1);

  world.github.limits.hourly = 1;
  await world.say(pull, "/approve");
  expect(world.everGreen(pull)).toBe(false);

  world.github.limits.hourly = undefined;
  world.github.advance(HOUR);
  await world.sweep();
  expect(await world.settle(pull)).toMatchObject({ ...GREEN, replies: [] });
});

scenario("a sweep makes up for lost events, and leaves closed pull requests alone", async (world) => {
  const repository = createShop(world);
  const [pull, closed] = [repository.open(page("Sale")), repository.open(style("red"))];
  closed.close();
  world.events.drop();

  await world.sweep();
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(world.see(closed)).toMatchObject({ check: "missing", summaries: [] });

  const writes = world.github.writes.length;
  await world.sweep();
  await world.settle();
  expect(world.github.writes).toHaveLength(writes);
});

scenario(
  "an Enterprise host takes a pull request from commands to approval",
  async (world) => {
    const pull = createShop(world).open({ ...style("red"), ...page("Sale") });
    (await world.settle(pull)).checklists[0].reply("/approve");

    expect(await world.settle(pull)).toMatchObject(GREEN);
    expect(world.cyclesRun).toEqual(["homepage: success"]);
  },
  { isEnterprise: true },
);
