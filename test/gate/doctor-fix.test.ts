import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { connect } from "../../src/github/api/client.ts";
import { fix } from "../../src/tools/doctor/fix/fix.ts";
import { GATE_WORKFLOW } from "../../src/tools/init/workflows.ts";
import { breaks, docs } from "../world/ci.ts";
import { commandLineTool } from "../world/ci-shapes.ts";
import { actionDoor, isFullMatrix } from "../world/doors.ts";
import { filesFromInit, project, WITH_COPY } from "../world/project.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, shop } from "../world/shop.ts";
import { FAILED, GREEN } from "../world/view.ts";
import { cliIn } from "./local.ts";

const requiring = (...checks) => ({
  type: "required_status_checks",
  parameters: { strict_required_status_checks_policy: false, required_status_checks: checks },
});
const OURS = requiring({ context: "verify-cycles", integration_id: 15368 });
const results = (steps) => steps.map(({ result }) => result);

/** The arguments of a command in the README's first steps. */
const inReadme = (command) =>
  new RegExp(`^verify-cycles (${command}.*?) +#`, "m").exec(readFileSync(`${project}/README.md`, "utf8"))[1].split(" ");

/** Lets jobs run while a command waits for one. */
async function meanwhile(world, command) {
  while ((await Promise.race([command, sleep(50, "running")])) === "running") await world.settle();
  return command;
}

async function fixAs(repository, login, { confirm = async () => true, lacks } = {}) {
  const { github } = repository;
  return fix(await connect(repository.fullName, github.access.userToken(login, { lacks }), github.url), {
    confirm,
    tell() {},
  });
}

test("a repository with CI gets to a required check through init --from-ci, a merge and doctor --fix", async () => {
  const world = await quickWorld();
  const repository = world.github.createRepository({ files: commandLineTool, isPrivate: false });
  const old = requiring({ context: "format" }, { context: "arm (linux)" });
  repository.settings.rules.main = [structuredClone(old)];
  const waiting = repository.open(docs("Hats"));
  const setUp = repository.open(filesFromInit([WITH_COPY, ...inReadme("init").slice(1)], commandLineTool));
  await world.settle();
  // Its select job finds no copy on the default branch, so every job runs.
  expect(world.jobs(/^arm/).map(({ conclusion }) => conclusion)).toEqual(["success", "success"]);
  expect(await fixAs(repository, "admin")).toMatchObject([{ result: "left", text: expect.stringMatching(/^Merge/) }]);

  setUp.merge();
  world.events.drop();
  const cli = cliIn(repository, "admin");
  const shown = await cli(inReadme("doctor"));
  expect(shown.stdout).toMatch(/^Add an Actions policy.*Pass --yes.*^Run the gate.*^Add a ruleset/ms);
  expect([shown.code, world.github.writes]).toEqual([1, []]);

  const { steps, findings } = (await meanwhile(world, cli(["doctor", "--fix", "--yes", "--json"]))).json();
  expect(results(steps)).toEqual(["done", "done", "done"]);
  expect(repository.settings.rules.main).toEqual([old, OURS]);
  expect(findings.filter(({ status }) => status === "stuck")).toMatchObject([
    {
      message: expect.stringContaining('main requires "arm (linux)". When selection skips'),
      remedy: expect.stringMatching(/^Once/),
    },
  ]);
  expect(await world.settle(waiting)).toMatchObject(GREEN);
  expect(await fixAs(repository, "admin")).toEqual([]);
  if (!isFullMatrix) return;

  expect(await world.settle(repository.open(breaks("build")))).toMatchObject(FAILED);
  expect(world.jobs(/^cycles$/).at(-1).action.outputs).toEqual({ skipped: "[]" });
});

test("a token that may not take a step gets it as a command, which names every event, and nothing is written", async () => {
  const world = await quickWorld();
  const repository = createShop(world, {}, { isPrivate: false });
  const steps = await fixAs(repository, "reviewer");
  expect([results(steps), world.github.writes]).toEqual([["left", "waiting", "waiting"], []]);
  const pasted = ({ command }) => JSON.parse(execFileSync("sh", ["-c", command.split(" | gh api ")[0]]));
  const { on } = parse(filesFromInit(actionDoor.initFlags)[GATE_WORKFLOW]);
  const events = [...Object.keys(on), "status", "check_run", "schedule"];
  expect(pasted(steps[0]).rules[0].parameters.allowed_events).toEqual(events);
  expect(pasted(steps[2]).rules).toEqual([OURS]);

  repository.isPrivate = true;
  expect(results(await fixAs(repository, "admin", { lacks: ["actions"] }))).toEqual(["left", "waiting"]);
  expect(await meanwhile(world, fixAs(repository, "reviewer"))).toMatchObject([
    { result: "done" },
    {
      result: "left",
      reason: expect.stringContaining("admin"),
      command: expect.stringContaining("acme/shop/rulesets"),
    },
  ]);
});

test("the check is not required while the default branch has no cycle, as when git ignored them", async () => {
  const world = await quickWorld();
  const files = Object.entries(filesFromInit(actionDoor.initFlags)).filter(([file]) => file.startsWith(".github/"));
  const repository = world.github.createRepository({ files: Object.fromEntries(files) });
  expect(await fixAs(repository, "admin")).toMatchObject([
    { result: "left", text: expect.stringContaining("On main: There are no cycles") },
  ]);
  expect(world.github.writes).toEqual([]);
});

test("doctor does not send a check out of the rules while no required cycle waits for it", async () => {
  const world = await quickWorld();
  const files = filesFromInit([WITH_COPY, "--from-ci"], commandLineTool);
  const build = ".claude/verify-cycles/build.md";
  const optional = files[build].replace(/^Check:/m, "Required: no\nCheck:");
  const repository = world.github.createRepository({ files: { ...commandLineTool, ...files, [build]: optional } });
  repository.settings.rules.main = [requiring({ context: "arm (linux)" })];
  const { stdout } = await cliIn(repository, "admin")(["doctor"]);
  expect(stdout).toContain('First give a required cycle a "Check:" for "arm (linux)", which none waits for.');
});

test("the check is not required after a no, a run that fails, or a policy that blocks the gate", async () => {
  const world = await quickWorld();
  const repository = createShop(world);
  expect(results(await fixAs(repository, "admin", { confirm: async () => false }))).toEqual(["declined", "waiting"]);
  expect(world.github.writes).toEqual([]);

  world.runner.befall(/./, "fail");
  expect(await meanwhile(world, fixAs(repository, "admin"))).toMatchObject([
    { result: "left", reason: expect.stringContaining("/actions/runs/") },
    { result: "waiting" },
  ]);

  const rules = [{ type: "restrict_action_events", parameters: { allowed_events: ["push"] } }];
  const policy = { name: "strict", enforcement: "active", rules };
  repository.isPrivate = false;
  repository.settings.policies = [structuredClone(policy)];
  const [first] = await fixAs(repository, "admin");
  expect(first).toMatchObject({ result: "left", text: expect.stringContaining("blocks pull_request_target") });
  expect(repository.settings).toMatchObject({ policies: [policy] });
  expect(repository.settings.rules).toEqual({});
});

test("the App's check is required from the App that wrote it, on each listed branch, beside a rule that anyone can meet", async () => {
  const { github } = await quickWorld();
  const config = { ".github/verify-cycles.yml": "branches: [main, next, release/*]" };
  const repository = github.createRepository({ files: { ...shop, ...filesFromInit(["--app"]), ...config } });
  repository.settings.rules.main = [requiring({ context: "verify-cycles" })];
  expect(await fixAs(repository, "admin")).toMatchObject([
    { result: "left", text: expect.stringContaining("/verify") },
  ]);

  const app = github.access.createApp({ slug: "our-gate" });
  repository.checks.addRun({ name: "verify-cycles", head_sha: repository.open(docs("Hats")).head }, app);
  expect(results(await fixAs(repository, "admin"))).toEqual(["done"]);
  expect(repository.settings.rules).toEqual({
    main: [requiring({ context: "verify-cycles" }), requiring({ context: "verify-cycles", integration_id: app.id })],
  });
});
