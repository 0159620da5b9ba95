import { expect, test } from "vitest";
import { breaks, browser, CI, ciFiles, createCi, docs, source } from "../world/ci.ts";
import { quickWorld } from "../world/scenario.ts";
import { checkOn, FAILED, GREEN } from "../world/view.ts";
import { endsOf, runCiInAct } from "./team-ci.ts";

const LIGHT = { cycles: "success", build: "success", test: "skipped", e2e: "skipped", quality: "skipped" };
const HEAVY = ["test (22)", "test (24)", "e2e", "quality / lint", "quality / types"];
const ALL = Object.fromEntries(["cycles", "build", ...HEAVY].map((name) => [name, "success"]));

async function start(edit = (workflow) => workflow) {
  const world = await quickWorld();
  const repository = createCi(world, { files: { [CI]: edit(ciFiles()[CI]) } });
  const runs = runCiInAct(world, repository);
  return { world, repository, runs, ends: () => endsOf(runs.at(-1)) };
}

/** A rerun's end starts no workflow, so it is the schedule that hears it. */
async function afterRerun(world, pull) {
  await world.settle();
  world.schedule();
  return world.settle(pull);
}

test("a docs change skips the heavy jobs and is green, and /verify ID starts one", async () => {
  const { world, repository, ends } = await start();
  const pull = repository.open(docs("We sell hats."));
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(ends()).toEqual(LIGHT);

  pull.comment("/verify e2e", "reviewer");
  const page = await afterRerun(world, pull);
  expect(ends()).toEqual({ ...LIGHT, e2e: "success" });
  expect(page).toMatchObject(GREEN);
  expect(page.row("End-to-end")).toContain("Passed");
});

test("a selected job that was skipped is never green", async () => {
  const { world, repository, ends } = await start((workflow) =>
    workflow.replace("${{ steps.select.outputs.skipped }}", '[\\"test\\", \\"e2e\\", \\"quality\\"]'),
  );
  const pull = repository.open(browser("Buys a hat"));
  const page = await afterRerun(world, pull);
  expect(ends()).toEqual(LIGHT);
  expect(page).toMatchObject(FAILED);
  expect(page.headline).toContain("needs `e2e`, which was skipped");
  expect(world.everGreen(pull)).toBe(false);
});

test("a select step that fails runs everything", async () => {
  const { world, repository, ends } = await start((workflow) =>
    workflow.replace("id: select,", "id: select, env: { NODE_OPTIONS: --require=./missing.js },"),
  );
  expect(await world.settle(repository.open(docs("We sell hats.")))).toMatchObject(GREEN);
  expect(ends()).toEqual({ ...ALL, cycles: "failure" });
});

test("a select step that meets a pasted record waits until its time is out, and runs everything", async () => {
  const { world, repository, runs, ends } = await start();
  const first = repository.open(docs("We sell hats."));
  const [summary] = (await world.settle(first)).summaries;
  first.close();
  await world.settle();

  // The gate stays silent, so the only record is the pasted one, which is for this very commit.
  repository.actions.disabled.add("verify-cycles.yml");
  const second = repository.open({}, { head: first.head });
  for (const by of ["author", "agent[bot]"]) second.comment(summary.body, by);
  await world.settle();
  expect(ends()).toEqual(ALL);
  expect(runs.at(-1).jobs.find(({ name }) => name === "cycles").log).toContain("did not come in time");
});

test("a failed build still stops the job that needs it", async () => {
  const { world, repository, ends } = await start();
  const page = await world.settle(repository.open(breaks("build")));
  expect(ends()).toEqual({ ...ALL, build: "failure", e2e: "skipped" });
  expect(page).toMatchObject(FAILED);
  expect(page.row("End-to-end")).toContain("skipped since `build` did not pass");
});

test("a merge group runs every job, and fails if one of them does", async () => {
  const { world, repository, ends } = await start();
  const pull = repository.open(source("Hats"));
  expect(await world.settle(pull)).toMatchObject(GREEN);

  repository.commit(breaks("types"));
  const group = pull.enqueue();
  await world.settle();
  expect(ends()).toEqual({ ...ALL, "quality / types": "failure" });
  expect(checkOn(repository, group.head)).toMatchObject({
    state: "failure",
    description: expect.stringContaining("quality / types"),
  });
});
