import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { brokenPage, createShop, cycle, page, style, waitingPull } from "../world/shop.ts";
import { FAILED, GREEN, WAITING } from "../world/view.ts";

const signedBy = (who) => cycle("visual-check", "Visual check", "Paths: site", `Approvers: ${who}`, "", "- [ ] Look");

rule("those who may sign are asked once it is ready, and again when their signature is dropped", async (world) => {
  const repository = createShop(world, signedBy("author, reviewer, maintainer, departed, admin"));
  const pull = repository.open(style("red"), { draft: true });
  pull.push(style("green"), { by: "admin" });
  await world.settle();
  expect(pull.reviewRequests).toEqual([]);
  pull.setDraft(false);
  expect(await world.settle(pull)).toMatchObject({ ...WAITING, replies: [] });
  expect(pull.reviewRequests).toEqual(["reviewer", "maintainer"]);

  pull.review("APPROVED", { body: "/approve" });
  expect(await world.settle(pull)).toMatchObject(GREEN);
  pull.push({ "site/more.css": "p {}\n" });
  expect(await world.settle(pull)).toMatchObject({ ...WAITING, replies: [] });
  expect(pull.reviewRequests).toEqual(["reviewer", "maintainer", "reviewer"]);

  const writes = world.github.writes.length;
  await world.sweep();
  await world.settle();
  expect(world.github.writes).toHaveLength(writes);
});

rule("nobody is asked while a command fails, nor twice after a lost record or a removed request", async (world) => {
  const pull = createShop(world, signedBy("reviewer")).open(brokenPage);
  expect(await world.settle(pull)).toMatchObject(FAILED);
  expect(pull.reviewRequests).toEqual([]);
  pull.push(page("Sale"));
  const { summaries } = await world.settle(pull);

  pull.requestedReviewers = [];
  summaries[0].delete("maintainer");
  expect(await world.settle(pull)).toMatchObject({ ...WAITING, replies: [] });
  expect(pull.reviewRequests).toEqual(["reviewer"]);
});

rule("a request that is still open would tell nobody, so a dropped signature gets one mention", async (world) => {
  const pull = await waitingPull(world, signedBy("reviewer"));
  await world.say(pull, "/approve");
  for (const colour of ["blue", "green"]) {
    pull.push(style(colour));
    expect((await world.settle(pull)).replies).toEqual([expect.stringMatching(/^@reviewer Visual check waits/)]);
  }
});

rule(
  "a team is asked if GitHub allows it, and one that is refused holds back no other",
  async (world) => {
    const approvers = signedBy("other/design, acme/desing, acme/design");
    const pull = await waitingPull(world, approvers, { teams: { design: ["reviewer"] } });
    pull.push(style("blue"));
    const { replies } = await world.settle(pull);
    expect(pull.reviewRequests).toEqual(["acme/design"]);
    expect(replies).toEqual([expect.stringMatching(/^@other\/design @acme\/desing @author .*GitHub refused/)]);
  },
  { only: "App" },
);

rule("a request whose answer is lost holds up no verdict, and is not made again", async (world) => {
  const lost = world.github.faults.add({ on: "pulls/request-reviewers", answer: "hang-up", after: true });
  const pull = await waitingPull(world, signedBy("reviewer, maintainer"));
  expect(world.see(pull)).toMatchObject(WAITING);
  await world.sweep();
  expect(await world.settle(pull)).toMatchObject({ ...WAITING, replies: [] });
  expect([lost.seen, pull.reviewRequests]).toEqual([2, ["reviewer", "maintainer"]]);
});
