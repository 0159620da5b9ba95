import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/warm-repo.ts";
import { critic, plan, planStep, report, service, TASK } from "./artifacts.mjs";
import { GATE, messages, runFolder, scriptedRun } from "./scripted-run.ts";

const soft = (count) => ({ verdict: "SOFT_FAIL", blockers: Array.from({ length: count }, (_, n) => `Fault ${n + 1}`) });
const rounds = (repo) => repo.calls().filter(({ key }) => key === "critic").length;
const restartFrom = (phase) => ({ outcome: "RESTART_REQUIRED", restartFrom: phase });

test("takes a request through every phase to SUCCESS, which leaves the work verified", async () => {
  const repo = await scriptedRun(
    { "PLAN.md": [{ text: plan([planStep("P01"), planStep("P02")]) }], critic: [{ print: true }] },
    {
      planned: false,
      files: { ".claude/verify-cycles/keys.md": '# No key\n\nRun: test -z "$OPENAI_API_KEY"\nPaths: src\n' },
    },
  );
  const { code, stdout, stderr } = await repo.cli(["flow", "run"], { env: { OPENAI_API_KEY: "own-key" } });

  expect([code, stdout.trim().split("\n").at(-1)]).toEqual([0, "SUCCESS"]);
  expect(stderr).toContain(
    `implementation: implementer (P02, round 1)\n  passed: ${GATE}\n  passed: node src/p02.js\n  passed: cycle keys\n`,
  );
  expect(repo.names()).toEqual([
    "TASK.md",
    "PLAN.md",
    "plan critic",
    "implementer P01 1",
    "critic P01 1",
    "implementer P02 1",
    "critic P02 1",
    "reporter",
  ]);
  expect(repo.calls()[0].prompt).toContain("> Add the greeting");
  expect(repo.calls()[3].env).toMatchObject({
    OPENAI_API_KEY: "own-key",
    VERIFY_CYCLES_FLOW: "1",
    VERIFY_CYCLES_FLOW_RUN: "first",
    VERIFY_CYCLES_FLOW_AGENT: "builder",
    VERIFY_CYCLES_FLOW_MODEL: "small-model",
  });
  expect(repo.read(`${runFolder()}/steps/P02/cycle-01-checks.md`)).not.toContain("p01.js");
  expect(repo.read(`${runFolder()}/steps/P02/cycle-01-critic.md`)).toBe(critic(["src/p02.js"]));
  expect(repo.read(`${runFolder()}/cycle.md`).match(/(?<=Transition: ).*|SUCCESS/g)).toEqual([
    "preflight -> task",
    "task -> plan",
    "plan -> implementation",
    "implementation -> verification",
    "SUCCESS",
  ]);
  expect(await repo.check()).toEqual({
    outcome: "SUCCESS",
    phase: "verification",
    restartFrom: null,
    problems: [],
    warnings: [],
  });

  expect((await repo.cli(["status"])).stdout).toMatch(/^Verified/);

  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.calls()).toHaveLength(8);
});

test.each([true, false])("SOFT_FAIL goes round again, with carry-forward: %s", async (carry) => {
  const repo = await scriptedRun({ critic: [soft(1), {}] }, { flow: { "carry-forward": carry } });
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.calls()[2].name).toBe("implementer P01 2");
  expect(repo.calls()[2].prompt.includes("> - Fault 1")).toBe(carry);
  expect(repo.read("STEP.md")).toContain("Cycles completed: 2");
});

test.each([
  ["PASS", {}, {}],
  ["an accepted SOFT_FAIL", soft(1), { "accept-soft-fail": true }],
])("%s does not accept a step whose checks fail, whatever the implementer says", async (_, turn, flow) => {
  const implementer = [{ write: { broken: "yes" } }, { write: { broken: "" } }];
  const repo = await scriptedRun({ implementer, critic: [turn] }, { flow });
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(rounds(repo)).toBe(2);
  expect(repo.calls()[2].prompt).toContain(`\`${GATE}\` -> FAIL`);
});

test.each([
  ["flawed-plan", "plan"],
  ["wrong-assumption", "plan"],
  ["unclear-intent", "task"],
  ["blocker", "implementation"],
])("HARD_FAIL for %s restarts from %s", async (cause, phase) => {
  const repo = await scriptedRun({ critic: [{ verdict: "HARD_FAIL", cause, blockers: ["No such API"] }] });
  const result = await repo.run();
  expect(result).toMatchObject({ ...restartFrom(phase), phase: "implementation" });
  expect(messages(result)).toContain("No such API");
  expect(await repo.check()).toEqual(result);
  expect(repo.read("STEP.md")).toContain("Status: BLOCKED");
});

test("without stop-on-hard-fail, a HARD_FAIL goes round again", async () => {
  const repo = await scriptedRun({ critic: [{ verdict: "HARD_FAIL" }, {}] }, { flow: { "stop-on-hard-fail": false } });
  expect([(await repo.run()).outcome, rounds(repo)]).toEqual(["SUCCESS", 2]);
});

test("changing files is no progress, even in the long-running mode", async () => {
  const repo = await scriptedRun({ critic: [soft(1), soft(2), soft(1)] }, { flow: { "max-rounds": "unbounded" } });
  const result = await repo.run();
  expect(result).toMatchObject(restartFrom("plan"));
  expect(messages(result)).toContain("no progress in 3 rounds");
  expect(rounds(repo)).toBe(4);
});

test("five rounds end BLOCKED, and the long-running mode goes on from there", async () => {
  const repo = await scriptedRun({ critic: [...[5, 4, 3, 2, 1].map(soft), {}] });
  const result = await repo.run();
  expect([result.outcome, rounds(repo)]).toEqual(["BLOCKED", 5]);
  expect(messages(result)).toContain("Raise flow.max-rounds");

  const config = JSON.parse(repo.read(".github/verify-cycles.yml"));
  repo.write({ ".github/verify-cycles.yml": JSON.stringify({ flow: { ...config.flow, "max-rounds": "unbounded" } }) });
  expect([(await repo.run()).outcome, rounds(repo)]).toEqual(["SUCCESS", 6]);
});

test("a plan is refined three times with the gate's problems, and then the run is BLOCKED", async () => {
  const flawed = { text: plan().replace("- **Critic**: checker\n", "") };
  const repo = await scriptedRun({ "PLAN.md": [flawed, flawed, flawed, flawed, {}] }, { planned: false });
  expect(await repo.run()).toMatchObject({ outcome: "BLOCKED", phase: "plan" });
  expect(repo.names()).toEqual(["TASK.md", "PLAN.md", "PLAN.md", "PLAN.md", "PLAN.md"]);
  expect(repo.calls()[2].prompt).toContain("P01 has no critic");
  expect((await repo.run()).outcome).toBe("SUCCESS");
});

test("a planner that cannot tell what is wanted sends the run back to the task", async () => {
  const text = plan([]).replace("Add the greeting modules", "(to be confirmed: which greeting?)");
  const repo = await scriptedRun({ "PLAN.md": [{ text }, {}] }, { planned: false });
  expect(await repo.run()).toMatchObject({ ...restartFrom("task"), phase: "plan" });

  await repo.cli(["flow", "restart", "--from", "task", "The English one"]);
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.calls()[2]).toMatchObject({ name: "TASK.md", prompt: expect.stringContaining("> The English one") });
});

test("order: dependencies takes a step after those it depends on", async () => {
  const planned = plan([planStep("P01", "P02"), planStep("P02")]);
  const repo = await scriptedRun({}, { planned, flow: { order: "dependencies" } });
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.names().slice(0, 3)).toEqual(["implementer P02 1", "critic P02 1", "implementer P01 1"]);
  expect((await repo.check()).outcome).toBe("SUCCESS");
});

test("restart-on restarts by itself, from restart-from, and has what the last run left reviewed again", async () => {
  const repo = await scriptedRun(
    {
      implementer: [{ write: { "left.txt": "x" } }, {}],
      critic: [{ verdict: "HARD_FAIL", blockers: ["No such API"] }, {}],
    },
    { flow: { "restart-on": ["blocker"], "restart-from": "plan" } },
  );
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.names()).toEqual([
    "implementer P01 1",
    "critic P01 1",
    "PLAN.md",
    "plan critic",
    "implementer P01 1",
    "critic P01 1",
    "reporter",
  ]);
  expect(repo.calls()[2].prompt).toContain("No such API");
  expect(repo.calls()[5].prompt).toContain("`left.txt`");
  expect(repo.read(`${runFolder()}/steps/P01/cycle-01-critic.md`)).toContain("HARD_FAIL");
});

test("max-restarts ends BLOCKED", async () => {
  const repo = await scriptedRun(
    { critic: [{ verdict: "HARD_FAIL" }] },
    { flow: { "restart-on": ["blocker"], "max-restarts": 1 } },
  );
  const result = await repo.run();
  expect(result.outcome).toBe("BLOCKED");
  expect(messages(result)).toContain("flow.max-restarts");
  expect(readdirSync(join(repo.dir, ".github/agent-state/runs"))).toHaveLength(2);
});

test("a file outside the scope is put before the critic, and missing it is a HARD_FAIL", async () => {
  const repo = await scriptedRun({
    implementer: [{ write: { "lib/extra.js": "x" } }],
    critic: [{ overlook: "lib/extra.js" }],
  });
  const result = await repo.run();
  expect(repo.calls()[1].prompt).toContain("> - Outside the step's scope:\n>   - `lib/extra.js`\n>\n");
  expect(result).toMatchObject(restartFrom("implementation"));
  expect(messages(result)).toContain('"lib/extra.js" changed but was not reviewed');
});

test("a report that claims a pass for a command that failed fails the gate", async () => {
  const ran = join(scratch(), "ran");
  const onlyOnce = `test ! -e ${ran} && touch ${ran}`;
  const repo = await scriptedRun(
    { reporter: [{ text: report([onlyOnce]) }] },
    { flow: { "quality-gates": [onlyOnce] } },
  );
  const result = await repo.run();
  expect(result).toMatchObject({ ...restartFrom("implementation"), phase: "verification" });
  expect(messages(result)).toContain("is reported as passed, but it failed when verify-cycles ran it");
  expect(await repo.check()).toEqual(result);
});

test("an agent may keep its round in the other folder, and git may ignore the artifacts", async () => {
  const write = { ".github/agent-state/cycles/P01/cycle-01-service.md": service("P01") };
  const repo = await scriptedRun(
    { implementer: [{ text: "", write }] },
    { files: { ".gitignore": ".github/agent-state\nSTEP.md\n" } },
  );
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.read(`${runFolder()}/steps/P01/cycle-01-service.md`)).toBe(service("P01"));
});

test("a command that only a report names is unverified, and is not run; check follows the config", async () => {
  const repo = await scriptedRun({ reporter: [{ text: report([GATE, "touch named"]) }] });
  const { outcome, warnings } = await repo.run();
  expect([outcome, existsSync(join(repo.dir, "named"))]).toEqual(["SUCCESS", false]);
  expect(warnings).toEqual([expect.stringContaining('"touch named" is unverified')]);

  repo.write({ ".github/verify-cycles.yml": "flow: { quality-gates: [lint] }" });
  expect(messages(await repo.check())).toContain('"lint" is a required check');
});

test.each([
  ["implementer", "TASK.md", `${TASK}More.\n`, "task"],
  ["implementer", "PLAN.md", plan().replace("exits 0", "exists"), "plan"],
  ["implementer", "REPORT.md", report(), "implementation"],
  ["implementer", `${runFolder()}/steps/P01/cycle-01-critic.md`, critic(["src/p01.js"]), "implementation"],
  ["critic", "src/p01.js", "// mended after the checks\n", "implementation"],
  ["reporter", "src/new.js", "// never reviewed\n", "implementation"],
])("the %s changing %s fails the gate", async (role, file, text, phase) => {
  const repo = await scriptedRun({ [role]: [{ write: { [file]: text } }] });
  const result = await repo.run();
  expect(result).toMatchObject({ ...restartFrom(phase), problems: [{ file }] });
  expect(await repo.check()).toEqual(result);
});

test.each([
  ["is not set", {}, { agents: { implementer: undefined } }, "Set flow.agents.implementer"],
  ["is missing", {}, { agents: { implementer: "no-such-agent -p" } }, "command was not found"],
  ["fails", { exit: 3 }, {}, 'failed with exit code 3, saying "out of credit"'],
  ["hangs", { hang: true }, { timeout: "1s" }, "did not finish in 1 s"],
  ["writes nothing", { text: "" }, { "max-plan-refinements": 1 }, "cycle-01-service.md: This is missing"],
])("an agent that %s ends BLOCKED with the cause", async (_, turn, flow, cause) => {
  const repo = await scriptedRun({ implementer: [turn] }, { flow });
  const result = await repo.run();
  expect(result).toMatchObject({ outcome: "BLOCKED", phase: "implementation" });
  expect(messages(result)).toContain(cause);
  expect(repo.read(`${runFolder()}/cycle.md`)).toContain("BLOCKED in implementation");
  expect(existsSync(join(repo.dir, runFolder(), "steps/P01/cycle-01-service.md"))).toBe(false);
});
