// Which of a commit's checks a `Check:` stands for.

import { expect, test } from "vitest";
import { checkResult } from "../../src/gate/requirements/check.ts";
import { jobsIn } from "../../src/rules/ci/load-jobs.ts";

const FILE = ".github/workflows/ci.yml";
const jobs = [
  ...jobsIn(
    FILE,
    `name: CI
on: [push, pull_request]
jobs:
  lint: { name: Lint the code }
  test: { strategy: { matrix: { os: [linux, windows] } } }
  test-docs: {}
  cross:
    name: \${{ matrix.job.target }} (\${{ matrix.job.os }})
    strategy: { matrix: { job: [{ target: arm, os: linux }, { target: x86, os: mac }] } }
  python:
    name: Python \${{ matrix.version }}
    strategy: { matrix: { version: [3.9, 3.10] } }
  found:
    name: \${{ matrix.name }}
    strategy: { matrix: "\${{ fromJSON(needs.plan.outputs.legs) }}" }
  e2e: { uses: ./.github/workflows/e2e.yml }
`,
  ),
  ...jobsIn(".github/workflows/release.yml", "on: { push: { tags: [v*] } }\njobs: { test: {} }"),
];

/** Checks are written as "name", or "name = state", in the order that they were made. */
function resultOf(name, ...written) {
  const checks = written.map((one, id) => {
    const [text, run] = Array.isArray(one) ? one : [one, {}];
    const [name, state = "success"] = text.split(" = ");
    return { id, name, state, run: run && { id: 1, file: FILE, event: "pull_request", ended: true, ...run } };
  });
  return checkResult(name, { checks, jobs, event: "pull_request", branch: "main" }).kind.replace("check-", "");
}
const going = (text) => [text, { ended: false }];
const pushed = (text) => [text, { id: 2, event: "push" }];
const outside = (text) => [text, null];

test.each([
  ["lint", ["Lint the code"], "passed"],
  ["Lint the code", ["Lint the code"], "passed"],
  ["CI / lint", ["Lint the code = failure"], "failed"],
  ["ci.yml:lint", ["Lint the code"], "passed"],
  ["test", ["test (linux)", "test (windows)", "test-docs = failure"], "passed"],
  ["test", ["test (linux)", "test (windows) = failure"], "failed"],
  ["test", ["test (linux)", "test (windows) = pending"], "running"],
  ["test", ["test = skipped"], "skipped"],
  ["test", ["test = skipped", "test (linux)", "test (windows)"], "passed"],
  ["test (linux)", ["test (linux)", "test (windows) = failure"], "passed"],
  ["test (linux)", ["test = skipped"], "skipped"],
  ["cross", ["arm (linux)", "x86 (mac) = failure"], "failed"],
  ["cross", ["arm (linux)", "x86 (mac)", "test (linux) = failure"], "passed"],
  ["cross", ["arm (linux)", "added (by the change) = failure"], "failed"],
  ["cross", ["arm (linux)", "report (unit) = skipped"], "passed"],
  ["cross", ["arm (linux)", outside("not (of Actions) = failure")], "passed"],
  ["test", [going("test (linux)")], "running"],
  ["test", [going("test (linux)"), going("test (windows)")], "passed"],
  ["cross", ["matrix.job.target (matrix.job.os) = skipped"], "skipped"],
  ["python", ["Python 3.9", "Python 3.1 = failure"], "failed"],
  ["found", ["anything", "else = failure"], "failed"],
  ["found", ["anything", "test (linux) = failure", "Lint the code = failure"], "passed"],
  ["found", ["Lint the code", outside("anything")], "missing"],
  ["found", [going("anything")], "running"],
  ["e2e", ["e2e / build", "e2e / browsers (firefox)"], "passed"],
  ["e2e", ["e2e / build", "e2e / deploy = skipped"], "skipped"],
  ["e2e", [going("e2e / build")], "running"],
  ["e2e / build", ["e2e / build", "e2e / deploy = skipped"], "passed"],
  ["e2e / build", ["e2e = skipped"], "skipped"],
  ["test*", ["test (linux)", "test (windows)", "test-docs = failure"], "failed"],
  ["test*", ["test (linux)", "test (windows)", "test-docs"], "passed"],
  ["test*", [going("test (linux)"), going("test (windows)")], "running"],
  ["ci/*", [outside("ci/one"), outside("CI/two")], "passed"],
  ["ci/*", [outside("ci/one"), outside("ci/two = failure")], "failed"],
  ["ci/*", ["Lint the code"], "missing"],
  ["verify*", [outside("verify-cycles")], "missing"],
  ["lint", [pushed("Lint the code = skipped"), "Lint the code"], "passed"],
  ["lint", [pushed("Lint the code = failure"), "Lint the code"], "failed"],
  ["lint", [pushed("Lint the code"), "Lint the code = skipped"], "skipped"],
  ["lint", [pushed("Lint the code"), going("test-docs")], "running"],
  ["lint", [pushed("Lint the code")], "missing"],
])("Check: %s, with %j, has %s", (name, checks, kind) => {
  expect(resultOf(name, ...checks)).toBe(kind);
});

test.each([
  ["{ branches: [main] }", "main", "missing"],
  ["{ branches: [main] }", "next", "passed"],
  ["{ branches: ['*'] }", "release/1", "passed"],
  ["{ branches-ignore: ['release/**'] }", "main", "missing"],
  ["{ branches-ignore: ['release/**'] }", "release/1", "passed"],
  ["{ paths: ['src/**'] }", "main", "missing"],
  ["{ types: [labeled] }", "main", "passed"],
])("with `pull_request: %s` and the target %s, a run for a push alone leaves the check %s", (filters, branch, kind) => {
  const jobs = jobsIn(FILE, `on: { push: , pull_request: ${filters} }\njobs: { lint: {} }`);
  const checks = [{ name: "lint", state: "success", run: { id: 1, file: FILE, event: "push", ended: true } }];
  expect(checkResult("lint", { checks, jobs, event: "pull_request", branch }).kind).toBe(`check-${kind}`);
});

test.each(["", "jobs: [", "jobs: 3", "- a", "jobs: { a: 1, b: { needs: [b, c], strategy: { matrix: [] } } }"])(
  "the workflow %j is read without a crash",
  (text) => expect(jobsIn(FILE, text).map(({ id }) => id)).toEqual(text.includes("needs") ? ["a", "b"] : []),
);
