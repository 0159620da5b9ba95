import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { doorbellWorkflow, gateWorkflow, runnerWorkflow } from "../../src/tools/init/workflow-text.ts";

const settings = { action: "org/gate@v1", ghes: false, defaultBranch: "main", setup: [], listensTo: [] };
const { jobs } = parse(gateWorkflow(settings));

/** With GitHub's own evaluator. */
function evaluate(expression, event_name, event, inputs = {}) {
  const tree = new Parser(new Lexer(expression).lex().tokens, ["github", "inputs"], []).parse();
  const context = JSON.parse(JSON.stringify({ github: { event_name, event }, inputs }), data.reviver);
  return new Evaluator(tree, context).evaluate().coerceString();
}
const starts = (job, name, event) => evaluate(`!!(${job.if})`, name, event) === "true";

const comment = (action, body, sender = "author", more = {}) => ({
  action,
  issue: { pull_request: {}, labels: [] },
  comment: { body, user: { login: "author" } },
  sender: { login: sender },
  ...more,
});
const OURS = "<!-- verify-cycles {} --> Write /approve";

test.each([
  ["pull_request_target", { action: "synchronize" }, true],
  ["pull_request_target", { action: "labeled", label: { name: "verify:approved" } }, true],
  ["pull_request_target", { action: "labeled", label: { name: "verify:rejected" } }, true],
  ["pull_request_target", { action: "labeled", label: { name: "bug" } }, false],
  ["pull_request_target", { action: "edited", changes: { base: {} } }, true],
  ["pull_request_target", { action: "edited", changes: { title: {} } }, false],
  ["workflow_run", { workflow_run: { conclusion: "failure" } }, true],
  ["workflow_run", { workflow_run: { conclusion: "skipped" } }, false],
  ["issue_comment", comment("created", "/approve"), true],
  ["issue_comment", comment("created", "thanks"), false],
  ["issue_comment", comment("edited", "thanks", "author", { changes: { body: { from: "/reject" } } }), true],
  ["issue_comment", comment("deleted", "thanks"), false],
  ["issue_comment", comment("deleted", "thanks", "maintainer"), true],
  ["issue_comment", comment("edited", OURS), false],
  ["issue_comment", comment("edited", OURS, "maintainer"), true],
  ["issue_comment", comment("created", "/approve", "author", { issue: { labels: [{ name: "bug" }] } }), false],
  ["issue_comment", comment("created", "/approve", "author", { issue: { labels: [{ name: "verify:loop" }] } }), true],
  ...["schedule", "push", "merge_group", "workflow_dispatch"].map((name) => [name, {}, true]),
])("plan on %s %j: %s", (name, event, expected) => {
  expect(starts(jobs.plan, name, event)).toBe(expected);
});

test.each([
  ["pull_request_review", { review: { state: "approved" } }, true],
  ["pull_request_review", { review: { state: "commented" } }, false],
  ["pull_request_review", { review: { state: "commented", body: "/approve" } }, true],
  ["pull_request_review_comment", { comment: { body: "/reject no" } }, true],
  ["pull_request_review_comment", { comment: { body: "nice" } }, false],
])("the doorbell on %s %j: %s", (name, event, expected) => {
  expect(starts(parse(doorbellWorkflow()).jobs.ring, name, event)).toBe(expected);
});

test.each([
  [{ pull_request: { number: 7 } }, {}, "7"],
  [{ issue: { number: 7 } }, {}, "7"],
  [{}, { pr: "7" }, "7"],
  [{ workflow_run: { event: "pull_request_review", display_title: "7", pull_requests: [] } }, {}, "7"],
  [{ workflow_run: { event: "pull_request", display_title: "Fix it", pull_requests: [{ number: 7 }] } }, {}, "7"],
  [{ merge_group: { head_sha: "abc" } }, {}, "abc"],
  [{ schedule: "23 * * * *" }, {}, "sweep"],
  [{ after: "abc" }, {}, "sweep"],
])("the concurrency group of %j %j", (event, inputs, group) => {
  expect(jobs.report.concurrency).toEqual(jobs.plan.concurrency);
  expect(evaluate(/^verify-\$\{\{(.*)\}\}$/s.exec(jobs.plan.concurrency.group)[1], "", event, inputs)).toBe(group);
});

test("only the job without secrets or write scope checks out the pull request", () => {
  for (const { run } of [jobs, parse(runnerWorkflow(settings)).jobs]) {
    expect(run.permissions).toEqual({ contents: "read" });
    expect(JSON.stringify(run)).not.toContain("secrets.");
  }
  expect([...jobs.plan.steps, ...jobs.report.steps].map(({ uses }) => uses)).toEqual([
    settings.action,
    settings.action,
  ]);
});

test.each([gateWorkflow, runnerWorkflow])("only github.com gets cache-mode and queue", (write) => {
  expect(parse(write(settings))["cache-mode"]).toBe("read");
  expect(write({ ...settings, ghes: true })).not.toMatch(/cache-mode|queue:/);
});

test("where a waiting job cancels the one before it, a cancelled plan starts no report", () => {
  const condition = (ghes) => parse(gateWorkflow({ ...settings, ghes })).jobs.report.if;
  expect(condition(true)).toContain("needs.plan.result != 'cancelled'");
  expect(condition(false)).not.toContain("cancelled");
});
