// Everyday ways in which a check could turn green undeserved.
import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { brokenPage, config, createShop, cycle, page, readme, style, waitingPull } from "../world/shop.ts";
import { FAILED, GREEN, REJECTED, WAITING } from "../world/view.ts";

const WORKFLOW = ".github/workflows/verify-cycles.yml";

rule(
  "every-leg-must-pass: the row names the leg that failed, until its re-run passes",
  async (world) => {
    const repository = createShop(world);
    const workflow = repository.objects.at(repository.tip(), WORKFLOW).bytes.toString();
    const [before, run] = workflow.split(/^(?= {2}run:)/m);
    const legs = run
      .replace(/^( +)cycle: (\$\{\{ fromJSON.*)$/m, "$1cycle: $2\n$1os: [ubuntu, windows, macos]")
      .replace(/runs-on: .*/, "runs-on: ${{ matrix.os }}");
    repository.commit({ [WORKFLOW]: before + legs });
    await world.settle();

    world.runner.befall(/homepage/, "delay").release();
    world.runner.befall(/homepage/, "fail");
    const pull = repository.open(page("Sale"));
    const seen = await world.settle(pull);
    expect(seen).toMatchObject(FAILED);
    expect(seen.row("Homepage")).toContain("job 2 of 3: homepage windows");

    world.runner.rerun(world.jobs(/homepage/)[0].run, "failed");
    expect(await world.settle(pull)).toMatchObject(GREEN);
  },
  { only: "Action" },
);

async function rejectedPull(world) {
  const repository = createShop(world);
  const pull = repository.open({ ...readme("Everything is free."), "notes.txt": "A note\n" });
  await world.settle();
  await world.say(pull, "/reject That is untrue", "maintainer");
  return { repository, pull };
}

rule("rejection-follows-the-work: the same commit, a later one, a copy, or one of its files", async (world) => {
  const { repository, pull } = await rejectedPull(world);
  pull.unlabel("verify:todo", "author");
  pull.close();
  const same = repository.open({}, { head: pull.head });
  await world.settle();
  const later = repository.open({}, { head: pull.head });
  later.push({ ...readme("Everything is free!"), "notes.txt": null });
  const copy = repository.open({ ...readme("Everything is free."), "notes.txt": "A note\n" }, { message: "Again" });
  const part = repository.open({ "docs/moved.md": readme("Everything is free.")["README.md"] });
  const unrelated = repository.open(readme("Prices are fair."));
  await world.settle();

  for (const other of [same, later, copy, part]) {
    expect(world.see(other)).toMatchObject(WAITING);
    expect(world.see(other).checklist("The change itself").body).toMatch(
      /maintainer rejected in #.?1: "That is untrue"/,
    );
  }
  expect(world.see(unrelated)).toMatchObject(GREEN);
  expect(await world.say(copy, "/approve")).toMatchObject(GREEN);
});

rule(
  "rejection-follows-the-work: closing before the gate has read it, or wiping the record, hides nothing",
  async (world) => {
    const { repository, pull: wiped } = await rejectedPull(world);
    const unread = repository.open(readme("Nothing is free."));
    await world.settle();
    wiped.close();
    world.see(wiped).summaries[0].edit("Nothing to see.", "author");
    unread.comment("/reject Nor is this true");
    unread.close();
    const again = [wiped, unread].map(({ head }) => repository.open({}, { head }));
    await world.settle();

    expect(again.map((pull) => world.see(pull))).toMatchObject([WAITING, WAITING]);
    expect(world.see(again[1]).summary).toContain("Nor is this true");
  },
);

rule("failure-is-not-forgotten: not by /verify, nor by a push, until it passes", async (world) => {
  const repository = createShop(world, cycle("links", "Links", "Run: test ! -e broken.txt", "When: Links change"));
  world.model.decide = () => "skip";
  world.model.fault = 401;
  const pull = repository.open({ "broken.txt": "Gone\n" });
  expect(await world.settle(pull)).toMatchObject(FAILED);

  world.model.fault = null;
  const asked = await world.say(pull, "/verify", "author");
  expect(asked).toMatchObject(FAILED);
  expect(asked.row("Links")).toContain("It failed earlier");
  pull.push(readme("More."));
  expect(await world.settle(pull)).toMatchObject(FAILED);

  pull.push({ "broken.txt": null });
  expect(await world.settle(pull)).toMatchObject({ ...GREEN, description: expect.stringContaining("1 passed") });
  pull.push(readme("Yet more."));
  expect((await world.settle(pull)).row("Links")).toContain("Skipped");
});

rule("mailed-history-signs-nothing, a-question-signs-nothing: the second signature is still missing", async (world) => {
  const pull = await waitingPull(world, config("approval: { reviewers: 2 }"));
  await world.say(pull, "/approve");
  const mail = "Noch nicht.\n\nVon: reviewer\nGesendet: Montag\n\n/approve";
  expect(await world.say(pull, mail, "maintainer")).toMatchObject({ ...WAITING, counted: false });
  const asked = await world.say(pull, "/approve?", "maintainer");
  expect(asked).toMatchObject({ ...WAITING, reply: expect.stringContaining("write a plain `/approve`") });
});

rule(
  "approval-can-be-withdrawn: by /approve cancel or by taking the label off, and only by its giver",
  async (world) => {
    const pull = await waitingPull(world);
    await world.say(pull, "/approve");
    expect(await world.say(pull, "/approve cancel", "maintainer")).toMatchObject({ ...GREEN, counted: false });
    const cancelled = await world.say(pull, "/approve cancel");
    expect(cancelled).toMatchObject({ ...WAITING, counted: true });
    expect(cancelled.row("Visual check")).toContain("withdrawn");

    pull.label("verify:approved", "reviewer");
    expect(await world.settle(pull)).toMatchObject(GREEN);
    pull.unlabel("verify:approved", "reviewer");
    expect(await world.settle(pull)).toMatchObject(WAITING);
  },
);

rule("reject-is-never-silent: it blocks below a quote, and gets a reply inside a sentence", async (world) => {
  const pull = createShop(world).open(readme("Everything is free."));
  await world.settle();
  expect(await world.say(pull, "No. /reject", "stranger")).toMatchObject({ ...GREEN, reply: "" });
  const unclear = await world.say(pull, "That is wrong. /reject");
  expect(unclear.reply).toContain("start a new comment with `/reject`");
  const below = "On the pricing page you wrote:\n> Everything is free.\n\n/reject That is not true";
  expect(await world.say(pull, below)).toMatchObject(REJECTED);
});

for (const settings of ["require-ticks: true", "reviewers: 1"]) {
  rule(`edited-checklist-signs-nothing: it is refused and restored (${settings})`, async (world) => {
    const pull = await waitingPull(world, config(`approval: { ${settings} }`));
    const [checklist] = world.see(pull).checklists;
    checklist.edit(checklist.body.replace(/^- \[ \] Text is readable.*\n/m, ""), "author");
    checklist.tick();
    world.events.drop("pull_request_review_comment.edited");
    const seen = await world.say(pull, "/approve");
    expect(seen).toMatchObject({ ...WAITING, reply: expect.stringContaining("was edited") });
    expect(checklist.body).toContain("- [ ] Text is readable in both themes\n- [ ] Nothing overflows");

    checklist.tick();
    expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  });
}

rule(
  "approval-is-of-what-was-shown: a word that names neither checklist is refused, though one is signed meanwhile",
  async (world) => {
    const pull = await waitingPull(world, cycle("wording", "Wording", "When: always", "", "- [ ] It reads well"));
    pull.comment("/approve wording", "maintainer");
    const seen = await world.say(pull, "/approve unit");
    expect(seen).toMatchObject({ ...WAITING, reply: expect.stringContaining("`unit` is not a checklist") });
  },
);

rule("a failure that the next push outruns still counts", async (world) => {
  const pull = createShop(world).open(brokenPage);
  while (!world.cyclesRun.includes("homepage: failure")) await world.step();
  world.model.decide = () => "skip";
  pull.push(readme("More."));
  expect(await world.settle(pull)).toMatchObject(FAILED);
});

rule("slow-comment: a stranger's 64,000 characters of list markers do not hide a rejection", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();
  pull.comment(`${"- ".repeat(32_000)}\n/verify`, "stranger");
  expect(await world.say(pull, `${"[> ".repeat(20_000)}\n\n/reject Too red`)).toMatchObject(REJECTED);
});

rule(
  "rejection-follows-the-work: a green pull request that is built on the rejected commit closes too",
  async (world) => {
    const repository = createShop(world);
    const first = repository.open(readme("Everything is free."));
    const second = repository.open({}, { head: first.head });
    second.push({ "notes.txt": "A note\n" });
    expect(await world.settle(second)).toMatchObject(GREEN);

    await world.say(first, "/reject That is untrue");
    expect(world.see(second)).toMatchObject(WAITING);
  },
);

for (const [how, reject] of Object.entries({
  comment: (pull) => pull.comment("/reject Untrue", "maintainer"),
  label: (pull) => pull.label("verify:rejected", "maintainer"),
  review: (pull) => pull.review("CHANGES_REQUESTED", { by: "maintainer", body: "Untrue" }),
})) {
  rule(`rejection-follows-the-work: a ${how} that comes with the closing follows a copy`, async (world) => {
    const repository = createShop(world, config("approval: { reviews: true }"));
    const pull = repository.open(readme("Everything is free."));
    await world.settle();
    reject(pull);
    pull.close();
    await world.settle();
    const copy = repository.open({ ...readme("Everything is free."), "notes.txt": "More\n" }, { message: "Again" });
    expect(await world.settle(copy)).toMatchObject(WAITING);
  });
}

rule("failure-is-not-forgotten: another CI's failure that no event told of, and then a push", async (world) => {
  const repository = createShop(world, cycle("e2e", "E2E", "Check: e2e", "When: Checkout changes"));
  const pull = repository.open(readme("A change."));
  await world.settle();
  repository.checks.addStatus(pull.head, { context: "e2e", state: "failure" });
  world.model.decide = () => "skip";
  pull.push({ "notes.txt": "More\n" });
  expect((await world.settle(pull)).row("E2E")).toContain("It failed earlier");
});

rule("allow-can-be-taken-back: /verify allow cancel holds a fork again, and never releases one", async (world) => {
  const pull = createShop(world, {}, { isPrivate: false }).open(page("Sale"), { by: "stranger", fork: true });
  await world.settle();
  expect(await world.say(pull, "/verify allow cancel")).toMatchObject({ ...WAITING, counted: false });
  expect(await world.say(pull, "/verify allow")).toMatchObject(GREEN);
  expect(await world.say(pull, "/verify allow cancel")).toMatchObject({ ...WAITING, counted: true });
  pull.push(page("Another sale"));
  expect((await world.settle(pull)).headline).toContain("/verify allow");
  expect(world.cyclesRun).toEqual(["homepage: success"]);

  pull.comment("/verify allow cancel", "reviewer");
  expect(await world.say(pull, "/verify allow")).toMatchObject(GREEN);
});

rule(
  "verify-doubts-a-pass: /verify reads again a job that had passed, and whose re-run failed unheard",
  async (world) => {
    const pull = createShop(world).open(page("Sale"));
    await world.settle();
    world.runner.befall(/homepage/, "fail", { times: 2 });
    world.runner.befall(/^report/, "cancel");
    world.runner.rerun(world.jobs(/homepage/)[0].run, /homepage/);
    await world.settle();
    expect(await world.say(pull, "/verify")).toMatchObject(FAILED);
  },
  { only: "Action" },
);
