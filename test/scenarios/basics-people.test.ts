// What people see on a pull request, and what their word does.
import { expect } from "vitest";
import { rule, scenario } from "../world/scenario.ts";
import { createShop, readme, style } from "../world/shop.ts";

scenario("manual-cycle-waits: one checklist waits in Check until a reviewer says /approve", async (world) => {
  const pull = createShop(world).open(style("red"));
  const waiting = await world.settle(pull);
  expect(waiting).toMatchObject({ check: "pending", column: "check", checklists: [{ path: "site/style.css" }] });
  expect(waiting.headline).toMatch(/Waiting for a reviewer to check Visual check\n.*\/approve/);
  expect(waiting.checklists[0].body).toContain("- [ ] Text is readable in both themes");

  waiting.checklists[0].tick();
  pull.comment("/approve", "author");
  const refused = await world.settle(pull);
  expect(refused.check).toBe("pending");
  expect(refused.replies).toEqual([expect.stringMatching(/^@author .*did not count/)]);

  const approval = pull.comment("/approve", "reviewer");
  const approved = await world.settle(pull);
  expect(approved).toMatchObject({ check: "success", column: "done", replies: refused.replies });
  expect(approved.checklists).toHaveLength(1);
  expect(approved.row("Visual check")).toContain("Approved by reviewer");
  expect(approved.reactionsTo(approval)).toEqual(["THUMBS_UP"]);
  expect(world.cyclesRun).toEqual([]);
});

scenario("label-decides: verify:approved turns it green, a push removes it, and it works again", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();

  pull.label("verify:approved", "reviewer");
  expect(await world.settle(pull)).toMatchObject({ check: "success", column: "done" });

  pull.push(style("blue"));
  expect(await world.settle(pull)).toMatchObject({ check: "pending", labels: ["verify:check"] });

  pull.label("verify:approved", "reviewer");
  expect(await world.settle(pull)).toMatchObject({ check: "success", column: "done" });
});

rule("solo-owner: with init --solo they can approve; without, they are told the way out", async (world) => {
  const people = { admin: "admin" };
  const solo = createShop(world, {}, { name: "acme/solo", people, init: ["--solo"] }).open(style("red"), {
    by: "admin",
  });
  const stuck = createShop(world, {}, { people }).open(style("red"), { by: "admin" });
  await world.settle();

  solo.comment("/approve", "admin");
  stuck.comment("/approve", "admin");
  await world.settle();
  expect(world.see(solo)).toMatchObject({ check: "success", description: expect.stringContaining("allow-author") });
  expect(world.see(stuck).check).toBe("pending");
  expect(world.see(stuck).replies).toHaveLength(1);
  expect(world.see(stuck).replies[0]).toContain("allow-author");
  expect(world.see(stuck).replies[0]).toContain("/verify override");

  stuck.comment("/verify override I work alone", "admin");
  const overridden = await world.settle(stuck);
  expect(overridden).toMatchObject({ check: "success", description: "Overridden by admin: I work alone" });
});

rule("push-drops-approval: a change after /approve waits again, and says why", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();

  pull.comment("/approve", "reviewer");
  expect(await world.settle(pull)).toMatchObject({ check: "success", column: "done" });

  pull.push(style("blue"));
  const seen = await world.settle(pull);
  expect(seen).toMatchObject({ check: "pending", column: "check" });
  expect(seen.row("Visual check")).toMatch(/reviewer.*(push|change)/);
  expect(seen.checklists).toHaveLength(1);
});

rule("one-summary-comment: among 150 comments and a pasted marker, there is one summary, ours", async (world) => {
  const repository = createShop(world);
  // A real summary, and a green one, is what somebody would paste.
  const [green] = (await world.settle(repository.open(readme("A harmless change.")))).summaries;
  const pull = repository.open(style("red"));
  const pasted = pull.comment(green.body, "author");
  const chatter = (count) => Array.from({ length: count }, (_, n) => pull.comment(`Thought ${n}`, "reviewer"));
  chatter(110);
  const [summary] = (await world.settle(pull)).summaries;

  chatter(40);
  for (const colour of ["green", "blue", "grey"]) {
    pull.push(style(colour));
    await world.settle();
  }

  const seen = world.see(pull);
  expect(seen.summaries.map(({ id }) => id)).toEqual([summary.id]);
  expect(seen).toMatchObject({ check: "pending", column: "check", replies: [] });
  expect(seen.summary).toContain(pull.head.slice(0, 7));
  expect(seen.checklists).toHaveLength(1);
  expect(pasted).toMatchObject({ body: green.body, editor: null });
  expect(pull.comments).toHaveLength(152);
});
