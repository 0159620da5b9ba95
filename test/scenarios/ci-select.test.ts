import { expect } from "vitest";
import { breaks, browser, CI, ciFiles, createCi, docs, source } from "../world/ci.ts";
import { rule, scenario } from "../world/scenario.ts";
import { cycle } from "../world/shop.ts";
import { checkOn, FAILED, GREEN } from "../world/view.ts";

const HEAVY = /^(test|e2e|quality)/;
const ran = (world, name = HEAVY) => world.jobs(name).flatMap((job) => (job.started ? job.name : []));
const ALL = ["test (22)", "test (24)", "e2e", "quality / lint", "quality / types"];
const expectAllRan = (world) => expect(ran(world).sort()).toEqual(ALL.toSorted());

/** A rerun's end starts no workflow, so under the Action it is the schedule that hears it. */
async function afterRerun(world, pull) {
  await world.settle();
  world.schedule();
  return world.settle(pull);
}

scenario("a docs change skips the heavy jobs and is green, and /verify ID starts one", async (world) => {
  const pull = createCi(world).open(docs("We sell hats."));
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(ran(world, /./)).toContain("build");
  expect(ran(world)).toEqual([]);

  pull.comment("/verify test", "reviewer");
  const page = await afterRerun(world, pull);
  expect(ran(world)).toEqual(["test (22)", "test (24)"]);
  expect(page).toMatchObject(GREEN);
  expect(page.row("Unit tests")).toContain("Passed");
});

rule("every leg and every called job must pass, and /verify reruns one that failed, once", async (world) => {
  const pull = createCi(world).open(breaks("test (24)", "types"));
  const page = await world.settle(pull);
  expect(page).toMatchObject(FAILED);
  expect(page.row("Unit tests")).toContain("test (24)");
  expect(page.row("Lint and types")).toContain("quality / types");
  expect(page.row("End-to-end")).toContain("Passed");

  pull.comment("/verify", "author");
  expect(await afterRerun(world, pull)).toMatchObject(FAILED);
  expect(await afterRerun(world, pull)).toMatchObject(FAILED);
  expect(ran(world, /^test \(24/)).toHaveLength(2);
  expect(ran(world, /^e2e/)).toHaveLength(1);
  expect(world.everGreen(pull)).toBe(false);

  pull.push(breaks());
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

rule("a failed build still stops the jobs that need it, and /verify runs both again", async (world) => {
  world.runner.befall(/^build/, "fail");
  const pull = createCi(world).open(browser("Buys a hat"));
  const page = await world.settle(pull);
  expect(page).toMatchObject(FAILED);
  expect(page.row("End-to-end")).toContain("skipped since `build` did not pass");
  expect(ran(world)).toEqual([]);

  pull.comment("/verify", "author");
  expect(await afterRerun(world, pull)).toMatchObject(GREEN);
  expect(ran(world)).toEqual(["e2e"]);
});

rule("a selected job that was skipped is never green, and is started only once", async (world) => {
  const liar = ciFiles()[CI].replace("${{ steps.select.outputs.skipped }}", '[\\"e2e\\"]');
  const pull = createCi(world, { files: { [CI]: liar } }).open(browser("Buys a hat"));
  await afterRerun(world, pull);
  const page = await afterRerun(world, pull);
  expect(page).toMatchObject(FAILED);
  expect(page.headline).toContain("needs `e2e`, which was skipped");
  expect(ran(world, /^cycles/)).toHaveLength(2);
  expect(world.everGreen(pull)).toBe(false);
});

rule("a wish waits for the run's end, and new rules start a job too", async (world) => {
  const repository = createCi(world);
  const slow = world.runner.befall(/^build/, "delay");
  const pull = repository.open(docs("We sell hats."));
  await world.settle();
  pull.comment("/verify test", "author");
  pull.comment("/verify test", "author");
  const waiting = await world.settle(pull);
  expect(waiting.check).toBe("pending");
  expect(waiting.summary).toContain("once the rest of its run has ended");

  slow.release();
  expect(await afterRerun(world, pull)).toMatchObject(GREEN);
  expect(ran(world)).toEqual(["test (22)", "test (24)"]);

  repository.commit(cycle("quality", "Lint and types", "Check: quality", "When: always"));
  expect(await afterRerun(world, pull)).toMatchObject(GREEN);
  expect(ran(world)).toContain("quality / types");
});

rule("/verify counts while an earlier rerun of the job's run is still going", async (world) => {
  const pull = createCi(world).open(breaks("test (22)", "lint"));
  await world.settle();
  const slow = world.runner.befall(/lint$/, "delay");
  await world.say(pull, "/verify");
  expect((await world.say(pull, "/verify test")).row("Unit tests")).toContain("is being started");
  slow.release();
  await afterRerun(world, pull);
  await afterRerun(world, pull);
  expect(ran(world, /^test \(22/)).toHaveLength(3);
});

for (const gate of [true, false]) {
  rule(
    `a job that two cycles name runs if either is selected, ${gate ? "with" : "without"} the gate`,
    async (world) => {
      const files = cycle("pay", "Payments", "Check: e2e", "Paths: pay/**");
      createCi(world, { files, gate }).open({ "pay/card.js": "// Cards\n" });
      await world.settle();
      expect(ran(world)).toEqual(["e2e"]);
    },
    { only: "Action" },
  );
}

rule("a change to a workflow that a job calls, or to an action that it uses, selects its cycle", async (world) => {
  const called = ".github/workflows/quality.yml";
  const text = `${ciFiles()[called]}  more: { if: false, runs-on: ubuntu-latest, steps: [{ uses: ./tools/setup }] }\n`;
  const repository = createCi(world, { files: { [called]: text } });
  for (const path of [called, "tools/setup/action.yml"]) {
    const page = await world.settle(repository.open({ [path]: ciFiles()[called] }));
    expect(page.row("Lint and types")).toContain(`uses ${path}`);
    expect(page.row("Unit tests")).toContain("Skipped");
  }
});

rule("/verify all does not wait for a workflow that its own paths have left out", async (world) => {
  const files = {
    ".github/workflows/image.yml":
      "name: Image\non: { pull_request: { paths: [Dockerfile] } }\njobs: { image: { runs-on: ubuntu-latest, steps: [run: 'true'] } }\n",
    ...cycle("image", "Image", "Check: image", "Paths: Dockerfile"),
  };
  const pull = createCi(world, { files }).open(docs("We sell hats."));
  await world.settle();
  pull.comment("/verify all", "reviewer");
  expect(await afterRerun(world, pull)).toMatchObject(GREEN);
  expectAllRan(world);
});

rule("a run that is too old to start again says what to do", async (world) => {
  const pull = createCi(world).open(docs("We sell hats."));
  await world.settle();
  world.github.advance(31 * 24 * 3_600_000);
  const page = await world.say(pull, "/verify e2e");
  expect(page).toMatchObject(FAILED);
  expect(page.summary).toContain("an empty one will do");
});

for (const fate of ["fail", "time-out"]) {
  rule(`a select step that meets "${fate}" runs everything`, async (world) => {
    world.runner.befall(/^cycles/, fate);
    const pull = createCi(world).open(docs("We sell hats."));
    expect(await world.settle(pull)).toMatchObject(GREEN);
    expectAllRan(world);
  });
}

rule("the step waits for the gate", async (world) => {
  world.selectFirst({ waits: 2 });
  const pull = createCi(world).open(docs("We sell hats."));
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(ran(world)).toEqual([]);
});

rule("a pasted record skips nothing", async (world) => {
  const repository = createCi(world);
  const first = repository.open(docs("We sell hats."));
  const [summary] = (await world.settle(first)).summaries;
  first.close();
  await world.settle();

  world.selectFirst();
  const second = repository.open({}, { head: first.head });
  for (const by of ["author", "agent[bot]"]) second.comment(summary.body, by);
  await world.settle();
  expectAllRan(world);
  const step = world.jobs(/^cycles/).at(-1);
  expect(step.conclusion).toBe("success");
  expect(step.log).toContain("did not come in time");
});

// The App hears the rerun begin, and writes its record afresh before the step reads it.
rule(
  "an edited record skips nothing",
  async (world) => {
    const pull = createCi(world).open(docs("We sell hats."));
    const [own] = (await world.settle(pull)).summaries;
    own.edit(`${own.body} `, "author");
    world.events.drop("issue_comment.edited");
    world.runner.rerun(world.jobs(/^cycles/)[0].run, "all");
    await world.settle();
    expectAllRan(world);
  },
  { only: "Action" },
);

rule("a check that ran and failed counts, though selection skipped its cycle", async (world) => {
  world.selectFirst();
  world.runner.befall(/^e2e/, "fail");
  const pull = createCi(world).open(docs("We sell hats."));
  const page = await world.settle(pull);
  expect(page).toMatchObject(FAILED);
  expect(page.headline).toContain("End-to-end tests failed");
});

rule("a held fork skips nothing", async (world) => {
  const pull = createCi(world, { isPrivate: false }).open(docs("We sell hats."), { by: "stranger", fork: true });
  expect((await world.settle(pull)).headline).toContain("comes from a fork");
  expectAllRan(world);
});

rule(
  "without the gate the step selects by itself, from the target's cycles",
  async (world) => {
    const repository = createCi(world, { gate: false });
    repository.open({ ...browser("Buys a hat"), ...cycle("e2e", "Never", "Check: e2e", "Paths: none/**") });
    await world.settle();
    expect(ran(world)).toEqual(["e2e"]);
  },
  { only: "Action" },
);

rule("a merge group runs every job, and one whose check fails does not merge", async (world) => {
  const repository = createCi(world);
  const pull = repository.open(source("Hats"));
  expect(await world.settle(pull)).toMatchObject(GREEN);
  const good = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, good.head)).toMatchObject({ state: "success" });
  pull.dequeue();

  repository.commit(breaks("test (22)"));
  const bad = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, bad.head)).toMatchObject({
    state: "failure",
    description: expect.stringContaining("test (22)"),
  });
});

rule("a check that fails on a merge group counts, though selection skipped its cycle", async (world) => {
  const repository = createCi(world);
  const pull = repository.open(browser("Buys a hat"));
  await world.settle();
  world.runner.befall(/^test \(22/, "fail");
  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, group.head)).toMatchObject({
    state: "failure",
    description: expect.stringContaining("test (22)"),
  });
});

rule("a merge group names the checks that no workflow makes for it", async (world) => {
  const repository = createCi(world, { on: ["pull_request"] });
  const pull = repository.open(browser("Buys a hat"));
  await world.settle();
  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, group.head)).toMatchObject({
    state: "success",
    description: expect.stringContaining("not run for merge_group: e2e"),
  });
});

rule("an advisory cycle runs and is shown, and neither blocks nor delays green", async (world) => {
  const slow = world.runner.befall(/audit/, "delay");
  const pull = world
    .createRepository({
      ...cycle("unit", "Unit tests", "Run: true", "When: always"),
      ...cycle("audit", "Audit", "Run: false", "When: always", "Required: no"),
    })
    .open(docs("We sell hats."));
  expect(await world.settle(pull)).toMatchObject({
    ...GREEN,
    description: expect.stringContaining("advisory: Audit is running"),
  });

  slow.release();
  const page = await world.settle(pull);
  expect(page).toMatchObject({ ...GREEN, description: expect.stringContaining("advisory: Audit failed") });
  expect(page.row("Audit")).toContain("(advisory)");
});

rule("a cancelled job is called cancelled, and a leg that failed beside it is the one named", async (world) => {
  const pull = createCi(world).open(source("more"));
  world.runner.befall(/^test \(22\)/, "cancel");
  const page = await world.settle(pull);
  expect(page).toMatchObject(FAILED);
  expect(page.headline).toMatch(/`test \(22\)`, which was cancelled\n.*`\/verify`/);

  world.runner.befall(/^test \(22\)/, "cancel");
  world.runner.befall(/^test \(24\)/, "fail");
  pull.push(docs("We sell caps."));
  expect((await world.settle(pull)).headline).toContain("failed as `test (24)`");
});
