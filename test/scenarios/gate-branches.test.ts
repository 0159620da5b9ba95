// Where the rules come from, and what happens when they, the target or the commit's company change.
import { expect } from "vitest";
import { rule, scenario } from "../world/scenario.ts";
import { brokenPage, CONFIG, CYCLES, config, createShop, cycle, page, readme, style } from "../world/shop.ts";
import { checkOn, FAILED, GREEN, REJECTED, RUNNING, WAITING } from "../world/view.ts";

const wording = cycle("wording", "Wording", "Paths: README.md", "", "- [ ] It reads well");
const lax = { [`${CYCLES}/visual-check.md`]: null };

rule("rules-change-later: a green pull request is judged afresh when its target gains a cycle", async (world) => {
  const repository = createShop(world);
  const pull = repository.open(readme("A change."));
  expect(await world.settle(pull)).toMatchObject(GREEN);

  repository.commit(wording);
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  repository.commit(cycle("wording", "Wording", "Paths: README.md", "", "- [ ] It reads well", "- [ ] It is true"));
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(world.model.requests).toHaveLength(1);
});

rule("a result is bound to its cycle's text", async (world) => {
  const repository = world.createRepository(cycle("lint", "Lint", "Run: true", "When: always"));
  const pull = repository.open(readme("A change."));
  expect(await world.settle(pull)).toMatchObject(GREEN);

  repository.commit(cycle("lint", "Lint", "Run: false", "When: always"));
  expect(await world.settle(pull)).toMatchObject(FAILED);
});

rule("shared-head: of two pull requests on one commit, the rejected one decides the check", async (world) => {
  const repository = createShop(world);
  const rejected = repository.open(readme("A change."));
  await world.settle();
  await world.say(rejected, "/reject This is untrue");

  const twin = repository.open({}, { head: rejected.head });
  const seen = await world.settle(twin);
  expect(seen).toMatchObject({ check: "failure", description: expect.stringMatching(/#1.*This is untrue/) });
  expect(seen.summary).toContain("also the head of #1");
  expect((await world.say(twin, "/verify", "author")).check).toBe("failure");

  rejected.push(readme("A true change."));
  expect(await world.settle(twin)).toMatchObject(WAITING);
  expect(await world.say(twin, "/approve")).toMatchObject(GREEN);
  expect(world.see(rejected)).toMatchObject(WAITING);
});

rule("a shared head is green once each is, or the one that held it back is closed or retargeted", async (world) => {
  const repository = createShop(world);
  repository.push("other", repository.tip(), "admin");
  const pull = repository.open(style("red"));
  const twin = repository.open({}, { head: pull.head });
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject({ check: "pending", column: "done" });

  twin.close();
  expect(await world.settle(pull)).toMatchObject(GREEN);
  twin.reopen();
  expect((await world.settle(pull)).check).toBe("pending");
  twin.retarget("other");
  expect(await world.settle(pull)).toMatchObject(GREEN);
  twin.retarget("main");
  expect((await world.settle(pull)).check).toBe("pending");
  expect(await world.say(twin, "/approve")).toMatchObject(GREEN);
});

rule("a rejected fork's commit is not green as a second pull request", async (world) => {
  const repository = createShop(world, config("forks: run"), { isPrivate: false });
  const rejected = repository.open(readme("A change."), { by: "stranger", fork: true });
  await world.settle();
  await world.say(rejected, "/reject This is untrue");

  const twin = repository.open({}, { by: "stranger", fork: true, head: rejected.head });
  expect((await world.settle(twin)).check).toBe("failure");
  expect(world.see(rejected)).toMatchObject(REJECTED);
});

rule("retargeted: a green against a lax branch is not carried to a strict one", async (world) => {
  const repository = createShop(world);
  repository.commit(lax, { branch: "lax" });
  const head = repository.createCommit(repository.tip(), style("red"), { by: "author" });
  const pull = repository.open({}, { base: "lax", head });
  expect((await world.settle(pull)).check).toBe("missing");
  expect(checkOn(repository, head, "verify-cycles (lax)").state).toBe("success");

  pull.retarget("main");
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(world.everGreen(pull)).toBe(false);
});

rule("branches: those listed share the check's name, and a retarget drops an approval", async (world) => {
  const repository = createShop(world, config("branches: [main, release/*]"));
  for (const branch of ["release/1", "main-2"]) repository.push(branch, repository.tip(), "admin");
  const pull = repository.open(style("red"), { base: "release/1" });
  const unlisted = repository.open(style("blue"), { base: "main-2" });
  await world.settle();
  expect(world.see(unlisted).check).toBe("missing");
  expect(checkOn(repository, unlisted.head, "verify-cycles (main-2)").state).toBe("pending");
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  pull.retarget("main");
  expect(await world.settle(pull)).toMatchObject(WAITING);
});

rule("a stack takes its rules and its check's name from its base, and shows its own change", async (world) => {
  const repository = createShop(world, wording);
  repository.commit({ ...lax, ...readme("The lower part.") }, { branch: "lower", by: "author" });
  const seen = await world.settle(repository.open(style("red"), { base: "lower", stackBase: "main" }));

  expect(seen).toMatchObject(WAITING);
  expect(seen.checklists).toEqual([seen.checklist("Visual check")]);
});

rule("a draft is Doing and calls nobody; when it is ready it is judged, and ticks outlast it", async (world) => {
  const pull = createShop(world).open(style("red"), { draft: true });
  const draft = await world.settle(pull);
  expect(draft).toMatchObject({ ...RUNNING, checklists: [] });
  expect(draft.headline).toMatch(/draft\n.*ready for review/);
  expect((await world.say(pull, "/approve")).reply).toContain("draft");

  pull.setDraft(false);
  const ready = await world.settle(pull);
  expect(ready).toMatchObject(WAITING);
  ready.checklists[0].tick();
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  pull.setDraft(true);
  expect(await world.settle(pull)).toMatchObject(RUNNING);
  pull.setDraft(false);
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(ready.checklists[0].body).toContain("- [x] Text is readable");
});

rule("broken-config: on the target or in the change it fails with file and line; a repair merges", async (world) => {
  const repository = createShop(world);
  const broken = config("forks: hold", "check: sometimes");
  const [breaking, bystander] = [repository.open(broken), repository.open(readme("A change."))];
  await world.settle();
  expect(world.see(breaking)).toMatchObject({
    check: "failure",
    description: expect.stringContaining(`${CONFIG}:2`),
  });
  expect(world.see(bystander)).toMatchObject(GREEN);
  expect((await world.say(breaking, "/approve")).check).toBe("failure");

  breaking.merge();
  const stuck = await world.settle(bystander);
  expect(stuck.check).toBe("failure");
  expect(stuck.headline).toMatch(/verify-cycles\.yml:2.*required.*\n.*repair/);

  const urgent = repository.open(readme("An urgent change."));
  await world.settle();
  expect(await world.say(urgent, "/verify override It cannot wait", "admin")).toMatchObject(GREEN);

  const repair = repository.open(config("check: optional"));
  expect(await world.settle(repair)).toMatchObject(WAITING);
  expect(await world.say(repair, "/approve")).toMatchObject(GREEN);
  repair.merge();
  expect(await world.settle(bystander)).toMatchObject(GREEN);
});

rule("broken-config: a repair is held to the cycles and the stricter settings that can be read", async (world) => {
  const [notes, two] = [`${CYCLES}/notes.md`, "approval: { reviewers: 2 }"];
  const repository = createShop(world, { [notes]: "\0\u0001\0\u0002", ...config(two, "protekt: [test]") });
  const repair = { [notes]: null, ...config(two) };
  const [failing, sound] = [repository.open({ ...repair, ...brokenPage }), repository.open(repair)];
  expect(await world.settle(failing)).toMatchObject(FAILED);
  expect(world.see(sound).summary).toMatch(/was not run.*notes\.md/);
  expect(await world.say(sound, "/approve", "maintainer")).toMatchObject(WAITING);
  expect(await world.say(sound, "/approve", "admin")).toMatchObject(GREEN);
});

rule("a change that adds a malformed cycle gets a warning, and needs a person", async (world) => {
  const seen = await world.settle(createShop(world).open(cycle("unfinished", "Unfinished", "Run: true")));

  expect(seen).toMatchObject(WAITING);
  expect(seen.summary).toMatch(/Warnings.*unfinished\.md.*When:/s);
});

rule("merge-queue: the group runs commands and honours a waiver, then fails on a rejection", async (world) => {
  const repository = createShop(world, cycle("flaky", "Flaky", "Run: false", "Paths: README.md"));
  const [waived, plain] = [repository.open(readme("A change.")), repository.open(page("Sale"))];
  await world.settle();
  expect(await world.say(waived, "/verify waive flaky It is flaky", "maintainer")).toMatchObject(GREEN);

  const groups = [waived.enqueue(), plain.enqueue()];
  const checks = () => groups.map(({ head }) => checkOn(repository, head));
  await world.settle();
  expect(checks()).toMatchObject([{ state: "success" }, { state: "success" }]);
  expect(checks()[1].description).toContain("flaky");
  expect(world.cyclesRun.slice(2)).toEqual(["homepage: success"]);

  await world.say(waived, "/reject On second thoughts");
  expect(checks()).toMatchObject([{ state: "failure" }, { state: "failure" }]);
  expect(world.see(plain)).toMatchObject(GREEN);
});

rule("a merge group's commands that pass after a rejection do not make it green", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  await world.settle();
  const job = world.runner.befall(/homepage/, "delay");
  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(pull.repository, group.head).state).toBe("pending");

  pull.comment("/reject On second thoughts");
  world.events.drop();
  job.release();
  await world.settle();
  expect(checkOn(pull.repository, group.head).state).toBe("failure");
});

rule("a merge group that fails, or holds what is not green, says so on the pull request", async (world) => {
  const repository = createShop(world, cycle("alone", "Alone", "Run: test ! -e later.txt", "Paths: README.md"));
  const [pull, waiting] = [repository.open(readme("A change.")), repository.open(style("red"))];
  expect(await world.settle(pull)).toMatchObject(GREEN);

  repository.commit({ "later.txt": "It passes alone, and fails with this.\n" });
  const group = pull.enqueue();
  const seen = await world.settle(pull);
  expect(checkOn(repository, group.head).state).toBe("failure");
  expect(seen.replies).toEqual([expect.stringMatching(/merge queue.*alone failed/)]);

  pull.dequeue();
  const unapproved = waiting.enqueue();
  await world.settle();
  expect(checkOn(repository, unapproved.head)).toMatchObject({
    state: "failure",
    description: expect.stringContaining("#2 is not green"),
  });
});

scenario("fork-is-held: nothing runs before /verify allow, and never with a key or a write token", async (world) => {
  const repository = createShop(world, {}, { isPrivate: false });
  const pull = repository.open(page("Sale"), { by: "stranger", fork: true });
  const held = await world.settle(pull);
  expect(held).toMatchObject(WAITING);
  expect(held.headline).toMatch(/fork.*\n.*\/verify allow/);

  pull.comment("/verify allow", "stranger");
  pull.comment("/verify all", "stranger");
  pull.comment("I will read it tomorrow.", "reviewer").edit("/verify allow", "author");
  world.events.drop();
  expect(await world.say(pull, "/approve")).toMatchObject({ ...WAITING, counted: false });
  await world.sweep();
  await world.settle();
  expect([world.cyclesRun, world.model.requests]).toEqual([[], []]);

  await world.say(pull, "/verify allow");
  expect(world.cyclesRun).toEqual(["homepage: success"]);
  pull.push(brokenPage);
  expect(await world.settle(pull)).toMatchObject(FAILED);
  for (const job of world.jobs(/^cycle /)) {
    expect(job.permissions).toEqual({ contents: "read" });
    expect(JSON.stringify(job.action.env)).not.toContain(world.modelEnv.OPENAI_API_KEY);
  }
});

rule("forks: a writer's fork is not held, nor a stranger's under `run`, but neither signs it", async (world) => {
  const own = createShop(world, {}, { isPrivate: false }).open(readme("A change."), { by: "author", fork: true });
  const open = createShop(world, config("forks: run"), { name: "acme/open", isPrivate: false });
  const pull = open.open(style("red"), { by: "stranger", fork: true });
  await world.settle();
  expect(world.see(own)).toMatchObject(GREEN);

  const [checklist] = world.see(pull).checklists;
  expect(await world.say(pull, "/approve", "stranger")).toMatchObject(WAITING);
  checklist.reply("/approve", "reviewer");
  expect(await world.settle(pull)).toMatchObject(GREEN);
});
