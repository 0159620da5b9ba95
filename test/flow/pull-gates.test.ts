import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitTree } from "../../src/change/local-trees.ts";
import { FLOW_DEFAULTS } from "../../src/rules/config/flow-settings.ts";
import { pullGates } from "../../src/tools/flow/pull-gates.ts";
import { createRepo } from "../support/warm-repo.ts";
import { completeRun, critic, STEPS, service, TASK } from "./artifacts.mjs";
import { memoryTree } from "./memory-tree.ts";

const files = completeRun();
const all = Object.keys(files);
const gates = (changed, extra = {}) => pullGates(memoryTree({ ...files, ...extra }), changed, FLOW_DEFAULTS);
const states = (rows) => rows.map(({ state, restartFrom }) => restartFrom ?? state);

test("a complete run passes four gates, and gives the report's claims", async () => {
  const rows = await gates(all);
  expect(rows.map(({ phase }) => phase)).toEqual(["task", "plan", "implementation", "verification"]);
  expect(states(rows)).toEqual(["passed", "passed", "passed", "passed"]);
  expect(rows[3].claims).toEqual(["node src/p01.js"]);
});

test.each([
  ["TASK.md", ["task", "not-reached", "not-reached", "not-reached"]],
  ["PLAN.md", ["passed", "plan", "not-reached", "not-reached"]],
  ["STEP.md", ["passed", "passed", "implementation", "not-reached"]],
  [`${STEPS}/P01/cycle-01-critic.md`, ["passed", "passed", "implementation", "not-reached"]],
  ["REPORT.md", ["passed", "passed", "passed", "implementation"]],
])("%s does not count when it is inherited from the base", async (file, expected) => {
  const rows = await gates(all.filter((path) => path !== file));
  expect(states(rows)).toEqual(expected);
  expect(rows.flatMap(({ problems }) => problems)).toEqual([
    { file, line: 1, message: expect.stringContaining("unchanged from the base") },
  ]);
});

test("a run inherited from the base does not hide this one", async () => {
  const inherited = { ".github/agent-state/runs/later/cycle.md": "# Run later\n" };
  expect(states(await gates(all, inherited)).at(-1)).toBe("passed");
});

test("the critics must cover every changed file between them, in any round", async () => {
  expect((await gates([...all, "src/other.js"]))[2]).toMatchObject({
    state: "failed",
    problems: [{ file: "src/other.js" }],
  });

  const rounds = {
    [`${STEPS}/P01/cycle-01-critic.md`]: critic(["src/p01.js", "src/other.js"], { verdict: "SOFT_FAIL" }),
    [`${STEPS}/P01/cycle-02-service.md`]: service("P01"),
    [`${STEPS}/P01/cycle-02-critic.md`]: critic(["src/p01.js"]),
  };
  expect((await gates([...all, ...Object.keys(rounds), "src/other.js"], rounds))[2].state).toBe("passed");
});

test("a link is not followed", async () => {
  const repo = createRepo({ "elsewhere.md": TASK });
  symlinkSync("elsewhere.md", join(repo.dir, "TASK.md"));
  const [task] = await pullGates(commitTree(repo.dir, repo.commit()), ["TASK.md"], FLOW_DEFAULTS);
  expect(task).toMatchObject({ state: "failed", problems: [{ message: expect.stringContaining("is a link") }] });
});

test("reading stops at the limit, and the gate fails", async () => {
  const large = critic(["src/p01.js"]).padEnd(200_000);
  const many = Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [`${STEPS}/P01/cycle-${n + 2}-critic.md`, large]),
  );
  const tree = memoryTree({ ...files, ...many });
  const rows = await pullGates(tree, [...all, ...Object.keys(many)], FLOW_DEFAULTS);
  expect(tree.reads.length).toBeLessThan(30);
  expect(rows[2]).toMatchObject({
    state: "failed",
    problems: [{ message: expect.stringContaining("more than 4 MiB") }],
  });
});
