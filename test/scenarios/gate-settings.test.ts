// Each setting of the config that bears on the gate, and `Approvers:`.
import { expect } from "vitest";
import { rule } from "../world/scenario.ts";
import { brokenPage, config, createShop, cycle, readme, style, waitingPull } from "../world/shop.ts";
import { GREEN, REJECTED, WAITING } from "../world/view.ts";

const HOUR = 3_600_000;
const approval = (setting) => config("approval:", `  ${setting}`);

rule("check: required needs a person for any change", async (world) => {
  const pull = createShop(world, config("check: required")).open(readme("A change."));
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.checklists).toEqual([seen.checklist("check: required")]);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});

rule("check: disabled makes notes of manual cycles, says so, and leaves all else in force", async (world) => {
  const pull = await waitingPull(world, config("check: disabled"));
  const seen = world.see(pull);
  expect(seen).toMatchObject({ ...GREEN, description: expect.stringContaining("check: disabled") });
  expect(seen.checklist("Visual check").body).toContain("blocks nothing");

  expect(await world.say(pull, "/reject Too red")).toMatchObject(REJECTED);
  expect(await world.settle(pull.repository.open(config("forks: run")))).toMatchObject(WAITING);
});

rule("protect: a change to those paths, or to a local action, needs a person", async (world) => {
  const repository = createShop(world, { ...config("protect: [infra, '**/*.tf']"), "infra/dns.txt": "a\n" });
  const changes = { "infra/dns.txt": null, "db/main.tf": "a\n", ".github/actions/build/action.yml": "name: Build\n" };
  const seen = await world.settle(repository.open({ ...changes, "infrastructure.md": "b\n" }));

  expect(seen).toMatchObject(WAITING);
  const causes = seen.checklist("judges it").body.match(/(?<=^- \[ \] It changes `)[^`]+/gm);
  expect(new Set(causes)).toEqual(new Set(Object.keys(changes)));
});

rule("approval.reviewers needs that many different people", async (world) => {
  const pull = await waitingPull(world, approval("reviewers: 2"));
  pull.comment("/approve");
  pull.label("verify:approved", "reviewer");
  const one = await world.settle(pull);
  expect(one).toMatchObject({ ...WAITING, labels: ["verify:check"] });
  expect(one.row("Visual check")).toMatch(/by reviewer.*1 more/);

  const two = await world.say(pull, "/approve", "maintainer");
  expect(two).toMatchObject(GREEN);
  expect(two.row("Visual check")).toContain("reviewer and maintainer");
});

rule("approval.approvers and Approvers: say who may sign, and those are asked once", async (world) => {
  const legal = cycle("legal", "Legal", "When: always", "Approvers: @admin", "", "- [ ] It is lawful");
  const pull = await waitingPull(world, { ...approval("approvers: [Maintainer]"), ...legal });
  expect(pull.reviewRequests).toEqual(["admin", "maintainer"]);

  pull.push(style("blue"));
  expect((await world.settle(pull)).replies).toEqual([]);
  expect(pull.reviewRequests).toHaveLength(2);
  expect(await world.say(pull, "/approve")).toMatchObject({ ...WAITING, reply: expect.stringContaining("Only") });

  const half = await world.say(pull, "/approve", "maintainer");
  expect(half).toMatchObject({ ...WAITING, counted: true });
  expect(half.headline).toMatch(/Legal\n.*admin/);
  expect(await world.say(pull, "/approve legal", "admin")).toMatchObject(GREEN);
});

rule("an approval does not outlive the terms that it was given under", async (world) => {
  const pull = await waitingPull(world);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  pull.repository.commit(approval("approvers: [maintainer]"));
  expect(await world.settle(pull)).toMatchObject(WAITING);
});

const design = cycle("visual-check", "Visual check", "Paths: site", "Approvers: @acme/design", "", "- [ ] Look");

rule(
  "Approvers: with a team that the token cannot read, nobody is let in, and the reply says what to do",
  async (world) => {
    const pull = await waitingPull(world, design, { teams: { design: ["reviewer"] } });
    expect(world.see(pull).replies).toEqual([
      expect.stringMatching(/^@acme\/design @author Visual check waits.*GitHub refused.*may not read the team/),
    ]);
    expect(await world.say(pull, "/approve")).toMatchObject({
      ...WAITING,
      reply: expect.stringContaining("App token"),
    });
  },
  // Only GITHUB_TOKEN can never read a team.
  { only: "Action" },
);

rule(
  "Approvers: with a team, its members may sign and others may not",
  async (world) => {
    const pull = await waitingPull(world, design, { teams: { design: ["maintainer"] } });
    const outsider = await world.say(pull, "/approve", "reviewer");
    expect(outsider).toMatchObject({
      ...WAITING,
      reply: expect.stringMatching(/Only `acme\/design` can sign `[^`]+`\.$/),
    });
    expect(await world.say(pull, "/approve", "maintainer")).toMatchObject(GREEN);
  },
  // See the scenario above; gate-action.test.ts has the Action with an App token of its own.
  { only: "App" },
);

rule("approval.allow-author lets the author approve and waive, and the check says so", async (world) => {
  const repository = createShop(world, approval("allow-author: true"));
  const pull = repository.open({ ...style("red"), ...brokenPage }, { by: "maintainer" });
  world.runner.befall(/homepage/, "fail");
  await world.settle();

  const seen = await world.say(pull, "/approve\n/verify waive homepage It is flaky", "maintainer");
  expect(seen).toMatchObject(GREEN);
  expect(seen.description).toMatch(/waived by maintainer.*allow-author/);
});

rule("approval.require-sha takes only an approval that names the head", async (world) => {
  const pull = await waitingPull(world, approval("require-sha: true"));
  const old = pull.head;
  pull.push(style("blue"));
  const [command] = (await world.settle(pull)).headline.match(/\/approve \w+/);

  pull.label("verify:approved");
  pull.comment("/approve");
  world.events.drop();
  const refused = await world.say(pull, `/approve ${old}`);
  expect(refused).toMatchObject({ ...WAITING, labels: ["verify:check"] });
  expect(refused.replies).toEqual(Array(3).fill(expect.stringContaining(pull.head.slice(0, 7))));
  expect(await world.say(pull, command)).toMatchObject(GREEN);
});

rule("approval.require-ticks takes an approval once every box is ticked", async (world) => {
  const pull = await waitingPull(world, approval("require-ticks: true"));
  const [checklist] = world.see(pull).checklists;
  checklist.tick("Text is readable");
  expect(await world.say(pull, "/approve")).toMatchObject({ ...WAITING, reply: expect.stringContaining("Tick every") });

  checklist.tick("Nothing overflows");
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});

rule("approval.reviews: an approving review counts until it is dismissed, for its own commit", async (world) => {
  const pull = await waitingPull(world, approval("reviews: true"));
  const old = pull.head;
  const review = pull.review("APPROVED");
  expect(await world.settle(pull)).toMatchObject(GREEN);
  review.dismiss();
  expect(await world.settle(pull)).toMatchObject(WAITING);

  pull.push(style("blue"));
  await world.settle();
  pull.review("APPROVED", { commit: old });
  expect(await world.settle(pull)).toMatchObject(WAITING);
  pull.review("CHANGES_REQUESTED", { body: "Too blue" });
  expect(await world.settle(pull)).toMatchObject({ ...REJECTED, description: expect.stringContaining("Too blue") });
});

rule("without approval.reviews a review decides nothing, but a command in its text does", async (world) => {
  const pull = await waitingPull(world);
  pull.review("APPROVED", { body: "Looks good" });
  expect(await world.settle(pull)).toMatchObject({ ...WAITING, replies: [] });
  pull.review("COMMENTED", { body: "/approve" });
  expect(await world.settle(pull)).toMatchObject(GREEN);
  pull.commentOnFile("site/style.css", "/reject Too red", "maintainer");
  expect(await world.settle(pull)).toMatchObject(REJECTED);
});

rule("approval.auto-approve-after signs manual cycles only, and never after a rejection", async (world) => {
  const repository = createShop(world, config("check: required", "approval: { auto-approve-after: 2 hours }"));
  const pulls = [style("red"), style("blue"), config("forks: run")].map((change) => repository.open(change));
  const [plain, rejected, ruleChange] = pulls;
  await world.settle();
  await world.say(rejected, "/reject Too blue");
  rejected.push(style("green"));
  await world.settle();
  const after = async (ms) => {
    world.github.advance(ms);
    await world.sweep();
    await world.settle();
  };

  await after(HOUR);
  expect(world.see(plain)).toMatchObject(WAITING);
  await after(HOUR);
  expect(world.see(plain)).toMatchObject({ ...GREEN, description: expect.stringContaining("auto-approve-after") });
  expect([world.see(rejected), world.see(ruleChange)]).toMatchObject([WAITING, WAITING]);

  plain.push(style("grey"));
  expect(await world.settle(plain)).toMatchObject(WAITING);
});
