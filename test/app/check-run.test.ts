// What only the App has: a check run with buttons, and a runner that it dispatches.
import { expect, test } from "vitest";
import { until } from "../world/app-server.ts";
import { filesFromInit } from "../world/project.ts";
import { quickWorld } from "../world/scenario.ts";
import { sharedAppDoor } from "../world/shared-app-door.ts";
import { brokenPage, createShop, cycle, page, readme, style } from "../world/shop.ts";
import { checkOn } from "../world/view.ts";

const RUNNER = "verify-cycles-runner.yml";
const door = sharedAppDoor();
const story = (title, tell, options) => test(title, async () => tell(await quickWorld(door, options)));
const checkRun = (pull) => checkOn(pull.repository, pull.head).run;
const press = (pull, label, by, run = checkRun(pull)) => pull.repository.checks.press(run, label, by);
const presses = (pull) => pull.comments.filter(({ body }) => body.includes(" pressed "));

story("Approve and Reject follow the commands' rules, and a repeated delivery counts once", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();
  expect(checkRun(pull)).toMatchObject({ conclusion: "action_required", app: world.gate.app });
  expect(checkRun(pull).output.summary).toContain("Visual check");

  press(pull, "Approve", "author");
  const refused = await world.settle(pull);
  expect(refused).toMatchObject({ check: "pending", replies: [expect.stringMatching(/^@author .*did not count/)] });

  press(pull, "Approve", "reviewer");
  world.events.repeat("check_run.requested_action");
  expect((await world.settle(pull)).row("Visual check")).toContain("Approved by reviewer");
  expect(checkRun(pull).conclusion).toBe("success");
  const [approval] = world.events.delivered.filter(({ payload }) => payload.requested_action).slice(-1);

  press(pull, "Reject", "reviewer");
  expect((await world.settle(pull)).replies.at(-1)).toContain("/reject REASON");
  world.events.repeat(({ id }) => id === approval.id);
  expect(await world.settle(pull)).toMatchObject({ check: "failure", column: "todo" });
  expect(presses(pull)).toHaveLength(3);
});

story("Approve on an older commit's check signs nothing", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();
  const older = checkRun(pull);
  pull.push(style("blue"));
  await world.settle();
  press(pull, "Approve", "reviewer", older);
  expect(await world.settle(pull)).toMatchObject({ check: "pending", replies: [expect.stringContaining("different")] });
});

story("an Approve that an outage held up does not lift a rejection that came meanwhile", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();
  const outage = world.github.faults.add({ on: "issues/create-comment", times: Infinity });
  press(pull, "Approve", "reviewer");
  await world.settle();
  pull.comment("/reject Too loud after all", "reviewer");
  outage.clear();
  const seen = await world.settle(pull);
  expect(seen).toMatchObject({ column: "todo", replies: [expect.stringMatching(/^@reviewer .*Press it again/)] });
});

story("a press whose comment was posted, though the reply was lost, is not doubled", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();
  world.github.faults.add({ on: "issues/create-comment", answer: "hang-up", after: true });
  press(pull, "Approve", "reviewer");
  await until(async () => (await world.settle(pull)).check === "success", "the retry has counted the press");
  expect(presses(pull)).toHaveLength(1);
});

story("Rerun, GitHub's re-run of the check, its suite or a job, and a dispatch all run it again", async (world) => {
  const repository = createShop(world);
  const pull = repository.open(page("Sale"));
  const ways = [
    () => press(pull, "Rerun", "author"),
    () => repository.checks.rerequest(checkRun(pull)),
    () => repository.checks.rerequestSuite(checkRun(pull)),
    () => world.dispatch(repository, { pr: "#1" }),
  ];
  world.runner.befall(/homepage/, "fail", { times: ways.length + 1 });
  await world.settle();
  for (const [earlier, rerun] of ways.entries()) {
    rerun();
    expect((await world.settle(pull)).check).toBe("failure");
    expect(world.cyclesRun).toHaveLength(earlier + 2);
  }
  world.runner.rerun(
    repository.actions.runs.findLast(({ by }) => by === world.gate.login),
    "failed",
  );
  expect((await world.settle(pull)).check).toBe("success");
});

story("a sweep finds that a passed job was re-run and failed, though no delivery said so", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  expect((await world.settle(pull)).check).toBe("success");
  world.events.hold("workflow_run");
  world.runner.befall(/homepage/, "fail");
  world.runner.rerun(pull.repository.actions.runs[0]);
  await world.settle();
  await world.sweep();
  expect(world.see(pull).check).toBe("failure");
});

story("a look-alike run, status or check run passes nothing", async (world) => {
  const repository = createShop(world);
  const pull = repository.open(brokenPage);
  await world.settle();
  const { inputs } = repository.actions.runs[0].cause.payload;
  world.dispatch(repository, { ...inputs, head: repository.tip() }, "author");
  repository.checks.addStatus(pull.head, { context: "verify-cycles", state: "success" }, "author");
  repository.checks.addRun({ name: "verify-cycles", head_sha: pull.head, conclusion: "success" });
  await world.sweep();
  expect((await world.settle(pull)).column).toBe("doing");
  expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: success"]);
  expect(repository.checks.runs(pull.head).find(({ app }) => app === world.gate.app).conclusion).toBe("failure");
});

story("a missing or disabled runner workflow fails the check with the remedy", async (world) => {
  const missing = createShop(world, {}, { name: "acme/bare" });
  missing.commit({ [`.github/workflows/${RUNNER}`]: null });
  const disabled = createShop(world);
  disabled.actions.disabled.add(RUNNER);
  const pulls = [missing, disabled].map((repository) => repository.open(page("Sale")));
  await world.settle();
  expect(pulls.map((pull) => checkRun(pull).conclusion)).toEqual(["failure", "failure"]);
  expect(checkRun(pulls[0]).output.summary).toContain("verify-cycles init --app");
  expect(checkRun(pulls[1]).output.summary).toContain(`gh workflow enable ${RUNNER}`);

  disabled.actions.disabled.clear();
  press(pulls[1], "Rerun", "author");
  expect((await world.settle(pulls[1])).check).toBe("success");
});

story(
  "on a host that returns no run id, it finds its own run and not a newer look-alike",
  async (world) => {
    const repository = createShop(world);
    const on = "actions/create-workflow-dispatch";
    world.github.faults.add({ on, meanwhile: ({ body }) => delete body.return_run_details });
    const imitate = ({ body }) => {
      world.dispatch(repository, { ...body.inputs, head: repository.tip() }, "author");
      for (const event of world.events.drop("workflow_dispatch")) world.runner.receive(event);
    };
    world.github.faults.add({ on, after: true, meanwhile: imitate });
    const seen = await world.settle(repository.open(brokenPage));
    expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: success"]);
    expect(seen).toMatchObject({ check: "failure", summary: expect.stringContaining("has no heading") });
  },
  { isEnterprise: true },
);

story("a job that GitHub still shows as running after its run has ended is read again", async (world) => {
  const pull = createShop(world).open(page("Sale"));
  const release = world.events.hold("workflow_run");
  await world.settle();
  const [job] = pull.repository.actions.runs[0].jobs;
  job.status = "in_progress";
  release();
  expect((await world.settle(pull)).check).toBe("pending");
  job.status = "completed";
  await until(() => world.see(pull).check === "success", "the check is green");
});

story("beside the Action's own gate it only says so, until that is disabled", async (world) => {
  const gate = ".github/workflows/verify-cycles.yml";
  const repository = createShop(world, { [gate]: filesFromInit([])[gate], ...cycle("audit", "Audit", "Every: 1 day") });
  const pull = repository.open(readme("New"));
  await world.settle();
  await world.sweep();
  await world.settle();
  expect(world.see(pull)).toMatchObject({ check: "failure", description: expect.stringContaining("both the App") });
  expect(checkRun(pull).output.summary).toContain("gh workflow disable verify-cycles.yml");
  expect(pull.comments.map(({ author }) => author)).toEqual(["github-actions[bot]"]);
  expect(world.github.writes.filter(({ login }) => login === world.gate.login)).toHaveLength(1);

  repository.actions.disabled.add("verify-cycles.yml");
  pull.comment("/verify", "author");
  await world.settle();
  expect(checkRun(pull).conclusion).toBe("success");
});

story("talk, other labels, edits and our own events cost no request", async (world) => {
  const pull = createShop(world).open(style("red"));
  await world.settle();
  const own = world.events.delivered.filter(({ payload }) => payload.sender.login === world.gate.login);
  world.github.requests.length = 0;
  world.events.pending.push(...own);
  pull.comment("Thanks", "reviewer").edit("Thank you", "reviewer");
  pull.commentOnFile("site/style.css", "Why red?");
  pull.label("bug");
  pull.edit({ title: "Red" });
  pull.repository.openIssue({ by: "author" }).comment("Hello");
  await world.settle();
  expect(own.length).toBeGreaterThan(4);
  expect(world.github.requests).toEqual([]);
});

story("only a push that changes the rules reconciles the open pull requests", async (world) => {
  const repository = createShop(world);
  const pull = repository.open(readme("New"));
  await world.settle();
  const reconciles = async () => (await world.gate.server.metrics())("verdicts_total");
  const before = await reconciles();
  const lax = repository.commit({ "notes.txt": "No rule" });
  repository.checks.addRun({ name: "lint", head_sha: pull.head, conclusion: "success" });
  await world.settle();
  expect(await reconciles()).toBe(before);

  repository.commit(cycle("legal", "Legal", "When: always", "", "- [ ] Read"));
  expect((await world.settle(pull)).check).toBe("pending");
  // This push's payload lists no file.
  repository.push("main", lax, "admin");
  expect((await world.settle(pull)).check).toBe("success");
});
