// What only the Action has: jobs that cost minutes, outputs, dispatches in place of a queue, and a choice of token.
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { quickWorld } from "../world/scenario.ts";
import { createShop, cycle, page, readme, style, waitingPull } from "../world/shop.ts";
import { checkOn, GREEN, REJECTED, RUNNING, WAITING } from "../world/view.ts";

const dispatches = (world) =>
  world.github.writes.filter(({ path }) => path.endsWith("/dispatches")).map(({ body }) => body.inputs.pr);

test("unrelated comments, labels, edits and pushes start no job", async () => {
  const world = await quickWorld();
  const pull = await waitingPull(world);
  const jobs = world.jobs().length;

  const chat = pull.comment("Nice colour");
  chat.edit("A very nice colour");
  chat.delete();
  pull.label("design");
  pull.unlabel("design");
  pull.edit({ title: "Go red", body: "/approve" });
  world.see(pull).checklists[0].tick();
  pull.repository.openIssue({ by: "reviewer" }).comment("/approve");
  pull.repository.commit(readme("The target moves on."));
  pull.commentOnFile("site/style.css", "Why red?").reply("Why not?", "author");
  await world.settle();

  expect(
    world
      .jobs()
      .slice(jobs)
      .map(({ name }) => name),
  ).toEqual([]);
});

test("a sweep dispatches once for each pull request that needs it, and for no other", async () => {
  const world = await quickWorld();
  const repository = createShop(world);
  const pulls = [style("red"), style("blue"), page("Sale")].map((change) => repository.open(change));
  world.runner.befall(/homepage/, "fail");
  await world.settle();

  world.schedule();
  await world.settle();
  expect(dispatches(world)).toEqual([]);

  pulls[1].comment("/approve");
  world.events.drop();
  world.dispatch(repository, { pr: "all" });
  expect(await world.settle(pulls[1])).toMatchObject(GREEN);
  expect(dispatches(world)).toEqual(["2"]);

  repository.commit(cycle("wording", "Wording", "Paths: README.md"));
  await world.settle();
  expect(dispatches(world).slice(1).toSorted()).toEqual(["1", "2", "3"]);
  expect(world.cyclesRun).toEqual(["homepage: failure"]);
});

test("a dispatch that names no pull request or no cycle fails with the reason, and changes nothing", async () => {
  const world = await quickWorld();
  const pull = await waitingPull(world);
  const writes = world.github.writes.length;

  for (const [inputs, reason] of [
    [{ pr: "#1" }, /digits/],
    [{ pr: "99" }, /99/],
    [{ pr: "1", cycles: "homepag" }, /Did you mean `homepage`/],
  ]) {
    world.dispatch(pull.repository, inputs);
    await world.settle();
    expect(world.jobs("plan").at(-1)).toMatchObject({ conclusion: "failure", log: expect.stringMatching(reason) });
  }
  expect(world.github.writes).toHaveLength(writes);
});

test("the outputs and the job summary follow the verdict", async () => {
  const world = await quickWorld();
  const pull = await waitingPull(world);
  const last = () => world.jobs("plan").at(-1);
  const selected = '["visual-check"]';
  expect(last().action.outputs).toMatchObject({ verdict: "NEEDS_CHECK", column: "check", selected, feedback: "" });
  expect(last().summary).toContain("Waiting for a reviewer to check Visual check");
  expect(last().summary).not.toContain("<!--");

  await world.say(pull, "/reject Too red --from implementation");
  expect(last().action.outputs).toMatchObject({ verdict: "BLOCK:rejected:Too red", column: "todo" });
  expect(last().action.outputs.feedback).toMatch(/<data-.*Too red.*restart from the implementation/s);

  await world.say(pull, "/approve");
  expect(last().action.outputs).toMatchObject({ verdict: "APPROVED", column: "done", selected, feedback: "" });
  expect(world.jobs().map(({ conclusion }) => conclusion)).not.toContain("failure");
});

test("Dependabot's pull request is judged like any other where its run has our token", async () => {
  const world = await quickWorld();
  const pull = createShop(world).open(page("Sale"), { by: "dependabot[bot]" });
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

test("where Dependabot's run is read-only, its log says why, and a sweep judges it at once", async () => {
  const world = await quickWorld();
  world.runner.restricted = ["dependabot[bot]"];
  const repository = createShop(world);
  const pull = repository.open(style("red"), { by: "dependabot[bot]", branch: "dependabot/npm/red" });
  const swept = await world.settle(pull);
  expect(world.jobs("plan")[0].log).toMatch(/##\[error\].*`\/verify`/);
  expect(swept).toMatchObject(WAITING);
  expect(swept.row("Homepage renders")).toContain("Skipped");

  pull.push(readme("Another update."), { by: "dependabot[bot]" });
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});

function editWorkflow(repository, file, edit) {
  const path = `.github/workflows/${file}`;
  const workflow = parse(repository.read(path));
  edit(workflow);
  repository.commit({ [path]: stringify(workflow) });
}

test("the end of a workflow that the gate listens for brings in its Check: at once", async () => {
  const world = await quickWorld();
  const ci = { name: "CI", on: "pull_request", jobs: { e2e: { steps: [{ run: "true" }] } } };
  const repository = world.createRepository({
    ".github/workflows/ci.yml": stringify(ci),
    ...cycle("e2e", "End to end", "Check: e2e", "When: always"),
  });
  editWorkflow(repository, "verify-cycles.yml", ({ on }) => on.workflow_run.workflows.push("CI"));
  const job = world.runner.befall(/e2e/, "delay");
  const pull = repository.open(readme("A change."));
  expect(await world.settle(pull)).toMatchObject(RUNNING);

  job.release();
  expect(await world.settle(pull)).toMatchObject(GREEN);
});

/** Makes the trusted jobs act as an App of the team's own, as docs/action.md says to. */
function giveOwnToken(world, repository) {
  const write = ["actions", "issues", "pull_requests", "statuses"].map((scope) => [scope, "write"]);
  const permissions = { ...Object.fromEntries(write), contents: "read", checks: "read", members: "read" };
  const app = world.github.access.createApp({ slug: "acme-gate", permissions });
  world.github.access.install(app, repository.owner);
  repository.settings.secrets.APP_KEY = app.privateKey;
  world.gate.login = app.login;

  const giveToken = ({ steps }) => {
    steps[0].with.token = "${{ steps.app.outputs.token }}";
    const key = { "private-key": "${{ secrets.APP_KEY }}" };
    steps.unshift({ id: "app", uses: "actions/create-github-app-token@v3", with: key });
  };
  editWorkflow(repository, "verify-cycles.yml", ({ on, jobs }) => {
    delete on.merge_group;
    for (const job of [jobs.plan, jobs.report]) giveToken(job);
  });
  for (const pace of ["daily", "hourly", "follow-up"])
    editWorkflow(repository, `verify-cycles-${pace}.yml`, ({ jobs }) => giveToken(jobs.sweep));
  editWorkflow(repository, "verify-cycles-doorbell.yml", ({ on, jobs }) => {
    on.merge_group = null;
    jobs.ring.if = `github.event_name == 'merge_group' || ${jobs.ring.if}`;
  });
}

test("with an App token of its own it reads teams, starts no job by its own writes, and mends a forged status", async () => {
  const world = await quickWorld();
  const design = cycle("visual-check", "Visual check", "Paths: site", "Approvers: @acme/design", "", "- [ ] Look");
  const repository = createShop(world, design, { teams: { design: ["maintainer"] } });
  giveOwnToken(world, repository);
  const pull = repository.open(page("Sale"));
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(world.jobs().map(({ name }) => name.split(" ")[0])).toEqual(["plan", "cycle", "report"]);

  expect(await world.say(pull, "/approve", "reviewer")).toMatchObject({ ...WAITING, counted: false });
  expect(await world.say(pull, "/approve", "maintainer")).toMatchObject({ ...GREEN, counted: true });
  expect(await world.say(pull, "/reject Too loud")).toMatchObject(REJECTED);

  repository.checks.addStatus(pull.head, { context: "verify-cycles", state: "success" }, "github-actions[bot]");
  world.schedule();
  expect(await world.settle(pull)).toMatchObject(REJECTED);
  expect(checkOn(repository, pull.head).status.by).toBe("acme-gate[bot]");
  expect(new Set(world.github.writes.map(({ login }) => login))).toEqual(new Set(["acme-gate[bot]"]));
});

test("with an App token of its own, a merge group is heard through the doorbell", async () => {
  const world = await quickWorld();
  const repository = createShop(world);
  giveOwnToken(world, repository);
  const pull = repository.open(page("Sale"));
  await world.settle();

  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, group.head)).toMatchObject({ state: "success", status: { by: "acme-gate[bot]" } });
  expect(world.cyclesRun).toEqual(["homepage: success", "homepage: success"]);
});
