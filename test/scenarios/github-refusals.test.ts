// What GitHub is reported to refuse, drop or hold back.
import { expect, test } from "vitest";
import { cliIn } from "../gate/local.ts";
import { releasedShop } from "../released/replay.ts";
import { quickWorld, rule } from "../world/scenario.ts";
import { brokenPage, config, createShop, cycle, page, readme, style, waitingPull } from "../world/shop.ts";
import { checkOn, FAILED, GREEN, WAITING } from "../world/view.ts";

const dispatches = (world) => world.github.writes.filter(({ path }) => path.endsWith("/dispatches"));

for (const [workflows, create] of Object.entries({ today: createShop, "release 1.0.0": releasedShop })) {
  test.for([
    ["head", (pull) => pull.head.slice(9, 20)],
    ["rules", (pull) => pull.repository.tip().slice(9, 20)],
    ["cycles", () => "minutes"],
  ])(`dropped-output-tests-nothing: %s, under the workflows of ${workflows}`, async ([output, secretOf]) => {
    const world = await quickWorld();
    const pull = create(world).open(brokenPage);
    pull.repository.settings.secrets.OPENAI_API_KEY = secretOf(pull);
    const seen = await world.settle(pull);
    expect(world.jobs(/^plan/)[0].log).toContain(`Skip output '${String(output)}'`);
    expect(seen).toMatchObject(FAILED);
    // The matrix names the target's commit too, so it is dropped along with `rules`.
    expect(seen.headline).toContain(output === "rules" ? "cycles" : output);
    expect(seen.summary).toContain("GitHub drops an output that contains a secret's value");
    expect(world.everGreen(pull)).toBe(false);
  });
}

rule("dropped-output-tests-nothing: the default branch is tested where it is the head", async (world) => {
  const repository = createShop(world);
  repository.push("release", repository.tip(), "admin");
  repository.commit(page("Sale"));
  const pull = repository.open(null, { base: "release", branch: "main", head: repository.tip() });
  await world.settle(pull);
  expect(world.cyclesRun).toEqual(["homepage: success"]);
});

async function twoQueued(world) {
  world.github.quirks.refusesQueue = true;
  const repository = createShop(world);
  const pulls = [repository.open(page("Sale")), repository.open(readme("More."))];
  await world.settle();
  return { repository, pulls, groups: pulls.map((pull) => pull.enqueue()) };
}

rule("merge-queue-cannot-be-read: a group answers for the pull requests ahead of it too", async (world) => {
  const { repository, pulls, groups } = await twoQueued(world);
  await world.settle();
  for (const { head } of groups) expect(checkOn(repository, head).description).toContain("1 cycle passed");

  await world.say(pulls[0], "/reject Not this");
  expect(groups.map(({ head }) => checkOn(repository, head).state)).toEqual(["failure", "failure"]);
});

rule("merge-queue-cannot-be-read: a group whose members cannot all be found fails, and says so", async (world) => {
  const { repository, groups } = await twoQueued(world);
  world.events.drop(({ payload }) => payload.merge_group?.head_sha === groups[0].head);
  repository.branches.delete(groups[0].branch);
  await world.settle();
  expect(checkOn(repository, groups[1].head)).toMatchObject({
    state: "failure",
    description: expect.stringContaining("queue #2 again"),
  });
});

for (const answer of ["hiccup", "empty"]) {
  rule(`graphql-hiccup: a 200 that is no answer (${answer}) is asked again`, async (world) => {
    const pull = createShop(world).open(readme("Changed."));
    const fault = world.github.faults.add({ on: "graphql", nth: 2, answer });
    expect(await world.settle(pull)).toMatchObject(GREEN);
    expect(fault.struck).toHaveLength(1);
    expect(world.jobs().filter(({ conclusion }) => conclusion !== "success")).toEqual([]);
  });
}

test("token-without-checks: feedback and explain show what can be read, and warn", async () => {
  const world = await quickWorld();
  const pull = createShop(world, cycle("e2e", "End to end", "Check: e2e", "Paths: site")).open(brokenPage);
  await world.settle();
  const run = cliIn(pull.repository);
  const env = { GH_TOKEN: world.github.access.userToken("reviewer", { lacks: ["checks", "actions"] }) };
  const feedback = await run(["feedback", "1"], env);
  expect(feedback.code).toBe(1);
  expect(feedback.stdout).toMatch(/Warning: Your token may not read check runs[^]*has no heading/);
  expect((await run(["explain", "1", "--json"], env)).json()).toMatchObject({
    check: { shown: { state: "failure" } },
    warnings: [expect.stringContaining("may not read check runs")],
  });
});

rule("refused-reaction: later replies are written, and the sweep does not try for ever", async (world) => {
  world.github.quirks.refusesReactions = true;
  const pull = await waitingPull(world);
  expect(await world.say(pull, "/approve")).toMatchObject({ ...GREEN, counted: false });
  expect((await world.say(pull, "/approve", "author")).reply).toContain("did not count");
  await world.sweep();
  await world.settle();
  expect(dispatches(world)).toEqual([]);
});

rule("refused-reaction: nor does a refused label hold back a reply", async (world) => {
  const pull = await waitingPull(world);
  world.github.faults.add({ on: /^POST .*\/labels$/, answer: 403, times: 100 });
  expect((await world.say(pull, "/reject")).reply).toContain("needs to know why");
});

const RESOLVED = {
  ruleset: ({ rules }) =>
    (rules.main = [{ type: "pull_request", parameters: { required_review_thread_resolution: true } }]),
  "branch protection": ({ protection }) => (protection.main = { required_conversation_resolution: { enabled: true } }),
};

for (const [kind, require] of Object.entries(RESOLVED)) {
  rule(`threads-must-be-resolved: under a ${kind}, a checklist is not a thread`, async (world) => {
    const repository = createShop(world);
    require(repository.settings);
    const pull = repository.open(style("red"));
    expect(await world.settle(pull)).toMatchObject({ ...WAITING, checklists: [{ type: "IssueComment" }] });
    expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
    expect(pull.isBlockedByThreads).toBe(false);
  });
}

rule("threads-must-be-resolved: a checklist from before the rule leaves its thread", async (world) => {
  const pull = await waitingPull(world);
  RESOLVED.ruleset(pull.repository.settings);
  expect(pull.isBlockedByThreads).toBe(true);
  const seen = await world.say(pull, "/approve");
  expect(seen).toMatchObject({ ...GREEN, checklists: [{ body: expect.stringContaining("approved by reviewer") }] });
  expect(pull.isBlockedByThreads).toBe(false);
});

for (const by of ["stranger", "author"]) {
  rule(`forks-never-run: no command runs the fork of ${by}, and the check says what to do`, async (world) => {
    const repository = createShop(world, config("forks: never"), { isPrivate: false });
    const pull = repository.open(page("Sale"), { by, fork: true });
    expect((await world.settle(pull)).description).toMatch(/No code from a fork runs here.*push it to a branch here/);
    expect((await world.say(pull, "/verify allow", "admin")).reply).toContain("forks: never");
    expect(await world.say(pull, "/verify all", "admin")).toMatchObject(WAITING);
    expect([world.cyclesRun, world.model.requests]).toEqual([[], []]);

    const copy = repository.open(null, { by: "maintainer", head: pull.head });
    pull.close();
    expect(await world.settle(copy)).toMatchObject(GREEN);
  });
}

test("held-runs-are-explained: neither the sweep nor a held doorbell runs what GitHub holds", async () => {
  const world = await quickWorld();
  const by = "Copilot[bot]";
  world.runner.held = [by];
  const pull = createShop(world).open({ ...page("Sale"), ...style("red") }, { by });
  pull.review("COMMENTED", { by, body: "/verify" });
  await world.sweep();
  expect((await world.settle(pull)).check).toBe("missing");
  expect(world.cyclesRun).toEqual([]);
  expect(world.jobs(/^plan/).at(-1).log).toContain("GitHub holds the run of #1");

  world.runner.approve(pull.repository.actions.runs.find(({ event }) => event === "pull_request_target"));
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.checklist("Visual check").body).toContain("write your command in the conversation");
});

for (const quirks of [
  {},
  { hidesBotEditor: true },
  { hidesBotEditor: true, hidesBotEdits: true },
  { bareViewer: true },
]) {
  rule(`the record outlives our own edits, and not a person's, with ${JSON.stringify(quirks)}`, async (world) => {
    Object.assign(world.github.quirks, quirks);
    const pull = await waitingPull(world);
    expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
    const { summaries, ...seen } = await world.say(pull, "/verify");
    expect([seen, summaries.length]).toMatchObject([GREEN, 1]);

    summaries[0].edit(`${summaries[0].body}\nMine.`, "author");
    // Where GitHub never names a bot as an editor, a deleted account cannot be told from one.
    if (!quirks.hidesBotEdits) world.github.deleteAccount("author");
    expect(await world.settle(pull)).toMatchObject(WAITING);
  });
}
