// Where GitHub shows something stale, or cannot show it at all. Both doors share this code, so one is enough.
import { expect, test } from "vitest";
import { quickWorld } from "../world/scenario.ts";
import { config, createShop, cycle, page, readme, style, waitingPull } from "../world/shop.ts";
import { checkOn, FAILED, GREEN, REJECTED, RUNNING, WAITING } from "../world/view.ts";

test("Check: counts the newest run of each workflow and event, and not one that it cancelled", async () => {
  const world = await quickWorld();
  const repository = createShop(world, cycle("e2e", "End to end", "Check: e2e", "When: always"));
  const pull = repository.open(readme("A change."));
  const ran = (name, conclusion) => {
    const workflow = { name, path: `.github/workflows/${name}.yml` };
    const run = repository.actions.addRun({ workflow, event: "pull_request", sha: pull.head, by: "author" });
    repository.actions.addJob(run, { name: "e2e", conclusion });
  };
  ran("ci", "cancelled");
  ran("namesake", "success");
  expect(await world.settle(pull)).toMatchObject(FAILED);

  ran("ci", "success");
  expect(await world.say(pull, "/verify")).toMatchObject(GREEN);
});

test("/verify runs a cycle again whose job is left unfinished in a run that has ended", async () => {
  const world = await quickWorld();
  const pull = createShop(world).open(page("Sale"));
  world.runner.befall(/homepage/, "delay");
  await world.settle();
  expect(await world.say(pull, "/verify")).toMatchObject(RUNNING);
  expect(world.jobs(/homepage/)).toHaveLength(1);

  pull.repository.actions.completeRun(world.jobs(/homepage/)[0].run, "failure");
  expect(await world.say(pull, "/verify")).toMatchObject(GREEN);
});

test("a push whose old commit is gone counts as its pusher's work, and holds nobody else up", async () => {
  const world = await quickWorld();
  const pull = await waitingPull(world);
  const gone = pull.head;
  pull.repository.commit(readme("The target moves on."));
  pull.rebase("maintainer");
  await world.settle();
  world.github.faults.add({ on: new RegExp(`compare/.*${gone}`), answer: 404, times: 100 });

  const refused = await world.say(pull, "/approve", "maintainer");
  expect(refused).toMatchObject({ ...WAITING, replies: [expect.stringContaining("pushed a change")] });
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});

test("an override counts although every plan dies before the cycles are selected", async () => {
  const world = await quickWorld();
  const pull = createShop(world).open(style("red"));
  world.runner.befall(/^plan/, "fail", { times: 10 });
  expect(await world.settle(pull)).toMatchObject(FAILED);
  expect(await world.say(pull, "/verify override The plan always dies", "admin")).toMatchObject(GREEN);
});

const readsRules = ({ body }) => /verify-cycles\.yml/.test(body?.query ?? "");

test("while no rules can be read, a green does not last on another listed branch, or in its queue", async () => {
  const world = await quickWorld();
  const repository = createShop(world, config("branches: [main, release]"));
  repository.commit(readme("Released."), { branch: "release" });
  const pull = repository.open({ "notes.txt": "A change.\n" }, { base: "release" });
  await world.settle();
  const group = pull.enqueue();
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(checkOn(repository, group.head).state).toBe("success");

  world.github.faults.add({ on: readsRules, answer: 403, times: 100 });
  expect((await world.say(pull, "/reject Not this")).check).toBe("failure");
  expect(checkOn(repository, group.head).state).toBe("failure");
});

test("a branch whose name differs only in case shares a status, and cannot turn it green", async () => {
  const world = await quickWorld();
  const repository = createShop(world);
  for (const branch of ["release", "Release"]) repository.commit(readme(branch), { branch });
  const pull = repository.open({ "notes.txt": "A change.\n" }, { base: "release" });
  await world.settle();
  expect((await world.say(pull, "/reject Not this")).column).toBe(REJECTED.column);

  repository.open({}, { base: "Release", head: pull.head });
  await world.settle();
  expect(repository.checks.latestStatuses(pull.head)).toMatchObject([{ state: "failure" }]);
});

test("custom-role-maintains: a role that is built on maintain may waive, and one built on write may not", async () => {
  const world = await quickWorld();
  const pull = createShop(world).open(page("Sale"));
  pull.repository.settings.customRoles = { maintainer: "Release manager", reviewer: "Contractor" };
  world.runner.befall(/homepage/, "fail");
  await world.settle();
  expect(await world.say(pull, "/verify waive homepage It is flaky", "reviewer")).toMatchObject(FAILED);
  expect(await world.say(pull, "/verify waive homepage It is flaky", "maintainer")).toMatchObject(GREEN);
});

test("unreadable-team-has-a-way-out: the repair of the config needs that team too, so the reply names one", async () => {
  const world = await quickWorld();
  const repository = createShop(world, config("approval: { approvers: [acme/desing] }"));
  const repair = repository.open(config("approval: { approvers: [reviewer] }"));
  await world.settle();
  expect((await world.say(repair, "/approve")).reply).toMatch(/spelling.*`\/verify override REASON`/);
  expect(await world.say(repair, "/verify override Nobody can sign", "admin")).toMatchObject(GREEN);
});

test("stuck-runs-stop-no-sweep: runs that an outage left queued do not use up every later sweep's share", async () => {
  const world = await quickWorld();
  const pull = await waitingPull(world);
  const [{ run }] = world.jobs(/^plan/);
  for (let n = 0; n < 20; n++)
    pull.repository.actions.addRun({ ...run, id: world.github.nextId(), event: "workflow_dispatch" });
  world.github.limits.hourly = 1000;
  pull.comment("/approve");
  world.events.drop();
  world.github.advance(3 * 60 * 60 * 1000);
  await world.sweep();
  expect(await world.settle(pull)).toMatchObject(GREEN);
});
