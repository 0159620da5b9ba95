// The scenarios are worth only as much as these rules of GitHub Actions are kept.
import { expect, test } from "vitest";
import { Log } from "./runner/log.ts";
import { worldForTest } from "./scenario.ts";

async function start(workflow) {
  const world = await worldForTest();
  const repository = world.github.createRepository({ files: { ".github/workflows/ci.yml": workflow } });
  const jobs = () => repository.actions.runs.flatMap((run) => run.jobs);
  const results = () => jobs().map(({ attempt, name, conclusion }) => [attempt, name, conclusion].join(" "));
  return { world, repository, results, pull: repository.open({ "a.txt": "a\n" }) };
}

test("what GITHUB_TOKEN does starts no run, except a dispatch", async () => {
  const { world, repository, pull } = await start("on: [issue_comment, workflow_dispatch]\njobs: { a: { steps: [] } }");
  pull.comment("Hello", "github-actions[bot]");
  pull.comment("Hello", "reviewer");
  repository.actions.dispatch("ci.yml", { by: "github-actions[bot]" });
  await world.settle();

  expect(repository.actions.runs).toMatchObject([
    { event: "workflow_dispatch", conclusion: "success" },
    { event: "issue_comment", by: "reviewer", conclusion: "success" },
  ]);
});

test("a failure skips what needs it, and its re-run takes the dependents along", async () => {
  const { world, repository, results } = await start(`
on: pull_request_target
jobs:
  test: { name: "test \${{ matrix.n }}", strategy: { matrix: { n: [1, 2] } }, steps: [] }
  ship: { needs: test, steps: [] }
  report: { needs: test, if: "always()", steps: [] }`);
  world.runner.befall("test 2", "fail");
  await world.settle();
  expect(results()).toEqual(["1 test 1 success", "1 test 2 failure", "1 ship skipped", "1 report success"]);

  world.runner.rerun(repository.actions.runs[0], "failed");
  await world.settle();
  expect(results().slice(4)).toEqual(["2 test 1 success", "2 test 2 success", "2 ship success", "2 report success"]);
});

test.each([
  ["keeps only the newest pending job", "{ group: one }", "cancelled"],
  ["with a queue keeps them all", "{ group: one, queue: max }", "success"],
])("a concurrency group %s", async (_, concurrency, second) => {
  const { world, pull, results } = await start(
    `on: issue_comment\njobs: { a: { concurrency: ${concurrency}, steps: [] } }`,
  );
  for (const text of ["one", "two", "three"]) pull.comment(text);
  await world.settle();

  expect(results()).toEqual(["1 a success", `1 a ${second}`, "1 a success"]);
});

test("a log obeys workflow commands unless they are stopped, and masks secrets", () => {
  const log = new Log({ now: "2026-01-01T00:00:00Z" }, ["hunter2"]);
  const lines = [
    "  ::error::one",
    "> ##[warning]two",
    "::stop-commands::a-token",
    "::error::three",
    "::a-token::",
    "hunter2",
  ];
  for (const line of lines) log.read(line);

  expect(log.commands.map(({ text }) => text)).toEqual(["one", "two", "a-token"]);
  expect(log.text).toContain("Z ::error::three\n");
  expect(log.text).not.toContain("hunter2");
});
