import { expect } from "vitest";
import { DAY, HOUR } from "../../src/base/duration.ts";
import { rule } from "../world/scenario.ts";
import { brokenPage, CYCLES, config, createShop, cycle, page, readme } from "../world/shop.ts";

const nightly = cycle("nightly", "Nightly homepage", "Run: ./scripts/check-homepage.sh", "Every: 1 day");
const restore = cycle("restore", "Restore a backup", "Every: 7 days", "", "- [ ] The data is all there");

const issuesOf = (repository) => [...repository.issues.values()].filter((issue) => !issue.head);
const looks = (repository) =>
  issuesOf(repository).map(({ state, labels }) => [state, ...labels.map(({ name }) => name).sort()].join(" "));
const OPEN = "open verify:loop verify:todo";

async function after(world, ms) {
  world.github.advance(ms);
  await world.sweep();
  await world.settle();
}

rule("a loop cycle fails, fails again and passes, with one issue throughout", async (world) => {
  const repository = createShop(world, nightly);
  await after(world, 0);
  expect([world.cyclesRun, looks(repository)]).toEqual([["nightly: success"], []]);

  repository.commit(brokenPage);
  await after(world, HOUR);
  expect(world.cyclesRun).toHaveLength(1);

  // A schedule that comes late, and twice.
  world.github.advance(3 * DAY);
  await world.sweep();
  await after(world, 0);
  expect([world.cyclesRun.slice(1), looks(repository)]).toEqual([["nightly: failure"], [OPEN]]);
  const [issue] = issuesOf(repository);
  expect(issue.body).toContain("site/index.html has no heading");

  issue.comment("/approve");
  await after(world, DAY);
  expect([world.cyclesRun.length, looks(repository)]).toEqual([3, [OPEN]]);
  expect(issue.comments.slice(1).map(({ body }) => body)).toEqual([
    expect.stringContaining("Only a pass closes this"),
    expect.stringContaining("failed (exit code 1) again"),
  ]);

  repository.commit(page("Back"));
  issue.comment("/verify");
  await world.settle();
  expect([world.cyclesRun.at(-1), looks(repository)]).toEqual(["nightly: success", ["closed verify:loop"]]);

  const writes = world.github.writes.length;
  await after(world, HOUR);
  expect(world.github.writes.filter(({ path }, n) => n >= writes && !path.includes("access_tokens"))).toEqual([]);

  repository.commit(brokenPage);
  await after(world, DAY);
  expect(looks(repository)).toEqual([OPEN]);
});

rule("a manual loop cycle falls due twice, and is never asked of a pull request", async (world) => {
  const repository = createShop(world, restore, { isPrivate: false });
  await after(world, 0);
  const [issue] = issuesOf(repository);
  expect(issue.body).toContain("- [ ] The data is all there");

  issue.comment("/approve", "stranger");
  await after(world, 8 * DAY);
  expect(looks(repository)).toEqual([OPEN]);
  expect(issue.comments.at(-1).body).toContain("Only people with write permission");

  issue.edit({ body: issue.body.replace("[ ]", "[x]") }, "reviewer");
  const approval = issue.comment("/approve");
  await world.settle();
  expect([looks(repository), approval.reactions.length]).toEqual([["closed verify:loop"], 1]);

  await after(world, 6 * DAY);
  expect(looks(repository)).toEqual(["closed verify:loop"]);
  await after(world, DAY);
  await after(world, HOUR);
  expect(looks(repository)).toEqual([OPEN]);
  expect(issue.body).toContain("- [ ] The data is all there");

  expect(await world.settle(repository.open(readme("More.")))).toMatchObject({ check: "success" });

  repository.commit({ [`${CYCLES}/restore.md`]: null });
  await after(world, HOUR);
  expect([looks(repository), issue.stateReason]).toEqual([["closed verify:loop"], "not_planned"]);
});

rule("a loop cycle with a command and boxes asks a person once the command passes", async (world) => {
  const both = cycle("both", "Audit", "Run: ./scripts/check-homepage.sh", "Every: 1 day", "", "- [ ] It reads well");
  const repository = createShop(world, { ...both, ...brokenPage, ...config("approval: { approvers: [reviewer] }") });
  await after(world, 0);
  const [issue] = issuesOf(repository);
  expect(issue.title).toBe("Audit fails on the default branch");

  repository.commit(page("Back"));
  await after(world, DAY);
  expect([issue.title, looks(repository)]).toEqual(["Audit is due", [OPEN]]);
  expect(issue.body).toContain("`reviewer` can go through it");
  issue.comment("/approve");
  await world.settle();
  expect(looks(repository)).toEqual(["closed verify:loop"]);
});

for (const [label, report] of new Map([
  ["Run: ./scripts/check-homepage.sh", () => {}],
  [
    "Check: outside",
    (repository, state) => repository.checks.addStatus(repository.tip("main"), { context: "outside", state }),
  ],
])) {
  rule(`the issue of a loop cycle with "${label}" names who skipped it since its last pass`, async (world) => {
    world.model.decide = () => ({ decision: "skip", reason: "Only words change, @everyone." });
    const repository = world.createRepository({
      ...page("Welcome"),
      ...readme("A shop"),
      "scripts/check-homepage.sh": { content: "grep -q h1 site/index.html\n", mode: "100755" },
      ...cycle("nightly", "Nightly homepage", label, "When: Pages change", "Every: 1 day"),
    });
    const merge = async (changes) => {
      const pull = repository.open(changes);
      await world.settle();
      pull.merge();
      return pull.number;
    };
    const before = await merge(readme("A hat shop"));
    report(repository, "success");
    await after(world, 2 * DAY);
    const since = await merge(brokenPage);
    report(repository, "failure");
    await after(world, 2 * DAY);

    const [{ body }] = issuesOf(repository);
    expect(body).toContain("merged since its last pass skipped it");
    expect(body).toContain(`- #${since}: Only words change, @\u200beveryone.`);
    expect(body).not.toContain(`- #${before}:`);
  });
}
