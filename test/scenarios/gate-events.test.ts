// How the gate hears that a check has ended, and what listening costs.
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/base/duration.ts";
import { breaks, CI, createCi, docs, source } from "../world/ci.ts";
import { doors } from "../world/doors.ts";
import { filesFromInit } from "../world/project.ts";
import { quickWorld } from "../world/scenario.ts";
import { brokenPage, config, createShop, cycle, page, waitingPull } from "../world/shop.ts";
import { checkOn, FAILED, GREEN, RUNNING, WAITING } from "../world/view.ts";

/** The names of our own jobs that `work` starts. A sweep goes by its workflow. */
async function jobsFor(world, work) {
  const before = world.jobs().at(-1)?.id ?? 0;
  await work();
  await world.settle();
  return world
    .jobs()
    .filter(({ id, workflow }) => id > before && workflow.startsWith("verify-cycles"))
    .map(({ name, workflow }) => (name === "sweep" ? workflow.slice(14, -4) : name.split(" ")[0]));
}

const switchedOn = ({ actions }) =>
  ["hourly", "follow-up"].filter((pace) => !actions.disabled.has(`verify-cycles-${pace}.yml`));
const lastRunOfCi = ({ actions }) => actions.runs.findLast(({ workflow }) => workflow.path === CI);
const outside = cycle("deploy", "Preview", "Check: ci/it's-*", "When: always");

test("new sweeps switch themselves off, and an idle week then costs seven small jobs", async () => {
  const world = await quickWorld();
  const { repository } = await waitingPull(world);
  repository.actions.disabled.clear();
  expect((await jobsFor(world, () => world.pass(HOUR))).filter((name) => name !== "daily").sort()).toEqual([
    "follow-up",
    "hourly",
  ]);
  expect(await jobsFor(world, () => world.pass(7 * DAY))).toEqual(Array(7).fill("daily"));
  expect(new Set(world.jobs().flatMap(({ labels }) => labels))).toEqual(new Set(["ubuntu-slim"]));
});

test("the push that brings the sweeps switches off those that nothing needs, and a later push does not", async () => {
  const world = await quickWorld();
  const setUp = async (name, cycles) => {
    const repository = world.github.createRepository({ name, files: docs("Hats") });
    repository.commit({ ...filesFromInit([]), ...cycles });
    await world.settle();
    return repository;
  };
  const idle = await setUp("acme/idle", outside);
  expect(await jobsFor(world, () => world.pass(DAY))).toEqual(["daily"]);

  idle.actions.disabled.clear();
  idle.commit(cycle("lint", "Lint", "Run: true", "When: always"));
  await world.settle();
  expect(switchedOn(idle)).toEqual(["hourly", "follow-up"]);

  expect(switchedOn(await setUp("acme/loop", cycle("ping", "Ping", "Run: true", "Every: 2 hours")))).toEqual([
    "hourly",
  ]);
});

test("a push costs two of our jobs, a fork's three, and a run on the default branch none", async () => {
  const world = await quickWorld();
  const repository = createCi(world, { on: { pull_request: null, push: { branches: ["main"] } } });
  let pull;
  expect(await jobsFor(world, () => (pull = repository.open(source("One"))))).toEqual(["plan", "plan"]);
  expect(world.see(pull)).toMatchObject(GREEN);
  const forked = () => (pull = repository.open(source("Two"), { fork: true }));
  expect(await jobsFor(world, forked)).toEqual(["plan", "plan", "plan"]);
  expect(world.see(pull)).toMatchObject(GREEN);
  expect(await jobsFor(world, () => repository.commit(docs("On main")))).toEqual([]);
  expect(switchedOn(repository)).toEqual([]);
});

test("the end of a rerun that the gate started is heard within five minutes", async () => {
  const world = await quickWorld();
  const repository = createCi(world);
  const pull = repository.open(docs("Words"));
  await world.settle();
  const job = world.runner.befall(/^e2e/, "delay");
  expect(await world.say(pull, "/verify e2e")).toMatchObject(RUNNING);
  await world.pass(10 * MINUTE);
  job.release();
  await world.pass(5 * MINUTE);
  expect(world.see(pull)).toMatchObject(GREEN);
  expect(switchedOn(repository)).toEqual([]);
});

test("a rerun that never ends is followed closely for an hour, and not at all after six", async () => {
  const world = await quickWorld();
  const repository = createCi(world);
  const pull = repository.open(docs("Words"));
  await world.settle();
  world.runner.befall(/^e2e/, "delay");
  await world.say(pull, "/verify e2e");
  // Whether the daily sweep falls within these hours depends on the time of day.
  const jobs = (await jobsFor(world, () => world.pass(8 * HOUR))).filter((name) => name !== "daily");
  expect(jobs.length).toBeLessThanOrEqual(21);
  expect(switchedOn(repository)).toEqual([]);
});

test("a wait that begins while the follow-up switches itself off is not lost", async () => {
  const world = await quickWorld();
  const repository = createShop(world, outside);
  repository.actions.disabled.delete("verify-cycles-follow-up.yml");
  let pull;
  const meanwhile = () => {
    pull = repository.open(docs("Words"));
    world.events.drop();
  };
  world.github.faults.add({ on: "write", nth: 1, meanwhile });
  await world.pass(5 * MINUTE);
  expect(world.see(pull)).toMatchObject(RUNNING);
  expect(switchedOn(repository)).toEqual(["follow-up"]);
});

test("a person's re-run of a failed job is heard within the hour, and a failure that is left costs a few jobs", async () => {
  const world = await quickWorld();
  const repository = createCi(world);
  world.runner.befall(/^e2e/, "fail");
  const pull = repository.open(source("Flaky"));
  expect(await world.settle(pull)).toMatchObject(FAILED);
  world.runner.rerun(lastRunOfCi(repository), "failed");
  await world.pass(HOUR);
  expect(world.see(pull)).toMatchObject(GREEN);

  pull.push(breaks("e2e"));
  await world.settle();
  const jobs = await jobsFor(world, () => world.pass(DAY));
  expect(jobs.filter((name) => name !== "daily")).toEqual(Array(4).fill("hourly"));
});

test("a check that the workflow does not listen for is heard within five minutes", async () => {
  const world = await quickWorld();
  const repository = createShop(world, outside);
  const pull = repository.open(docs("Words"));
  await world.settle();
  repository.checks.addStatus(pull.head, { context: "ci/it's-up", state: "success" });
  await world.pass(5 * MINUTE);
  expect(world.see(pull)).toMatchObject(GREEN);
});

test("the end of a run that GitHub does not show yet is waited for", async () => {
  const world = await quickWorld();
  const repository = createCi(world);
  const release = world.events.hold("workflow_run");
  const pull = repository.open(source("One"));
  await world.settle();
  const { check } = lastRunOfCi(repository).jobs.find(({ name }) => name === "e2e");
  Object.assign(check, { status: "in_progress", conclusion: null });
  const meanwhile = () => Object.assign(check, { status: "completed", conclusion: "success" });
  world.github.faults.add({ on: "graphql", nth: 4, meanwhile });
  release();
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

test("a timer and a frequent loop cycle are not left to the daily sweep", async () => {
  const world = await quickWorld();
  const pull = await waitingPull(world, config("approval: { auto-approve-after: 2h }"));
  await world.pass(HOUR);
  expect(world.see(pull)).toMatchObject(WAITING);
  await world.pass(2 * HOUR + MINUTE);
  expect(world.see(pull)).toMatchObject(GREEN);
  expect(switchedOn(pull.repository)).toEqual([]);

  pull.repository.commit(cycle("often", "Often", "Run: true", "Every: 2 hours"));
  await world.pass(3 * HOUR);
  expect(world.cyclesRun).toEqual(["often: success", "often: success"]);
});

test("only the end of a status that a cycle names starts a job", async () => {
  const world = await quickWorld();
  const repository = world.createRepository(outside, { init: [] });
  const pull = repository.open(docs("Words"));
  await world.settle();
  const { checks } = repository;
  const noise = () => {
    checks.addStatus(pull.head, { context: "ci/it's-up", state: "pending" });
    checks.addStatus(pull.head, { context: "coverage", state: "success" });
    checks.addRun({ name: "scan", head_sha: pull.head, conclusion: "failure" });
    checks.addStatus(repository.tip(), { context: "ci/it's-up", state: "success" });
  };
  expect(await jobsFor(world, noise)).toEqual([]);
  const ends = () => checks.addRun({ name: "ci/it's-down", head_sha: pull.head, conclusion: "failure" });
  expect(await jobsFor(world, ends)).toEqual(["plan"]);
  expect(world.see(pull)).toMatchObject(FAILED);
});

test("a push whose plan never came is followed up by the report that sees it", async () => {
  const world = await quickWorld();
  const job = world.runner.befall(/homepage/, "delay");
  const pull = createShop(world).open(page("Sale"));
  await world.settle();
  pull.push(page("Bigger sale"));
  world.events.drop();
  job.release();
  await world.pass(5 * MINUTE);
  expect(world.see(pull)).toMatchObject(GREEN);
});

test("a merge group whose event was lost is found by a sweep", async () => {
  const world = await quickWorld();
  const pull = createShop(world).open(page("Sale"));
  await world.settle();
  const { head } = pull.enqueue();
  world.events.drop();
  expect(await jobsFor(world, () => world.sweep())).toEqual(["daily", "plan", "cycle", "report"]);
  expect(checkOn(pull.repository, head).state).toBe("success");
});

describe.each(doors)("under the $name", (door) => {
  test("a status from outside Actions is heard on a fork's head, and on a merge group", async () => {
    const world = await quickWorld(door);
    const repository = createShop(world, outside, { init: [] });
    const pull = repository.open(page("Sale"), { fork: true });
    expect(await world.settle(pull)).toMatchObject(RUNNING);
    const post = (commit, state) => repository.checks.addStatus(commit, { context: "ci/it's-up", state });
    post(pull.head, "success");
    expect(await world.settle(pull)).toMatchObject(GREEN);

    const { head } = pull.enqueue();
    post(head, "pending");
    await world.settle();
    expect(checkOn(repository, head).state).toBe("pending");
    post(head, "success");
    await world.settle();
    expect(checkOn(repository, head).state).toBe("success");
    expect(world.cyclesRun).toEqual(["homepage: success", "homepage: success"]);
  });

  test("the end of the team's workflow reaches a merge group", async () => {
    const world = await quickWorld(door);
    const repository = createCi(world);
    const pull = repository.open(source("One"));
    await world.settle();
    const job = world.runner.befall(/^e2e/, "delay");
    const { head } = pull.enqueue();
    await world.settle();
    expect(checkOn(repository, head).state).toBe("pending");
    job.release();
    await world.settle();
    expect(checkOn(repository, head).state).toBe("success");
  });

  test("a push and a close cancel the jobs that no longer count, and reopening starts them again", async () => {
    const world = await quickWorld(door);
    world.runner.befall(/homepage/, "delay", { times: 2 });
    const pull = createShop(world).open(brokenPage);
    await world.settle();
    pull.push(page("Sale"));
    expect(await world.settle(pull)).toMatchObject(RUNNING);
    expect(world.cyclesRun).toEqual(["homepage: cancelled", "homepage: in_progress"]);

    pull.close();
    await world.settle();
    expect(world.cyclesRun).toEqual(["homepage: cancelled", "homepage: cancelled"]);
    pull.reopen();
    expect(await world.settle(pull)).toMatchObject(GREEN);
  });

  test("a job that failed before its run was cancelled still counts", async () => {
    const world = await quickWorld(door);
    world.runner.befall(/slow/, "delay");
    const pull = createShop(world, cycle("slow", "Slow", "Run: true", "When: always")).open(brokenPage);
    await world.settle();
    world.model.decide = () => "skip";
    pull.push(docs("Words"));
    expect(await world.settle(pull)).toMatchObject(FAILED);
    expect(world.cyclesRun).toEqual(["homepage: failure", "slow: cancelled", "homepage: failure", "slow: success"]);
  });
});

test("the App hears the end of a re-run, though no job's check ends with it", async () => {
  const world = await quickWorld(doors[1]);
  const repository = createCi(world);
  world.runner.befall(/^e2e/, "fail");
  const pull = repository.open(source("Flaky"));
  expect(await world.settle(pull)).toMatchObject(FAILED);
  world.events.hold("check_run");
  world.runner.rerun(lastRunOfCi(repository), "failed");
  expect(await world.settle(pull)).toMatchObject(GREEN);
});
