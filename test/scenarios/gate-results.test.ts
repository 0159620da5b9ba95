// What counts as a command's result, and how a person sets one aside.
import { expect } from "vitest";
import { rule, scenario } from "../world/scenario.ts";
import { brokenPage, createShop, cycle, page, readme, style } from "../world/shop.ts";
import { FAILED, GREEN, REJECTED, RUNNING, WAITING } from "../world/view.ts";

rule("existing-check: missing, skipped, failing, then passing, it is green only at the end", async (world) => {
  const repository = createShop(world, cycle("e2e", "End to end", "Check: e2e", "When: always"));
  const pull = repository.open(readme("A change."));
  const missing = await world.settle(pull);
  expect(missing).toMatchObject(RUNNING);
  expect(missing.headline).toMatch(/`e2e`, which has not reported/);

  const report = async (conclusion) => {
    repository.checks.addRun({ name: "e2e", head_sha: pull.head, conclusion });
    await world.sweep();
    return world.settle(pull);
  };
  expect(await report("skipped")).toMatchObject({ ...FAILED, description: expect.stringContaining("skipped") });
  expect(await report("failure")).toMatchObject({ ...FAILED, description: expect.stringContaining("failed") });
  expect(world.everGreen(pull)).toBe(false);
  expect(await report("success")).toMatchObject(GREEN);

  pull.push(readme("The check was of another commit."));
  expect(await world.settle(pull)).toMatchObject(RUNNING);
  repository.checks.addStatus(pull.head, { context: "e2e", state: "success" });
  expect(await world.say(pull, "/verify", "author")).toMatchObject(GREEN);
  expect(world.cyclesRun).toEqual([]);
});

scenario(
  "plan-dies: it is never left running or green, and either re-run button counts",
  async (world) => {
    const repository = createShop(world);
    const moments = [
      { on: "repos/create-commit-status", button: "all" },
      // The record then says that the cycle is running, and no job will ever start for it.
      { on: "issues/create-comment", button: "failed" },
      { on: "issues/create-comment", button: "all" },
    ];
    for (const [n, { on, button }] of moments.entries()) {
      const pull = repository.open(page(`Sale ${n}`));
      world.github.faults.add({ on, after: true, meanwhile: () => world.runner.machine.kill() });
      const dead = await world.settle(pull);
      expect(dead, on).toMatchObject(FAILED);
      expect(dead.headline).toContain("/verify");
      expect(world.everGreen(pull)).toBe(false);

      world.runner.rerun(world.jobs("plan").at(-1).run, button);
      expect(await world.settle(pull), `${on}, ${button}`).toMatchObject(GREEN);
    }
    expect(world.cyclesRun).toEqual(moments.map(() => "homepage: success"));
  },
  // The App has no `plan` job. Its own death midway is a failed write to it.
  { only: "Action" },
);

rule("late-result: a job of the commit before settles nothing for the new head", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  const old = world.runner.befall(/homepage/, "delay");
  await world.settle();
  const current = world.runner.befall(/homepage/, "delay");
  world.github.faults.add({ on: "actions/cancel-workflow-run", answer: 403 });
  pull.push(brokenPage);
  await world.settle();

  old.release();
  expect(await world.settle(pull)).toMatchObject(RUNNING);
  current.release();
  expect(await world.settle(pull)).toMatchObject(FAILED);
  expect(world.cyclesRun).toEqual(["homepage: success", "homepage: failure"]);
  expect(world.everGreen(pull)).toBe(false);
});

rule("cancelled-is-not-passed: nor is a job that is skipped, lost or timed out", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  const fates = { cancel: "was cancelled", skip: "never ran", lose: "never ran", "time-out": "timed out" };
  for (const [fate, words] of Object.entries(fates)) {
    world.runner.befall(/homepage/, fate);
    const seen = await world.settle(pull);
    expect(seen, fate).toMatchObject(FAILED);
    expect(seen.headline).toMatch(new RegExp(`Homepage renders ${words}\n.*\`/verify\``));
    pull.comment("/verify", "author");
  }
  expect(world.everGreen(pull)).toBe(false);
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

rule("a command past its Timeout: fails as timed out, with its output so far", async (world) => {
  const slow = cycle("slow", "Slow", "Run: echo Starting; sleep 600", "Timeout: 1s", "When: always");
  const seen = await world.settle(world.createRepository(slow).open(readme("A change.")));

  expect(seen).toMatchObject({ ...FAILED, description: expect.stringContaining("Slow timed out") });
  expect(seen.summary).toContain("Starting");
});

rule("a run that is cancelled as a whole fails, and Re-run all jobs means /verify", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  world.runner.befall(/homepage/, "delay");
  await world.settle();
  const [{ run }] = world.jobs(/homepage/);
  world.runner.cancel(run);
  expect(await world.settle(pull)).toMatchObject({ ...FAILED, description: expect.stringContaining("cancelled") });

  world.runner.rerun(run, "all");
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

rule("a job's latest conclusion counts, after either of GitHub's buttons for it", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  world.runner.befall(/homepage/, "fail");
  expect(await world.settle(pull)).toMatchObject(FAILED);
  const [{ run }] = world.jobs(/homepage/);

  world.runner.rerun(run, "failed");
  expect(await world.settle(pull)).toMatchObject(GREEN);
  world.runner.befall(/homepage/, "fail");
  world.runner.rerun(run, /homepage/);
  expect(await world.settle(pull)).toMatchObject(FAILED);
});

rule("weakened-script: a changed script, make target or pnpm script needs a person", async (world) => {
  const manifest = (test, version) => ({ "package.json": JSON.stringify({ version, scripts: { test } }) });
  const repository = world.createRepository({
    "check.sh": "#!/bin/sh\nexit 1\n",
    Makefile: "check:\n\texit 1\n",
    ...manifest("exit 1", "1.0.0"),
    ...cycle("script", "Script", "Run: ./check.sh", "Paths: src/**"),
    ...cycle("make", "Make", "Run: make check", "Paths: src/**"),
    ...cycle("pnpm", "Pnpm", "Run: pnpm test", "Paths: src/**"),
  });
  const weakenings = [
    [{ "check.sh": "#!/bin/sh\nexit 0\n" }, "check.sh"],
    [{ Makefile: "check:\n\texit 0\n" }, "Makefile"],
    [manifest("exit 0", "1.0.0"), 'package.json script "test"'],
  ];
  for (const [change, name] of weakenings) {
    const seen = await world.settle(repository.open(change));
    expect(seen, name).toMatchObject(WAITING);
    expect(seen.checklist("judges it").body).toContain(name);
  }
  expect(await world.settle(repository.open(manifest("exit 1", "1.0.1")))).toMatchObject(GREEN);
});

rule("/verify waive: a maintainer passes over one failure, for this change, on the record", async (world) => {
  const pull = createShop(world).open({ ...brokenPage, ...style("red") });
  world.runner.befall(/homepage/, "fail", { times: 3 });
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(FAILED);

  pull.comment("/verify waive homepage It is flaky", "reviewer");
  pull.comment("/verify waive homepage", "maintainer");
  pull.comment("/verify waive homepag It is flaky", "maintainer");
  world.events.drop();
  const refused = await world.say(pull, "/verify waive visual-check No time", "maintainer");
  expect(refused).toMatchObject(FAILED);
  expect(refused.reply).toMatch(/Only a maintainer.*Give the reason.*Did you mean `homepage`.*has not failed/s);

  const waived = await world.say(pull, "/verify waive homepage It is flaky", "maintainer");
  expect(waived).toMatchObject({ ...GREEN, description: expect.stringContaining("waived by maintainer: It is flaky") });

  pull.repository.commit(readme("The target moves on."));
  pull.rebase();
  expect(await world.settle(pull)).toMatchObject(GREEN);

  expect(await world.say(pull, "/reject On second thoughts")).toMatchObject(REJECTED);
  expect(await world.say(pull, "/approve")).toMatchObject(FAILED);
  expect(await world.say(pull, "/verify waive homepage Still flaky", "admin")).toMatchObject(GREEN);
  pull.push({ "site/index.html": "<p>Another change</p>\n" });
  expect(await world.settle(pull)).toMatchObject(FAILED);
});

rule("/verify override: an admin makes this change green over anything, and no other", async (world) => {
  const pull = createShop(world).open({ ...brokenPage, ...style("red") }, { by: "admin" });
  world.runner.befall(/homepage/, "fail", { times: 2 });
  await world.settle();
  pull.comment("/reject Too red");
  pull.comment("/verify override Ship it", "maintainer");
  world.events.drop();
  const refused = await world.say(pull, "/verify override", "admin");
  expect(refused).toMatchObject(REJECTED);
  expect(refused.reply).toMatch(/Only an admin.*Give the reason/s);

  const overridden = await world.say(pull, "/verify override The site is down", "admin");
  expect(overridden).toMatchObject({ ...GREEN, description: "Overridden by admin: The site is down" });
  pull.push(style("blue"));
  expect(await world.settle(pull)).toMatchObject(FAILED);
});

rule("/verify ID forces a cycle that was skipped, and it stays selected after a push", async (world) => {
  const pull = createShop(world, {}, { isPrivate: false }).open(readme("A change."));
  await world.settle();
  pull.comment("/verify all", "stranger");
  const refused = await world.say(pull, "/verify visual-chek", "author");
  expect(refused).toMatchObject(GREEN);
  expect(refused.reply).toMatch(/@stranger .*write permission.*Did you mean `visual-check`/s);

  const forced = await world.say(pull, "/verify visual-check", "author");
  expect(forced).toMatchObject({ ...WAITING, counted: true });
  expect(forced.row("Visual check")).toContain("Asked for by author");
  pull.push(readme("Another change."));
  expect(await world.settle(pull)).toMatchObject(WAITING);

  await world.say(pull, "/verify all");
  expect(world.cyclesRun).toEqual(["homepage: success"]);
});

rule("fallback-is-asked-again: after an outage, /verify asks the model and nothing else does", async (world) => {
  const repository = world.createRepository(cycle("wording", "Wording", "When: Text changes", "- [ ] It reads well"));
  Object.assign(world.model, { fault: 401, decide: () => "skip" });
  const pull = repository.open({ "a.txt": "A change.\n" });
  expect(await world.settle(pull)).toMatchObject(WAITING);

  world.model.fault = null;
  expect(await world.say(pull, "/approve", "author")).toMatchObject(WAITING);
  expect(world.model.requests).toHaveLength(1);

  const seen = await world.say(pull, "/verify", "author");
  expect(seen).toMatchObject(GREEN);
  expect(seen.summary).not.toMatch(/401|Warnings/);
  expect(seen.checklists[0].body).toContain("not needed");
  expect(world.model.requests).toHaveLength(2);
});

rule("a cycle with a command and a checklist needs both", async (world) => {
  const both = cycle("both", "Both", "Run: test -f ready", "When: always", "", "- [ ] Look at it");
  const pull = world.createRepository(both).open({ "a.txt": "A change.\n" });
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(FAILED);

  pull.push({ ready: "yes\n" });
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});
