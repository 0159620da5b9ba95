import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { createRepo, project } from "../support/repo.ts";
import { actionDoor } from "../world/doors.ts";
import { ACTION, WITH_COPY } from "../world/project.ts";
import { worldForTest } from "../world/scenario.ts";
import { brokenPage, createShop, gutted, page, style } from "../world/shop.ts";
import { act, findProgram, releasedAction } from "./act.ts";

/** The shop on an Enterprise host, and a way to have act carry out the gate's run for its last event of a kind. */
async function shopUnderAct(action, options) {
  const world = await worldForTest(actionDoor, { isEnterprise: true });
  const repository = createShop(world, {}, options);
  const { OPENAI_API_KEY, ...variables } = world.modelEnv;

  async function deliver(name, event, pull) {
    const cause = world.events.drop().findLast((each) => each.name === name);
    const workflow = repository.actions.workflow("verify-cycles.yml");
    const run = repository.actions.addRun({
      workflow,
      event,
      cause,
      sha: repository.tip(),
      branch: "main",
      by: "author",
    });
    const { output } = await act(repository, run, { action, secrets: { OPENAI_API_KEY }, variables });
    const ran = run.jobs.filter(({ conclusion }) => conclusion !== "skipped");
    const jobs = ran.map(({ name, conclusion }) => `${name.replace(/^cycle \S+/, "cycle")}: ${conclusion}`);
    return { ...world.see(pull), jobs, output };
  }
  return { repository, deliver };
}

test("gutted-copy: under act, a pull request that guts the copied Action, and breaks a cycle, still fails", async () => {
  const { repository, deliver } = await shopUnderAct(null, { init: [WITH_COPY] });
  const seen = await deliver("pull_request", "pull_request_target", repository.open({ ...gutted, ...brokenPage }));
  expect(seen.jobs, seen.output).toEqual(["plan: success", "cycle homepage: failure", "report: success"]);
  expect(seen.check).toBe("failure");
  expect(seen.summary).toContain("site/index.html has no heading");
});

test("act runs the workflow from init --ghes, with the released bundle, through a failing and a passing pull request", async () => {
  const { repository, deliver } = await shopUnderAct(releasedAction());
  const failing = await deliver("pull_request", "pull_request_target", repository.open(brokenPage));
  expect(failing.jobs, failing.output).toEqual(["plan: success", "cycle homepage: failure", "report: success"]);
  expect(failing).toMatchObject({ check: "failure", column: "doing" });
  expect(failing.summary).toContain("site/index.html has no heading");

  const pull = repository.open({ ...page("Sale"), ...style("red") });
  const passing = await deliver("pull_request", "pull_request_target", pull);
  expect(passing.jobs, passing.output).toEqual(["plan: success", "cycle homepage: success", "report: success"]);
  expect(passing).toMatchObject({ check: "pending", column: "check" });

  pull.comment("Thanks!");
  expect((await deliver("issue_comment", "issue_comment", pull)).jobs).toEqual([]);

  pull.comment("/approve");
  const approved = await deliver("issue_comment", "issue_comment", pull);
  expect(approved, approved.output).toMatchObject({ check: "success", column: "done", jobs: ["plan: success"] });
});

function lint(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(findProgram(program), args, { cwd, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

test.each([[[]], [["--app"]], [["--action", ACTION]]])(
  "actionlint and zizmor accept what init --ghes %j writes",
  async (flags) => {
    const repo = createRepo({ "package.json": '{"scripts":{"test":"node --test"}}', "package-lock.json": "{}" });
    expect((await repo.cli(["init", "--ghes", ...flags])).code).toBe(0);
    lint(repo.dir, "actionlint");
    lint(repo.dir, "zizmor", "--offline", "--strict-collection", ".github/workflows");
  },
);

test("actionlint accepts this repository's own workflows, but for the two keys that it predates", () => {
  lint(project, "actionlint", "-ignore", 'unexpected key "(cache-mode|queue)"');
});
