import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FLOW_DEFAULTS } from "../../src/rules/config/flow-settings.ts";
import { blankArtifact } from "../../src/tools/flow/advice/templates.ts";
import { readResult } from "../../src/tools/flow/artifacts/claims.ts";
import { checkFlow } from "../../src/tools/flow/gates/check-flow.ts";
import { completeRun, plan, planStep, STEPS, stepId } from "./artifacts.mjs";
import { memoryTree } from "./memory-tree.ts";

const [TASK, PLAN, STEP, REPORT] = ["TASK.md", "PLAN.md", "STEP.md", "REPORT.md"];
const SERVICE = `${STEPS}/P02/cycle-01-service.md`;
const CRITIC = `${STEPS}/P02/cycle-01-critic.md`;
const WHOLE = /^[^]*$/;
const good = completeRun(2);

async function check(changes, settings = {}) {
  return (await checkFlow(memoryTree({ ...good, ...changes }), { settings: { ...FLOW_DEFAULTS, ...settings } })).report;
}

function edit(file, from, to) {
  const text = good[file].replace(from, () => to);
  expect(text).not.toBe(good[file]);
  return { [file]: to === null ? null : text };
}

const without = (section) => new RegExp(`## ${section}\n[^]*?(?=\n## |$)`);
const lineWith = (text) => new RegExp(`.*${text}.*\n`);
const steps = (...written) => [WHOLE, plan(written)];

const FLAWS = {
  "BLOCKED task": [
    [TASK, WHOLE, null, "TASK.md is missing"],
    [TASK, WHOLE, "x".repeat(300_000), "larger than 256 KiB"],
    [TASK, WHOLE, "PK\u0003\u0004\0\0\0", "not text"],
    [TASK, WHOLE, "```\n".repeat(6000), "too many code blocks"],
    ...["Task", "Expected Outcome", "Constraints", "Context"].map((name) => [
      TASK,
      without(name),
      "",
      `"${name}" is missing`,
    ]),
    [TASK, lineWith("printed by hand"), "", '"Context" is empty'],
    [TASK, lineWith("exits 0"), "(to be confirmed)\n", "is unknown"],
    [TASK, "Do not add a dependency", "Keep it small", "no non-goal"],
    [TASK, "Do not add a dependency.", "Non-goals: (none)", "no non-goal"],
    [TASK, "by hand today", "by TBD", "mark it (missing)"],
  ],
  "IN_PROGRESS task": [[TASK, WHOLE, blankArtifact("TASK", "Do not wait"), "Template text"]],
  "IN_PROGRESS plan": [
    [PLAN, WHOLE, null, "PLAN.md is missing"],
    [PLAN, WHOLE, blankArtifact("PLAN"), "Template text"],
  ],
  "RESTART_REQUIRED plan task": [[PLAN, "Add the greeting modules", "(missing)", "intent is unclear"]],
  "RESTART_REQUIRED plan plan": [
    ...["Research Evidence", "Summary"].map((name) => [PLAN, without(name), "", `"${name}" is missing`]),
    ...["Investigation scope", "Unknowns / open questions", "Constraints discovered", "Objective"].map((name) => [
      PLAN,
      lineWith(name),
      "",
      `has no "${name}"`,
    ]),
    [PLAN, "`src/`", "(none)", '"What was inspected" says nothing'],
    [PLAN, "It has no greeting module", "(missing)", '"Key factual observations" says nothing'],
    [PLAN, ...steps(), "no steps"],
    [PLAN, ...steps(planStep("P01"), planStep("P01")), "P01 is used twice"],
    [PLAN, ...steps(planStep("P02")), "Number the steps from P01"],
    [PLAN, ...steps(planStep("P01"), planStep("P03"), planStep("P02")), "Let the ids rise"],
    [PLAN, ...steps(planStep("P01", "P02"), planStep("P02")), "does not come before it"],
    [PLAN, ...steps(planStep("P01", "P09")), "not a step"],
    [PLAN, ...steps(...Array.from({ length: 201 }, (_, n) => planStep(stepId(n + 1)))), "more than 200 steps"],
    [PLAN, "### P02", "### ../../P02x", "has no step id"],
    [PLAN, "P02 - Add src/p02.js", "P02", "P02 has no title"],
    [PLAN, "- **Implementer**: builder\n", "", "P01 has no implementer"],
    [PLAN, "checker", "(missing)", "P01 has no critic"],
    [PLAN, "  - `src/p01.js`", "  - the greeting code", "P01 has no concrete scope"],
    [PLAN, "  - `src/p01.js`", "  - (to be confirmed)", "P01 has no concrete scope"],
    [PLAN, "`node src/p01.js` exits 0", "It looks good", "no testable definition"],
    [PLAN, "  - `node src/p01.js` exits 0\n", "", "no testable definition"],
  ],
  "IN_PROGRESS implementation": [
    [STEP, WHOLE, null, "P02 has no STEP.md"],
    [STEP, "DONE", "IN_PROGRESS", "Set it DONE"],
    [STEP, "DONE", "NOT_STARTED | IN_PROGRESS | DONE | BLOCKED", '"Status" is missing or unclear'],
    [STEP, "DONE", "NOT DONE", '"Status" is missing or unclear'],
    [STEP, "PASS", "PASS, SOFT_FAIL, HARD_FAIL", '"Latest Verdict" is missing or unclear'],
    [STEP, "PASS", "{PASS | SOFT_FAIL | HARD_FAIL | N/A}", "Template text"],
    [STEP, "completed: 1", "completed: some", '"Cycles completed" is missing or unclear'],
    [STEP, WHOLE, "x".repeat(300_000), "larger than 256 KiB"],
    [STEP, "ID: P02", "ID: ../../x", '"Active Step ID" is missing or unclear'],
    [STEP, "ID: P02", "ID: P09", "P09 is not a step"],
  ],
  "BLOCKED implementation": [
    [STEP, "DONE", "BLOCKED", "P02 is BLOCKED"],
    [STEP, "DONE\n- Active Step ID: P02", "BLOCKED\n- Active Step ID: REPORT", "This is BLOCKED"],
  ],
  "RESTART_REQUIRED implementation implementation": [
    [STEP, "PASS", "SOFT_FAIL", "DONE with the verdict SOFT_FAIL"],
    [STEP, "PASS", "HARD_FAIL", "ended in HARD_FAIL"],
    [STEP, "cycles: 1", "cycles: 3", "after 1 of at least 3"],
    [`${STEPS}/P01/STEP.md`, "ID: P01", "ID: P02", "not about P01"],
    [SERVICE, WHOLE, null, "This is missing"],
    [SERVICE, WHOLE, blankArtifact("SERVICE_RESULT"), "Template text"],
    [SERVICE, lineWith("-> PASS"), "", "No command is recorded"],
    [SERVICE, "-> PASS", "-> FAIL", "failed"],
    [SERVICE, " -> PASS", "", "no clear result"],
    [SERVICE, "  - `src/p02.js`\n", "", "No changed files are listed"],
    [CRITIC, WHOLE, null, "This is missing"],
    [CRITIC, WHOLE, blankArtifact("CRITIC_RESULT"), "Template text"],
    [CRITIC, "PASS", "PASS | SOFT_FAIL | HARD_FAIL", "no verdict"],
    [CRITIC, "PASS", "- PASS\n- SOFT_FAIL", "no verdict"],
    [CRITIC, "PASS", "SOFT_FAIL", "The verdict is SOFT_FAIL"],
    [CRITIC, "PASS", "HARD_FAIL", "The verdict is HARD_FAIL"],
    ...[
      "`src/p02.json` - APPROVE - ok",
      "`lib/src/p02.js` - APPROVE - ok",
      "`src/` - APPROVE - ok",
      "`src/p02.js`",
      "`src/p02.js` - APPROVE|ISSUE - why",
      "`a.js` - APPROVE - like `src/p02.js`",
    ].map((entry) => [CRITIC, lineWith("APPROVE"), `- ${entry}\n`, '"src/p02.js" changed but was not reviewed']),
  ],
  "RESTART_REQUIRED implementation plan": [
    [CRITIC, "PASS\n\n- Cause: (none)", "HARD_FAIL - the plan rests on a wrong assumption", "HARD_FAIL"],
  ],
  "IN_PROGRESS verification": [
    [REPORT, WHOLE, null, "REPORT.md is missing"],
    [REPORT, WHOLE, blankArtifact("REPORT"), "Template text"],
  ],
  "RESTART_REQUIRED verification implementation": [
    ...["Summary", "Deliverables", "Work Completed", "Verification"].map((name) => [
      REPORT,
      without(name),
      "",
      `"${name}" is missing`,
    ]),
    [REPORT, "✅ Done", "⚠️ Partial", "The status is Partial"],
    [REPORT, "✅ Done", "❌ Blocked", "The status is Blocked"],
    [REPORT, "✅ Done", "✅ Done | ⚠️ Partial | ❌ Blocked", "There is no status"],
    [REPORT, lineWith("Command:"), "", "names no command"],
    [REPORT, lineWith("Result:"), "", "no clear result"],
    [REPORT, "✅ passed", "❌ 2 failed", "did not pass"],
    [REPORT, "✅ passed", "❌\n  - Exception: (none)", "did not pass"],
    [REPORT, "✅ passed", "❌ Exception: null is not an object", "did not pass"],
    [REPORT, "✅ passed", "❌ because the parser is broken", "did not pass"],
    [REPORT, "✅ passed", "failed with exception in the parser", "did not pass"],
    [REPORT, "✅ passed", "(not run)", "was not run"],
    [REPORT, "- (none)", "- Load figures: (missing)", "no mitigation"],
  ],
};

describe.each(Object.entries(FLAWS))("%s", (expected, flaws) => {
  test.each(flaws.map(([file, from, to, message]) => [file, message, from, to]))(
    "%s: %s",
    async (file, message, from, to) => {
      const { outcome, phase, restartFrom, problems } = await check(edit(file, from, to));
      expect([outcome, phase, restartFrom].join(" ").trim()).toBe(expected);
      expect(problems[0]).toMatchObject({ file, message: expect.stringContaining(message) });
    },
  );
});

test("a problem is on the line that has it", async () => {
  const { problems } = await check(edit(REPORT, "✅ passed", "❌"));
  expect(good[REPORT].split("\n")[problems[0].line - 1]).toContain("Result:");
});

test("the settings reach the gates", async () => {
  expect((await check({}, { "quality-gates": ["npm test"] })).problems[0].message).toContain(
    '"npm test" is a required check',
  );
  const soft = { ...edit(CRITIC, "PASS", "SOFT_FAIL"), ...edit(STEP, "PASS", "SOFT_FAIL") };
  expect((await check(soft, { "accept-soft-fail": true })).outcome).toBe("SUCCESS");
  const circle = { [PLAN]: plan([planStep("P01", "P02"), planStep("P02", "P01")]) };
  expect((await check(circle, { order: "dependencies" })).problems[0].message).toContain("circle");
  expect((await check(circle, { "restart-from": "implementation" })).restartFrom).toBe("plan");
});

test.each([
  [TASK, "`node src/p01.js` exits 0.", "Things are nicer", "may not be observable"],
  [PLAN, "`node src/p01.js` exits 0", "Greetings are polite", "may not be testable"],
  [CRITIC, "## Blockers\n- (none)", "## Blockers\n- It leaks", "yet lists blockers"],
  [REPORT, without("Known Issues"), "", "No limitations"],
  [REPORT, "of PLAN.md", "of the plan", "no pointer to PLAN.md"],
  [REPORT, "✅ passed", "❌\n  - Exception: it fails on main too", "makes an exception"],
  [REPORT, "✅ passed", "(not run), because the sandbox has no network", "makes an exception"],
  [REPORT, "✅ passed", "(not run) - the sandbox has no network", "makes an exception"],
  [REPORT, "✅ passed", "⚠️ a pre-existing failure on main", "makes an exception"],
  [REPORT, "✅ passed", "1,480 cycles", "neither PASS nor FAIL"],
  [REPORT, "✅ passed", "✅", "is unverified"],
  ...["Non-goals", "Assumptions", "Risks", "Quality Gates"].map((name) => [PLAN, lineWith(name), "", `no "${name}"`]),
])("only a warning: %s, %s, %s", async (file, from, to, warning) => {
  const { outcome, warnings } = await check(edit(file, from, to));
  expect([outcome, warnings]).toEqual(["SUCCESS", expect.arrayContaining([expect.stringContaining(warning)])]);
});

test.each([
  [TASK, "## Expected Outcome", "## 2. 🎯 EXPECTED OUTCOMES:"],
  [TASK, "- Do not add a dependency.", "### Non-goals\n- A dependency"],
  [TASK, "- Do not add a dependency.", "- Keep it small.\n\n## Non-goals\n- A dependency"],
  [TASK, "Do not add", "**Don’t** add"],
  [TASK, "Add a module", "Add a TODO list, a `<div>` and a module"],
  [TASK, "by hand today.", "by hand (to be confirmed).\n\n```html\n<p>\n## Task\n```\n<https://example.com>"],
  ...["P01: ", "P01 — ", "P01 – ", "**P01** - ", "Step P1. "].map((heading) => [PLAN, "P01 - ", heading]),
  ...["Critic: checker", "**critic:** checker", "CRITIC:\n  - checker"].map((field) => [
    PLAN,
    "**Critic**: checker",
    field,
  ]),
  [PLAN, "**Scope**:\n  - `src/p01.js`", "Scope: `src/p01.js::greet`, `src/other.js` :: `Other.load()`"],
  [PLAN, "- **DoD**:\n  - ", "\n**Definition of Done:**\n- [ ] "],
  [PLAN, "- **Investigation scope**: ", "### Investigation scope\n"],
  ...["**DONE**", "`DONE`", "✅ Done", "DONE (after one cycle)"].map((status) => [STEP, "DONE", status]),
  [STEP, "ID: P02", "ID: REPORT"],
  [`${STEPS}/P01/STEP.md`, WHOLE, null],
  ...[
    "src/p02.js",
    "./src/p02.js (new)",
    "`src/p02.js` - adds `greet`",
    "[src/p02.js](src/p02.js)",
    "src\\p02.js",
    "Added `src/p02.js`",
    "**src/p02.js**: new",
  ].map((entry) => [SERVICE, "- `src/p02.js`", `- ${entry}`]),
  ...["→ PASS (3 tests)", "=> ✅", "-> FAIL\n  - `node src/p02.js` -> PASS", "\n    - PASS"].map((result) => [
    SERVICE,
    "-> PASS",
    result,
  ]),
  ...["**PASS**", "`PASS`", "✅ PASS", "Pass.", "Verdict: PASS", "PASS - nothing to add", "```\nPASS\n```"].map(
    (verdict) => [CRITIC, "PASS", verdict],
  ),
  [CRITIC, "## Verdict\n\nPASS", "## Verdict: PASS"],
  ...[
    ...["—", "–", "‑", "−", "--"].map((dash) => `- src/p02.js ${dash} APPROVE ${dash} ok`),
    "- `src/p02.js::greet` - **ISSUE** - a nit",
    "- src/p02.js:1-9: approve",
    "- `src/p02.js`\n  - APPROVE - ok",
    "| File | Verdict |\n|---|---|\n| `src/p02.js` | ✅ APPROVE |",
  ].map((entry) => [CRITIC, lineWith("APPROVE"), `${entry}\n`]),
  [CRITIC, WHOLE, `\`\`\`markdown\n${good[CRITIC]}\`\`\`\n`],
  [REPORT, "✅ Done", ":white_check_mark: Done"],
  [REPORT, "Command: `node src/p01.js`\n  - Result:", "**Command:** `node src/p01.js`\n    - **Result:**"],
  [REPORT, "Command: `node src/p01.js`\n  - Result:", "Command:\n    ```sh\n    node src/p01.js\n    ```\n  - Result:"],
  [REPORT, "Command: `node src/p01.js`\n  - Result:", "`node src/p01.js` ->"],
  [REPORT, "- (none)", "- Load figures: (missing)\n  - Mitigation: staging measures them tonight"],
])("as people write it: %s, %s, %s", async (file, from, to) => {
  expect(await check(edit(file, from, to))).toMatchObject({ outcome: "SUCCESS", problems: [] });
});

test.each([
  ["CRLF and a byte-order mark", (path, text) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]],
  ["UTF-16", (path, text) => [path, Buffer.from(`\uFEFF${text}`, "utf16le")]],
  ["colours", (path, text) => [path, text.replace(/^.+$/gm, "\u001b[32m$&\u001b[0m")]],
  ["stars and tabs", (path, text) => [path, text.replace(/^ {2}/gm, "\t").replace(/^(\t?)- /gm, "$1* ")]],
  ["headings one level down", (path, text) => [path, text.replace(/^#/gm, "##")]],
  ["rounds kept outside a run", (path, text) => [path.replace(STEPS, ".github/agent-state/cycles"), text]],
])("a whole run with %s", async (_, change) => {
  const files = Object.fromEntries(Object.entries(good).map(([path, text]) => change(path, text)));
  expect((await checkFlow(memoryTree(files), { settings: FLOW_DEFAULTS })).report).toMatchObject({
    outcome: "SUCCESS",
  });
});

test("an earlier step may be known by its last verdict alone, but only by a PASS", async () => {
  const [service, critic] = [SERVICE, CRITIC].map((file) => file.replace("P02", "P01"));
  const onlyVerdict = { [service]: null, [`${STEPS}/P01/STEP.md`]: null };
  expect(await check(onlyVerdict)).toMatchObject({
    outcome: "SUCCESS",
    warnings: expect.arrayContaining([expect.stringContaining("P01 is known only by this verdict")]),
  });
  expect((await check({ ...onlyVerdict, ...edit(critic, "PASS", "SOFT_FAIL") })).phase).toBe("implementation");
});

test("a quality gate needs more than a figure for its result", async () => {
  const { problems } = await check(edit(REPORT, "✅ passed", "87%"), { "quality-gates": ["node src/p01.js"] });
  expect(problems[0].message).toContain("no clear result");
});

test.each([
  ["Cause: plan", "plan"],
  ["Restart from: `task`", "task"],
  ["Cause: blocker, since the flawed plan was mended", "implementation"],
  ["The task is ambiguous", "task"],
  ["The plan assumes an API that is not there", "plan"],
  ["The **plan** is flawed", "plan"],
  ["This is not a flawed plan; the plan is sound", "implementation"],
])("a HARD_FAIL that says %s restarts from %s", async (words, phase) => {
  const review = edit(CRITIC, "PASS\n\n- Cause: (none)", `HARD_FAIL\n\n- ${words}`);
  expect((await check(review)).restartFrom).toBe(phase);
});

test("STEP.md may give the cause that the critic did not", async () => {
  const notes = good[STEP].replace("PASS", "HARD_FAIL").replace(/\(none\)\n$/, "The intent is unclear\n");
  expect((await check({ ...edit(CRITIC, "PASS", "HARD_FAIL"), [STEP]: notes })).restartFrom).toBe("task");
});

test("the rounds of an earlier run do not count", async () => {
  const later = await check({ ".github/agent-state/runs/second/cycle.md": "# Run second\n" });
  expect(later.problems[0].file).toBe(".github/agent-state/runs/second/steps/P01/cycle-01-service.md");
});

test.each(["{", '{"version":2}', '{"version":1,"id":"../x","request":"","started":"","restart":null}'])(
  "run.json of %s",
  async (text) => {
    const file = ".github/agent-state/run.json";
    expect(await check({ [file]: text })).toMatchObject({ outcome: "BLOCKED", problems: [{ file }] });
  },
);

test.each([
  [
    "passed",
    ["PASS", "✅", "12 passed, 0 failed", "0 errors", "no issues found", "exit code 0", "PASS (it failed before)"],
  ],
  [
    "failed",
    [
      "FAIL",
      "❌ flaky",
      "10 passed, 2 failed",
      "✅ 1 failing",
      "did not pass",
      "didn't pass",
      "exit 1",
      "it crashed",
      "⚠️",
      "0 passed",
    ],
  ],
  ["not-run", ["(not run)", "skipped", "couldn’t be run", "not yet tested", "(not measured)"]],
  ["finding", ["87%"]],
  [
    null,
    ["", "(none)", "pending", "command not found", "the output is wrong", "✅ | ⚠️ | ❌", "PASS/FAIL", "should pass"],
  ],
])("results that are %s", (result, wordings) => {
  expect(wordings.map((words) => [words, readResult(words)])).toEqual(wordings.map((words) => [words, result]));
});

test("damage to any artifact is never a crash, and never a failure without a problem", async () => {
  const junk = fc.string({ unit: fc.constantFrom(..."#-*`:<>|()[] \n\t".split(""), "P01", "```", "<!--", "PASS") });
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(good)),
    fc.nat(900),
    fc.nat(200),
    junk,
    async (file, at, cut, text) => {
      const { outcome, problems } = await check({
        [file]: good[file].slice(0, at) + text + good[file].slice(at + cut),
      });
      expect(problems.length === 0).toBe(outcome === "SUCCESS");
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
