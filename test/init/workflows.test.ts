import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { doorbellWorkflow, gateWorkflow, runnerWorkflow } from "../../src/tools/init/workflow-text.ts";

const settings = {
  action: "org/gate@v1",
  ghes: false,
  defaultBranch: "main",
  setup: [],
  listensTo: { workflows: [], outside: [], ruleFiles: [], previews: [] },
};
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
const ended = (event, more = {}) => ({
  repository: { default_branch: "main" },
  workflow_run: {
    event,
    conclusion: "failure",
    head_branch: "topic",
    head_sha: "abc",
    head_repository: { id: 1 },
    pull_requests: [{ head: { sha: "abc", repo: { id: 1 } } }],
    ...more,
  },
});
const OURS = "<!-- verify-cycles {} --> Write /approve";

test.each([
  ["pull_request_target", { action: "synchronize" }, true],
  ["pull_request_target", { action: "labeled", label: { name: "verify:approved" } }, true],
  ["pull_request_target", { action: "labeled", label: { name: "verify:rejected" } }, true],
  ["pull_request_target", { action: "labeled", label: { name: "bug" } }, false],
  ["pull_request_target", { action: "edited", changes: { base: {} } }, true],
  ["pull_request_target", { action: "edited", changes: { title: {} } }, false],
  ["workflow_run", ended("pull_request_review"), true],
  ["workflow_run", ended("pull_request_review", { conclusion: "skipped" }), false],
  ["workflow_run", ended("pull_request", { conclusion: "skipped" }), true],
  ["workflow_run", ended("pull_request", { head_branch: "main", pull_requests: [] }), true],
  ["workflow_run", ended("pull_request", { head_sha: "older" }), false],
  ["workflow_run", ended("pull_request", { head_sha: "in a fork", head_repository: { id: 2 } }), true],
  ["workflow_run", ended("merge_group", { head_branch: "gh-readonly-queue/main/pr-7-0", pull_requests: [] }), true],
  ["workflow_run", ended("push"), true],
  ["workflow_run", ended("push", { pull_requests: [] }), false],
  ["workflow_run", ended("push", { head_branch: "main" }), false],
  ["workflow_run", ended("schedule", { head_branch: "main" }), false],
  ["issue_comment", comment("created", "/approve"), true],
  ["issue_comment", comment("created", "thanks"), false],
  ["issue_comment", comment("edited", "thanks", "author", { changes: { body: { from: "/reject" } } }), true],
  ["issue_comment", comment("deleted", "thanks"), false],
  ["issue_comment", comment("deleted", "thanks", "maintainer"), true],
  ["issue_comment", comment("edited", OURS), false],
  ["issue_comment", comment("edited", OURS, "maintainer"), true],
  ["issue_comment", comment("created", "/approve", "author", { issue: { labels: [{ name: "bug" }] } }), false],
  ["issue_comment", comment("created", "/approve", "author", { issue: { labels: [{ name: "verify:loop" }] } }), true],
  ...["push", "merge_group", "workflow_dispatch"].map((name) => [name, {}, true]),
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
  expect(starts(parse(doorbellWorkflow(settings)).jobs.ring, name, event)).toBe(expected);
});

test.each([
  [{ pull_request: { number: 7 } }, {}, "7"],
  [{ issue: { number: 7 } }, {}, "7"],
  [{}, { pr: "7" }, "7"],
  [{ workflow_run: { event: "pull_request_review", display_title: "7", pull_requests: [] } }, {}, "7"],
  [{ workflow_run: { event: "pull_request", display_title: "Fix it", pull_requests: [{ number: 7 }] } }, {}, "7"],
  [{ merge_group: { head_sha: "abc" } }, {}, "abc"],
  [{ check_run: { head_sha: "abc", pull_requests: [{ number: 7 }] } }, {}, "7"],
  [{ check_run: { head_sha: "abc", pull_requests: [] } }, {}, "abc"],
  [{ sha: "abc" }, {}, "abc"],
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
