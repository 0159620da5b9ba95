// Whose approval counts, what it is given to, and what ends it.
import { expect } from "vitest";
import { rule, scenario } from "../world/scenario.ts";
import { createShop, cycle, page, readme, style, waitingPull } from "../world/shop.ts";
import { GREEN, RUNNING, WAITING } from "../world/view.ts";

const DAY = 86_400_000;
const workflow = { ".github/workflows/ci.yml": "name: CI\non: release\njobs: {}\n" };
const wording = cycle("wording", "Wording", "When: always", "", "- [ ] It reads well");

rule("rebase-keeps-approval: a rebase or Update branch keeps it, and commands run again", async (world) => {
  const repository = createShop(world);
  const pull = repository.open({ ...style("red"), ...page("Sale") });
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  repository.commit(readme("The target moves on."));
  pull.rebase();
  const job = world.runner.befall(/homepage/, "delay");
  expect(await world.settle(pull)).toMatchObject(RUNNING);
  job.release();
  expect(await world.settle(pull)).toMatchObject(GREEN);

  repository.commit(readme("And on."));
  pull.updateBranch("reviewer");
  const updated = await world.settle(pull);
  expect(updated).toMatchObject({ ...GREEN, replies: [] });
  expect(updated.row("Visual check")).toContain("Approved by reviewer");
  expect(world.cyclesRun).toEqual(Array(3).fill("homepage: success"));
  expect(world.model.requests).toHaveLength(1);
});

rule("a rebase over a change to the same file drops the approval; merging in is no push", async (world) => {
  const sheet = (first, last) => ({ "site/style.css": `${first}\n${"/* unchanged */\n".repeat(10)}${last}\n` });
  const repository = createShop(world, sheet("a {}", "b {}"));
  const pull = repository.open(sheet("a { color: red; }", "b {}"));
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  repository.commit(sheet("a {}", "b { color: blue; }"));
  pull.updateBranch("reviewer");
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(await world.say(pull, "/approve")).toMatchObject({ ...GREEN, counted: true });
});

rule("whitespace-drops-approval: so does a change of indentation alone, or of a file's mode", async (world) => {
  const pull = await waitingPull(world);
  const indented = `  ${style("red")["site/style.css"]}`;

  for (const file of [indented, { content: indented, mode: "100755" }]) {
    expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
    pull.push({ "site/style.css": file });
    const seen = await world.settle(pull);
    expect(seen).toMatchObject(WAITING);
    expect(seen.row("Visual check")).toMatch(/approval by reviewer was dropped/);
  }
});

rule("backdated-push: an /approve just before or after an unseen commit is not for it", async (world) => {
  const pull = await waitingPull(world);
  const date = new Date(Date.parse(world.github.now) - 30 * DAY).toISOString();
  const orders = [
    [() => pull.push(style("blue"), { date }), () => pull.comment("/approve")],
    [() => pull.comment("/approve"), () => pull.push(style("green"), { date })],
  ];
  for (const [n, steps] of orders.entries()) {
    for (const step of steps) step();
    const seen = await world.settle(pull);
    expect(seen).toMatchObject(WAITING);
    expect(seen.replies).toHaveLength(n + 1);
    expect(seen.replies[n]).toContain(pull.head.slice(0, 7));
    expect(world.everGreen(pull)).toBe(false);
  }

  // A commit that is named has been seen, whatever the summary shows.
  pull.push(style("grey"), { date });
  expect(await world.say(pull, `/approve ${pull.head}`)).toMatchObject(GREEN);
});

rule("edited-approval: words edited into a comment sign nothing, and an edit ends a signature", async (world) => {
  const pull = await waitingPull(world);
  pull.comment("I will look tomorrow.", "reviewer").edit("/approve", "author");
  pull.comment("Not yet.", "maintainer").edit("/approve", "maintainer");
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.replies).toEqual([expect.stringMatching(/edited/), expect.stringMatching(/edited/)]);
  expect(world.everGreen(pull)).toBe(false);

  for (const undo of [(comment) => comment.edit("/approve\nAnd more", "author"), (comment) => comment.delete()]) {
    const approved = await world.say(pull, "/approve");
    expect(approved).toMatchObject(GREEN);
    undo(approved.comment);
    expect(await world.settle(pull)).toMatchObject(WAITING);
  }
});

rule("quoted-command: /approve in a fence, a quote, an HTML comment or a mail's history", async (world) => {
  const pull = await waitingPull(world);
  const comments = [
    "Write this:\n```\n/approve\n```",
    "> /approve\n\nDid you mean to?",
    "<!--\n/approve\n-->\nLooking.",
    "Thanks!\n\nOn Mon, 3 Mar 2025 at 10:00, author <notifications@github.com> wrote:\n\n/approve",
  ].map((text) => pull.comment(text));
  const seen = await world.settle(pull);

  expect(seen).toMatchObject({ ...WAITING, replies: [] });
  expect(comments.flatMap(seen.reactionsTo)).toEqual([]);
  expect(await world.say(pull, "> Is it ready?\n\n/approve")).toMatchObject(GREEN);
});

rule("mistyped-cycle-id: nothing is signed, and the reply suggests the id", async (world) => {
  const pull = await waitingPull(world, wording);

  const mistyped = await world.say(pull, "/approve visual-chek");
  expect(mistyped).toMatchObject({ ...WAITING, counted: false });
  expect(mistyped.reply).toContain("Did you mean `visual-check`?");
  expect(mistyped.summary).not.toContain("Approved by");

  const one = await world.say(pull, "/approve visual-check\nChecked on a phone.");
  expect(one).toMatchObject({ ...WAITING, counted: true });
  expect(one.checklist("Visual check").body).toContain("Checked on a phone.");
  expect(one.description).toMatch(/Wording/);

  const last = await world.say(pull, "/verify approve reads very well");
  expect(last).toMatchObject(GREEN);
  expect(last.checklist("Wording").body).toContain("reads very well");
});

rule("who-may-approve: not the author, a pusher, a bot, a reader or a triager; a writer may", async (world) => {
  const people = { author: "write", pusher: "write", reader: "read", triager: "triage", member: "write" };
  const pull = createShop(world, {}, { people: { ...people, "helper[bot]": "write" } }).open(style("red"));
  // The commit names somebody else, so only GitHub's account of the push gives the pusher away.
  pull.push(style("blue"), { by: "pusher", author: "author" });
  await world.settle();

  for (const login of ["author", "pusher", "helper[bot]", "reader"]) pull.comment("/approve", login);
  world.events.drop();
  pull.label("verify:approved", "triager");
  const seen = await world.settle(pull);
  expect(seen).toMatchObject({ ...WAITING, labels: ["verify:check"] });
  expect(seen.replies).toEqual(
    [/^@author .*Someone else can/, /^@pusher .*pushed/, /^Your .*bot/, /^@reader .*write/, /^@triager .*write/].map(
      (reason) => expect.stringMatching(reason),
    ),
  );

  // A member whose membership is private has the association of a mere contributor, as everyone here does.
  expect(await world.say(pull, "/approve", "member")).toMatchObject({ ...GREEN, counted: true, reply: "" });
});

rule("whoever asked an agent for the change cannot approve it", async (world) => {
  const by = "copilot-swe-agent[bot]";
  const message = "Restyle\n\nCo-authored-by: reviewer <reviewer@example.com>";
  const pull = createShop(world).open(style("red"), { by, message });
  await world.settle();

  const asker = await world.say(pull, "/approve", "reviewer");
  expect(asker).toMatchObject({ ...WAITING, reply: expect.stringContaining("asked an agent") });
  expect(await world.say(pull, "/approve", "maintainer")).toMatchObject(GREEN);
});

scenario("one-signature-one-checklist: /approve in a checklist's thread signs that one alone", async (world) => {
  const pull = createShop(world).open({ ...style("red"), ...workflow });
  const { checklist } = await world.settle(pull);

  const approval = checklist("Visual check").reply("/approve");
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.reactionsTo(approval)).toEqual(["THUMBS_UP"]);
  expect(seen.row("Visual check")).toContain("Approved by reviewer");
  expect(seen.row("`review`")).toMatch(/Waits.*\.github\/workflows\/ci\.yml/);

  const refused = checklist("judges it").reply("/approve", "author");
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(refused.inThread.at(-1).body).toMatch(/@author .*did not count/);

  checklist("judges it").reply("/approve");
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

rule("an approval in a thread or a review ends when it is edited or deleted", async (world) => {
  const pull = await waitingPull(world);
  const [checklist] = world.see(pull).checklists;
  const stories = [
    [() => checklist.reply("/approve"), (comment) => comment.delete()],
    [() => checklist.reply("/approve"), (comment) => comment.edit("I spoke too soon")],
    [() => pull.review("COMMENTED", { body: "/approve" }), (review) => review.edit("I spoke too soon")],
  ];
  for (const [approve, undo] of stories) {
    const approval = approve();
    expect(await world.settle(pull)).toMatchObject(GREEN);
    undo(approval);
    expect(await world.settle(pull)).toMatchObject(WAITING);
  }
});

rule("ticks-survive-rerun: ticks outlast a rerun and a rebase, and a change clears them", async (world) => {
  const pull = await waitingPull(world);
  const [checklist] = world.see(pull).checklists;
  const ticks = () => checklist.body.match(/- \[.\]/g);
  checklist.tick("Text is readable");

  await world.say(pull, "/verify visual-check", "author");
  expect(ticks()).toEqual(["- [x]", "- [ ]"]);
  pull.repository.commit(readme("The target moves on."));
  pull.rebase();
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(ticks()).toEqual(["- [x]", "- [ ]"]);
  expect(checklist.body).not.toContain("cleared:");

  pull.push(style("blue"));
  expect((await world.settle(pull)).checklists).toEqual([checklist]);
  expect(ticks()).toEqual(["- [ ]", "- [ ]"]);
  expect(checklist.body).toContain("ticks were cleared");
});

rule("checklist-without-anchor: binary or deleted files, or a 422, and it still appears", async (world) => {
  const logo = (byte) => ({ "logo.png": Buffer.from([0x89, 0x50, 0, byte]) });
  const repository = createShop(world, { ...logo(1), ...wording });
  const pulls = [repository.open(logo(2)), repository.open({ "README.md": null })];
  await world.settle();
  world.github.faults.add({ on: "pulls/create-review-comment", answer: 422, times: Infinity });
  const refused = repository.open(logo(3));
  await world.settle();

  for (const pull of [...pulls, refused]) {
    expect(world.see(pull)).toMatchObject({ ...WAITING, checklists: [{ body: expect.stringContaining("It reads") }] });
  }
  const [checklist] = world.see(refused).checklists;
  expect(refused.comments).toContain(checklist);
  checklist.tick();
  expect(await world.say(refused, "/approve")).toMatchObject({ ...GREEN, checklists: [checklist] });
  expect(checklist.body).toContain("- [x] It reads well");
});

rule("a checklist that is deleted comes back, and its new thread signs it", async (world) => {
  const pull = await waitingPull(world);
  const [first] = world.see(pull).checklists;
  first.reply("Which themes are there?");
  first.delete("author");

  const { checklists } = await world.settle(pull);
  expect(checklists).toHaveLength(1);
  checklists[0].reply("/approve");
  expect(await world.settle(pull)).toMatchObject(GREEN);
});
