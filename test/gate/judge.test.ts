// The decision, as examples. docs/green.md says the same in words.
import { expect, test } from "vitest";
import { config, cycle } from "../world/shop.ts";
import { E2E, LOOK, play, UNIT } from "./in-memory.ts";

const APPROVE = ["reviewer", "/approve"];
const REJECT = ["reviewer", "/reject Too red"];
const WAIVE = ["maintainer", "/verify waive unit It is flaky"];
const OVERRIDE = ["admin", "/verify override The shop is down"];
const PUSH = { head: "b", content: "2" };
const REBASE = { head: "b" };
const ends = (job) => [{}, { job }];
const BOTH = { ...UNIT, ...LOOK };
const TWO = { ...LOOK, ...cycle("wording", "Wording", "When: Text changes", "", "- [ ] It reads well") };
const SIGN_LOOK = ["maintainer", "/approve look"];
const TIMED = { ...LOOK, ...config("approval: { auto-approve-after: 2m }") };
const failedGate = { phase: "plan", state: "failed", restartFrom: "plan", problems: ["No steps."], claims: [] };

test.each([
  ["there are no cycles", {}, [], "passed"],
  ["every cycle is skipped", BOTH, [{ skip: ["unit", "look"] }], "passed"],
  ["the command passed", UNIT, ends("passed"), "passed"],
  ["the check passed", E2E, [{ check: "success" }], "passed"],
  ["the command passed and the checklist is signed", BOTH, [...ends("passed"), APPROVE], "passed"],
  ["a signed change is rebased", LOOK, [APPROVE, REBASE], "passed"],
  ["the failure is waived", UNIT, [...ends("failed"), WAIVE], "passed"],
  ["the rejecter approves", LOOK, [REJECT, APPROVE], "passed"],
  ["a maintainer approves over a rejection", LOOK, [REJECT, ["maintainer", "/approve"]], "passed"],
  ["the timer runs out", TIMED, [{}, {}, {}, {}], "passed"],
  ["the one checklist left is signed with a note", TWO, [SIGN_LOOK, ["reviewer", "/approve reads well"]], "passed"],
  ["checklists are disabled", { ...LOOK, ...config("check: disabled") }, [], "passed"],
  ["an admin overrides a failure and a rejection", BOTH, [...ends("failed"), REJECT, OVERRIDE], "overridden"],
])("green: %s", async (_, files, acts, kind) => {
  expect((await play(files, ...acts)).verdict).toMatchObject({ state: "success", column: "done", reason: { kind } });
});

test.each([
  ["nothing is selected yet", UNIT, [{ undecided: true }], "unselected", "pending"],
  ["the plan died", UNIT, [{ undecided: true, planFailed: true }], "plan-failed", "failure"],
  ["the command runs", UNIT, [], "running", "pending"],
  ...["failed", "timed-out", "cancelled", "never-ran"].map((job) => [
    `the job ${job}`,
    UNIT,
    ends(job),
    "failed",
    "failure",
  ]),
  ["a passed head is rebased", UNIT, [...ends("passed"), REBASE], "running", "pending"],
  ["the check is missing", E2E, [], "running", "pending"],
  ["the check was skipped", E2E, [{ check: "skipped" }], "failed", "failure"],
  ["the command failed, though the checklist is signed", BOTH, [...ends("failed"), APPROVE], "failed", "failure"],
  ["a writer waives", UNIT, [...ends("failed"), ["reviewer", WAIVE[1]]], "failed", "failure"],
  ["a maintainer overrides", UNIT, [...ends("failed"), ["maintainer", OVERRIDE[1]]], "failed", "failure"],
  ["a failure is waived, and a checklist waits", BOTH, [...ends("failed"), WAIVE], "needs-people", "waiting"],
  ["a phase gate failed", {}, [{ gates: [failedGate] }], "phase-failed", "failure"],
  ["it is a draft", {}, [{ draft: true }], "draft", "pending"],
  ["it is an outsider's fork", {}, [{ outsider: true }], "held", "waiting"],
  ["the config is broken", config("check: maybe"), [], "broken-rules", "failure"],
  ["nobody has signed", LOOK, [], "needs-people", "waiting"],
  ...["author", "stranger", "helper[bot]"].map((who) => [
    `${who} approves`,
    LOOK,
    [[who, "/approve"]],
    "needs-people",
    "waiting",
  ]),
  [
    "one of two has signed, twice",
    { ...LOOK, ...config("approval: { reviewers: 2 }") },
    [APPROVE, APPROVE],
    "needs-people",
    "waiting",
  ],
  ["a signed change is changed", LOOK, [APPROVE, PUSH], "needs-people", "waiting"],
  ["an overridden change is changed", LOOK, [OVERRIDE, PUSH], "needs-people", "waiting"],
  ["it changes a workflow", {}, [{ paths: [".github/workflows/ci.yml"] }], "needs-people", "waiting"],
  ["a rejected change is changed", {}, [REJECT, PUSH], "needs-people", "waiting"],
  ["it is rejected after an override", {}, [OVERRIDE, REJECT], "rejected", "failure"],
  ["another writer approves over a rejection", LOOK, [REJECT, ["colleague", "/approve"]], "rejected", "failure"],
  [
    "the override is cancelled",
    UNIT,
    [...ends("failed"), OVERRIDE, ["admin", "/verify override cancel"]],
    "failed",
    "failure",
  ],
  [
    "the waiver is cancelled",
    UNIT,
    [...ends("failed"), WAIVE, ["maintainer", "/verify waive unit cancel"]],
    "failed",
    "failure",
  ],
  [
    "a signed checklist is named by its title",
    TWO,
    [SIGN_LOOK, ["reviewer", "/approve Visual check"]],
    "needs-people",
    "waiting",
  ],
  ["a signed checklist's id is mistyped", TWO, [SIGN_LOOK, ["reviewer", "/approve lok"]], "needs-people", "waiting"],
  [
    "the timer runs out after a withdrawal",
    TIMED,
    [APPROVE, ["reviewer", "/approve cancel"], {}, {}],
    "needs-people",
    "waiting",
  ],
  [
    "the timer runs out after an unclear rejection",
    TIMED,
    [["reviewer", "No. /reject"], {}, {}],
    "needs-people",
    "waiting",
  ],
  ["a rejected change comes back", {}, [REJECT, PUSH, APPROVE, { head: "a", content: "1" }], "rejected", "failure"],
])("not green: %s", async (_, files, acts, kind, state) => {
  expect((await play(files, ...[acts].flat())).verdict).toMatchObject({ state, reason: { kind } });
});

test("old-rejection-is-kept: the first of 406 rejected changes is still rejected when it comes back", async () => {
  const acts = Array.from({ length: 406 }, (_, n) => [{ content: `change ${n}` }, REJECT]).flat();
  const back = [...acts, { content: "change 0" }];
  const { verdict, state } = await play({}, ...back, ["colleague", "/approve"]);
  expect(verdict.reason).toMatchObject({ kind: "rejected", decision: { by: "reviewer" } });
  expect(state.record.decisions.length).toBeLessThan(400);
});
