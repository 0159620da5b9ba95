// What a user reads in each state. Read a changed page as a user would before you accept it with `vitest -u`.
import { expect, test } from "vitest";
import { renderChecklist } from "../../src/render/comments/checklist.ts";
import { renderSummary } from "../../src/render/comments/summary.ts";
import { verdictTitle } from "../../src/render/sentences/check-title.ts";
import { config, cycle } from "../world/shop.ts";
import { E2E, LOOK, play, UNIT } from "./in-memory.ts";

const BOTH = { ...UNIT, ...LOOK };
const [PASSES, FAILS] = ["passed", "failed"].map((job) => [{}, { job }]);
const APPROVE = ["reviewer", "/approve\nChecked on a phone."];
const REJECT = ["reviewer", "/reject Too red --from task"];
const gate = {
  phase: "plan",
  state: "failed",
  restartFrom: "plan",
  problems: ["PLAN.md:1: It has no steps."],
  claims: [],
};
const proposed = {
  errors: [{ file: ".github/verify-cycles.yml", line: 1, message: "check must be optional." }],
  warnings: [],
};

const STATES = {
  "nothing-to-verify": [BOTH, { skip: ["unit", "look"] }],
  unselected: [BOTH, { undecided: true }],
  "plan-failed": [BOTH, { undecided: true, planFailed: true }],
  running: [BOTH],
  draft: [BOTH, { draft: true }, { job: "passed" }],
  held: [BOTH, { outsider: true }],
  failed: [BOTH, ...FAILS],
  "check-missing": [E2E],
  "phase-failed": [{}, { gates: [gate] }],
  "broken-rules": [config("check: maybe")],
  "breaks-rules": [{}, { paths: [".github/verify-cycles.yml"], proposed }],
  waiting: [BOTH, ...PASSES],
  "waiting-for-another": [{ ...LOOK, ...config("approval: { reviewers: 2 }") }, APPROVE],
  "nobody-can-sign": [cycle("pay", "Payments", "When: Prices change", "Approvers: author", "", "- [ ] Sums add up")],
  "approval-dropped": [LOOK, APPROVE, { head: "b", content: "2" }],
  "changes-a-workflow": [{}, { paths: [".github/workflows/ci.yml"] }],
  rejected: [LOOK, REJECT],
  blocked: [{ ...LOOK, ...config("limits: { iterations: 1 }") }, REJECT],
  "notes-only": [{ ...LOOK, ...config("check: disabled") }],
  verified: [BOTH, ...PASSES, APPROVE],
  waived: [UNIT, ...FAILS, ["maintainer", "/verify waive unit It is flaky"]],
  overridden: [UNIT, ...FAILS, ["admin", "/verify override The shop is down"]],
};

test.each(Object.entries(STATES))("%s", async (name, [files, ...acts]) => {
  const judged = await play(files, ...acts);
  const checklists = judged.verdict.checklists.map((checklist) =>
    renderChecklist(checklist, { ticks: [], cleared: false }, judged).replace(/^<!--.*-->\n/, ""),
  );
  const parts = [`Check: ${judged.verdict.state}. ${verdictTitle(judged)}`, renderSummary(judged), ...checklists];
  await expect(`${parts.join("\n\n* * *\n\n")}\n`).toMatchFileSnapshot(`pages/${name}.md`);
});
