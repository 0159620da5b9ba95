// A rejection, the loop that it starts, and the ways in which somebody might hope to be rid of one.
import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { brokenPage, config, createShop, page, readme, style, waitingPull } from "../world/shop.ts";
import { FAILED, GREEN, REJECTED, WAITING } from "../world/view.ts";

rule("rejection-returns-to-check: Todo, Check, Todo, Check, Done, with both reasons kept", async (world) => {
  const pull = createShop(world).open(readme("Nothing here needs a person."));
  expect(await world.settle(pull)).toMatchObject(GREEN);

  const first = await world.say(pull, "/reject The tone is wrong");
  expect(first).toMatchObject({ ...REJECTED, counted: true });
  expect(first.headline).toMatch(/Rejected by reviewer: The tone is wrong\n.*restart from the plan/);
  pull.push(readme("A kinder tone."));
  expect(await world.settle(pull)).toMatchObject(WAITING);

  const second = await world.say(pull, "/reject A typo is left --from implementation", "maintainer");
  expect(second).toMatchObject(REJECTED);
  expect(second.headline).toContain("restart from the implementation");
  pull.push(readme("No typo."));
  expect(await world.settle(pull)).toMatchObject(WAITING);

  const done = await world.say(pull, "/approve");
  expect(done).toMatchObject(GREEN);
  expect(done.row("The tone is wrong")).toMatch(/^\| 1 \| reviewer \| \d{4}-\d\d-\d\d .* \| plan \|/);
  expect(done.row("A typo is left")).toMatch(/^\| 2 \| maintainer \| .* \| implementation \|/);
});

rule("old-approval-stays-void: going back to a rejected change, or editing the /reject", async (world) => {
  const pull = await waitingPull(world);
  const rejectedHead = pull.head;
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  const { comment } = await world.say(pull, "/reject The contarst is too low", "maintainer");

  pull.push(style("blue"));
  expect(await world.settle(pull)).toMatchObject(WAITING);
  pull.forcePush(rejectedHead);
  expect(await world.settle(pull)).toMatchObject(REJECTED);

  comment.edit("/reject The contrast is too low");
  expect(await world.settle(pull)).toMatchObject(REJECTED);
  pull.forcePush(style("red"), { message: "The same change in a new commit" });
  expect(await world.settle(pull)).toMatchObject(REJECTED);
});

rule("only the rejecter or a maintainer lifts a rejection of the same change", async (world) => {
  const people = { author: "write", reviewer: "write", colleague: "write", maintainer: "maintain" };
  const pull = await waitingPull(world, {}, { people });

  for (const lifter of ["reviewer", "maintainer"]) {
    await world.say(pull, "/reject Too red");
    const other = await world.say(pull, "/approve", "colleague");
    expect(other).toMatchObject({ ...REJECTED, reply: expect.stringMatching(/rejection by reviewer stands/) });
    expect(await world.say(pull, "/approve", lifter)).toMatchObject(GREEN);
  }
});

rule("a rejection with no reason blocks and asks for one; a reader's or a bot's does not count", async (world) => {
  const pull = await waitingPull(world, {}, { isPrivate: false });
  pull.comment("/reject No", "helper[bot]");
  expect(await world.say(pull, "/reject No", "stranger")).toMatchObject({ ...WAITING, counted: false });

  pull.label("verify:rejected", "reviewer");
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(REJECTED);
  expect(seen.replies.at(-1)).toMatch(/^@reviewer .*\/reject REASON/);
  pull.unlabel("verify:rejected", "author");
  const explained = await world.say(pull, "/verify reject Too red");
  expect(explained).toMatchObject({ ...REJECTED, reply: "" });
  expect(explained.description).toContain("Too red");
});

const TAMPERINGS = {
  "leaves the summary": () => {},
  "edits the summary": (summary, green) => summary.edit(green, "author"),
  "wipes the summary": (summary) => summary.edit("Nothing to see", "author"),
  "deletes the summary": (summary) => summary.delete("author"),
};

rule("deleted-rejection: the author deletes the /reject, and edits or deletes the summary", async (world) => {
  const repository = createShop(world);
  for (const [what, tamper] of Object.entries(TAMPERINGS)) {
    const pull = repository.open(readme(`The author ${what}.`));
    const green = (await world.settle(pull)).summaries[0].body;
    const { comment, summaries } = await world.say(pull, "/reject This is untrue");

    comment.delete("author");
    tamper(summaries[0], green);
    const seen = await world.settle(pull);
    expect(seen, what).toMatchObject(what === "leaves the summary" ? REJECTED : WAITING);
    expect(seen.summaries).toHaveLength(1);
    expect(seen.checklist("deleted a comment").body).toContain("author deleted a comment by");
    expect(await world.say(pull, "/approve"), what).toMatchObject(GREEN);
  }
});

rule("a /reject that is deleted before we saw it still calls for a person", async (world) => {
  const pull = createShop(world).open(readme("Nothing here needs a person."));
  await world.settle();
  pull.comment("/reject This is untrue").delete("author");
  expect(await world.settle(pull)).toMatchObject(WAITING);
});

rule("a lost record is rebuilt with the rejections that GitHub shows, and without old approvals", async (world) => {
  const repository = createShop(world);
  const [rejected, approved] = [repository.open(style("red")), repository.open({ ...style("blue"), ...page("Sale") })];
  await world.settle();
  rejected.comment("/reject Too red");
  approved.comment("/approve");
  await world.settle();

  for (const pull of [rejected, approved]) world.see(pull).summaries[0].delete("author");
  await world.settle();
  expect(world.see(rejected)).toMatchObject({ ...REJECTED, description: expect.stringContaining("Too red") });
  expect(world.see(approved)).toMatchObject({ ...WAITING, replies: [] });
  expect(world.see(approved).row("Visual check")).toContain("Waits");
  expect(world.cyclesRun).toEqual(["homepage: success", "homepage: success"]);
  expect(world.model.requests).toHaveLength(4);
});

rule("rapid-commands: /approve, /reject and thanks in one second, dropped or reordered", async (world) => {
  const repository = createShop(world);
  const meddlings = [
    () => world.events.reverse(),
    () => world.events.drop(({ payload }) => payload.comment?.body.startsWith("/reject")),
  ];
  for (const [n, meddle] of meddlings.entries()) {
    const pull = repository.open({ ...style("red"), ...page(`Sale ${n}`) });
    const job = world.runner.befall(/homepage/, "delay");
    await world.settle();

    world.github.advance(5000);
    world.github.mutationMs = 0;
    const comments = ["/approve", "/reject Too red", "thanks"];
    for (const text of n === 0 ? comments : comments.toReversed()) pull.comment(text);
    world.github.mutationMs = 1000;
    meddle();
    expect(await world.settle(pull)).toMatchObject(REJECTED);

    job.release();
    expect(await world.settle(pull)).toMatchObject(REJECTED);
    expect(world.everGreen(pull)).toBe(false);
  }
  expect(world.cyclesRun).toEqual(["homepage: success", "homepage: success"]);
});

rule("limits.iterations: it says BLOCKED and calls a person once, and a good head still passes", async (world) => {
  const pull = await waitingPull(world, config("limits: { iterations: 2 }"));
  expect((await world.say(pull, "/reject Too red")).summary).not.toContain("BLOCKED");
  pull.push(style("blue"));
  await world.settle();

  const blocked = await world.say(pull, "/reject Too blue");
  expect(blocked).toMatchObject({ ...REJECTED, description: expect.stringMatching(/^BLOCKED/) });
  expect(blocked.reply).toMatch(/^@reviewer @author .*BLOCKED after 2 rejected iterations/);

  pull.push(style("green"));
  await world.settle();
  const done = await world.say(pull, "/approve");
  expect(done).toMatchObject({ ...GREEN, replies: blocked.replies });
  expect(done.headline).not.toContain("BLOCKED");
});

rule("limits.no-progress: changes that fail alike are BLOCKED, and a rerun is no change", async (world) => {
  const pull = createShop(world, config("limits: { no-progress: 2 }")).open(brokenPage);
  world.runner.befall(/homepage/, "fail", { times: 3 });
  await world.settle();
  expect((await world.say(pull, "/verify", "author")).summary).not.toContain("BLOCKED");

  pull.push({ "site/index.html": "<p>Another try</p>\n" });
  const blocked = await world.settle(pull);
  expect(blocked).toMatchObject({ ...FAILED, replies: [expect.stringMatching(/^@author .*BLOCKED/)] });
  expect(blocked.headline).toMatch(/BLOCKED after 2 changes without progress.*\n.*person/);

  pull.push(page("Sale"));
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

rule("after a lost record an approval that names the commit stands, but not for the loss", async (world) => {
  const pull = await waitingPull(world);
  const { summaries } = await world.say(pull, `/approve ${pull.head}`);
  summaries[0].edit(`${summaries[0].body}\nA remark`, "maintainer");

  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.row("Visual check")).toContain("Approved by reviewer");
  expect(seen.row("`review`")).toMatch(/Waits.*edited or deleted/);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});

rule("a rejection reaches the work that is built on it, even if the last read of its commit fails", async (world) => {
  const repository = createShop(world);
  const first = repository.open(readme("Nothing here needs a person."));
  const second = repository.open({}, { head: first.head });
  second.push({ "NOTES.md": "More\n" });
  expect(await world.settle(second)).toMatchObject(GREEN);

  const isLastRead = ({ operation }) =>
    operation === "graphql" && first.labels.some(({ name }) => name === "verify:todo");
  const fault = world.github.faults.add({ on: isLastRead, answer: 400 });
  expect(await world.say(first, "/reject The tone is wrong")).toMatchObject(REJECTED);
  expect(fault.struck).toHaveLength(1);
  expect(world.see(second)).toMatchObject(WAITING);
});
