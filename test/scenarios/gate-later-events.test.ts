// What was true when a green or a signature was given, and no longer is.
import { expect } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/base/duration.ts";
import { rule } from "../world/scenario.ts";
import { createShop, cycle, readme, waitingPull } from "../world/shop.ts";
import { checkOn, GREEN, REJECTED } from "../world/view.ts";

rule(
  "a press of Approve that is delivered late does not lift a later rejection",
  async (world) => {
    const pull = await waitingPull(world);
    pull.repository.checks.press(checkOn(pull.repository, pull.head).run, "Approve", "reviewer");
    const release = world.events.hold("check_run.requested_action");
    world.github.advance(MINUTE);
    await world.say(pull, "/reject It is broken after all");
    world.github.advance(MINUTE);
    release();
    expect(await world.settle(pull)).toMatchObject(REJECTED);
  },
  { only: "App" },
);

rule("in the queue, an override is named, and nothing rides in behind a change of the rules", async (world) => {
  const repository = createShop(world);
  const adding = repository.open(cycle("lint", "Lint", "Run: false", "Paths: README.md"));
  const behind = repository.open(readme("A change."));
  await world.settle();
  expect(await world.say(adding, "/verify override It is urgent", "admin")).toMatchObject(GREEN);
  const groups = [adding.enqueue(), behind.enqueue()];
  await world.settle();

  expect(groups.map(({ head }) => checkOn(repository, head))).toMatchObject([
    { state: "success", description: expect.stringContaining("Overridden by admin") },
    { state: "failure", description: expect.stringContaining("#1 is ahead and changes the rules") },
  ]);
});

rule("a green does not stay behind under the name of a target that was left", async (world) => {
  const repository = createShop(world);
  repository.push("other", repository.tip(), "admin");
  const pull = repository.open(readme("A change."));
  await world.settle();
  pull.retarget("other");
  expect((await world.settle(pull)).check).toBe("pending");
  pull.retarget("main");
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

async function loopIssueAfter(ms, world, repository) {
  world.github.advance(ms);
  await world.sweep();
  await world.settle();
  return [...repository.issues.values()].find(({ head }) => !head);
}

rule("a loop's check that fails again on the same commit reopens its issue", async (world) => {
  const repository = createShop(world, cycle("e2e", "E2E", "Check: nightly", "Every: 1 day"));
  const states = [];
  for (const state of ["failure", "success", "failure"]) {
    repository.checks.addStatus(repository.tip(), { context: "nightly", state });
    states.push((await loopIssueAfter(DAY, world, repository)).state);
  }
  expect(states).toEqual(["open", "closed", "open"]);
});

rule("a weekly command with boxes asks every week, and `/approve not yet` does not sign it", async (world) => {
  const repository = createShop(world, cycle("audit", "Audit", "Run: true", "Every: 7 days", "", "- [ ] It adds up"));
  const issue = await loopIssueAfter(0, world, repository);
  issue.comment("/approve not yet");
  expect((await loopIssueAfter(2 * HOUR, world, repository)).state).toBe("open");
  issue.comment("/approve");
  await world.settle();
  expect(issue.state).toBe("closed");
  expect((await loopIssueAfter(7 * DAY - 2 * HOUR, world, repository)).state).toBe("open");
});
