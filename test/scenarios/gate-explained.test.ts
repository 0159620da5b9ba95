// Ways in which a check could be stuck, or closed without saying why.
import { expect } from "vitest";
import { cliIn } from "../gate/local.ts";
import { rule } from "../world/scenario.ts";
import { brokenPage, CYCLES, config, createShop, cycle, readme, shop, style, waitingPull } from "../world/shop.ts";
import { FAILED, GREEN, REJECTED, RUNNING, WAITING } from "../world/view.ts";

rule("only-approver-is-barred: the check says that they pushed or left, and the way out works", async (world) => {
  const pay = (id, who) => cycle(id, "Payments", `Paths: ${id}.txt`, `Approvers: ${who}`, "", "- [ ] Sums add up");
  const repository = createShop(world, { ...pay("a", "reviewer"), ...pay("b", "departed") });
  const [pushed, left] = ["a.txt", "b.txt"].map((path) => repository.open({ [path]: "1\n" }));
  pushed.push({ "a.txt": "2\n" }, { by: "reviewer" });
  await world.settle();

  expect(world.see(pushed).description).toContain("reviewer wrote or pushed part of this change");
  expect(world.see(left)).toMatchObject({ ...WAITING, replies: [] });
  expect(world.see(left).headline).toMatch(/departed has no write permission\n.*\/verify override REASON/);
  expect((await world.say(pushed, "/reject No")).headline).toContain("; or a maintainer can `/approve`");
  expect(await world.say(left, "/verify override They have left", "admin")).toMatchObject(GREEN);
});

rule("who-pushed-is-exact: whoever has work in the change is barred, and nobody else", async (world) => {
  const repository = createShop(world);
  repository.push("empty", repository.tip(), "reviewer");
  const head = repository.commit(style("red"), { branch: "empty", by: "author" });
  const created = repository.open({}, { branch: "empty", head });

  const undone = repository.open(style("blue"));
  undone.push({ "notes.txt": "A note\n" }, { by: "reviewer" });
  undone.push({ "notes.txt": null });

  const theirs = repository.createCommit(repository.tip(), style("green"), { by: "reviewer" });
  const borrowed = repository.open({}, { head: theirs });
  borrowed.push(readme("Greener."));
  await world.settle();

  expect(await world.say(created, "/approve")).toMatchObject(GREEN);
  expect(await world.say(undone, "/approve")).toMatchObject(GREEN);
  expect(await world.say(borrowed, "/approve")).toMatchObject({ ...WAITING, reply: expect.stringContaining("wrote") });
});

rule(
  "check-that-cannot-come: a misspelt name and the gate's own get a warning that names the others",
  async (world) => {
    const files = {
      ...cycle("a", "A", "Check: e2e-test", "When: always"),
      ...cycle("b", "B", "Check: verify-cycles", "When: always"),
    };
    const repository = createShop(world, files);
    const pull = repository.open(readme("A change."));
    for (const name of ["e2e-tests", "build"])
      repository.checks.addRun({ name, head_sha: pull.head, conclusion: "success" });
    const seen = await world.settle(pull);

    expect(seen).toMatchObject(RUNNING);
    expect(seen.summary).toContain(
      "`e2e-test` is not on this commit. The checks there are `build` and `e2e-tests`. Did you mean `e2e-tests`?",
    );
    expect(seen.summary).toContain("`verify-cycles` is this gate itself");
  },
);

rule("every-drop-says-why: a waiver and an override that a push drops", async (world) => {
  const pull = createShop(world).open(brokenPage);
  await world.settle();
  await world.say(pull, "/verify waive homepage It is flaky", "maintainer");
  await world.say(pull, "/verify override The shop is down", "admin");
  pull.push(readme("More."));
  const seen = await world.settle(pull);

  expect(seen).toMatchObject(FAILED);
  expect(seen.summary).toContain("The waiver of `homepage` by maintainer was dropped: the change is different now.");
  expect(seen.summary).toContain("The override by admin was dropped: the change is different now.");
});

rule("every-drop-says-why: a review of a draft, and the approval of a cycle that is renamed", async (world) => {
  const repository = createShop(world, config("approval: { reviews: true }"));
  const pull = repository.open(style("red"), { draft: true });
  await world.settle();
  pull.review("APPROVED");
  await world.settle();
  pull.setDraft(false);
  expect((await world.settle(pull)).summary).toContain(
    "The review by reviewer did not count when it was given. It was a draft",
  );

  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  const file = `${CYCLES}/visual-check.md`;
  repository.commit({ [file]: null, [`${CYCLES}/looks.md`]: shop[file] });
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.summary).toContain(
    "The approval of `visual-check` by reviewer was dropped: that cycle was renamed or removed.",
  );
  expect(seen.summary).not.toContain("did not count");
});

rule("edited-rejection-names-its-editor: it blocks, and is not shown as the maintainer's word", async (world) => {
  const pull = await waitingPull(world);
  pull.comment("Looks fine so far.", "maintainer").edit("/reject This is rubbish", "author");
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(REJECTED);
  expect(seen.headline).toContain("Rejected by author (who edited a comment of maintainer)");
  expect(seen.summary).not.toContain("Rejected by maintainer");
});

rule("note-with-a-number: a number or a word is a note, and what looks like a commit still binds", async (world) => {
  const pull = await waitingPull(world);
  expect(await world.say(pull, "/approve as of 4f2a9c1")).toMatchObject({ ...WAITING, counted: false });
  const seen = await world.say(pull, "/approve matches ticket 1234567, and the defaced logo is #ff00aa11");
  expect(seen).toMatchObject(GREEN);
  expect(seen.checklist("Visual check").body).toContain("matches ticket 1234567");
});

rule("many-protected-files: the last box counts the rest in a sentence", async (world) => {
  const files = Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`test/${n}.js`, `${n}\n`]));
  const pull = createShop(world, config("protect: [test]")).open(files);
  const { body } = (await world.settle(pull)).checklist("The change itself");
  expect(body).toContain("- [ ] It changes 5 more of the files that judge it.");
  expect(body).not.toContain("`5 more`");
});

rule("board-agrees-with-explain: an approval that a rejection follows counts in neither", async (world) => {
  const pull = await waitingPull(world);
  await world.say(pull, "/approve");
  await world.say(pull, "/reject Too red", "maintainer");
  const cli = cliIn(pull.repository);
  expect((await cli(["explain", "1", "--json"])).json().decisions).toMatchObject([{ counts: false }, { counts: true }]);
  const [card] = (await cli(["board", "--json"])).json().columns.todo;
  expect(card.decisions).toMatchObject([{ outdated: true }, { outdated: false }]);
});
