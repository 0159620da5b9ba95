// The scenarios are worth only as much as these rules of GitHub Actions are kept.
import { tmpdir } from "node:os";
import timers from "node:timers/promises";
import { expect, test } from "vitest";
import { breaks, createCi, source } from "./ci.ts";
import { asProcess } from "./runner/as-process.ts";
import { Log } from "./runner/log.ts";
import { quickWorld } from "./scenario.ts";

const DAY = 24 * 3_600_000;

async function start(workflow, files = {}) {
  const world = await quickWorld();
  const repository = world.github.createRepository({ files: { ".github/workflows/ci.yml": workflow, ...files } });
  const jobs = () => repository.actions.runs.flatMap((run) => run.jobs);
  const results = () => jobs().map(({ attempt, name, conclusion }) => [attempt, name, conclusion].join(" "));
  const call = async (method, path, { body, actions = "write" } = {}) => {
    const token = world.github.access.workflowToken(repository, {
      actions,
      contents: "read",
      checks: "read",
      statuses: "read",
    });
    const url = `${world.github.url}${path.replace("~", "/repos/acme/shop/actions")}`;
    return fetch(url, { method, body: JSON.stringify(body), headers: { authorization: `token ${token}` } });
  };
  const press = async (path, options) => (await call("POST", path, options)).status;
  return { world, repository, results, call, press, pull: repository.open({ "a.txt": "a\n" }) };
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

test("checks have GitHub's names, for matrices, called workflows and jobs that are skipped", async () => {
  const { world, results } = await start(
    `
on: pull_request
jobs:
  test:
    strategy:
      matrix: { os: [a, b], n: [1, 2], exclude: [{ os: b, n: 1 }], include: [{ os: a, x: y }, { os: c, x: z }] }
    steps: [{ run: 'test "\${{ matrix.os }}\${{ matrix.x }}" != a' }]
  off: { name: "Off \${{ matrix.n }}", if: false, strategy: { matrix: { n: [1, 2] } }, steps: [] }
  uncalled: { if: false, uses: ./.github/workflows/inner.yml }
  caller: { name: Outer, uses: ./.github/workflows/inner.yml, with: { word: hello } }
  last: { name: "\${{ needs.caller.outputs.said }}", needs: caller, steps: [] }`,
    {
      ".github/workflows/inner.yml": `
on: { workflow_call: { inputs: { word: { type: string } }, outputs: { said: { value: "\${{ jobs.inner.outputs.said }}" } } } }
jobs:
  inner:
    outputs: { said: "\${{ steps.say.outputs.said }}" }
    steps: [{ id: say, env: { WORD: "\${{ inputs.word }}" }, run: 'echo "said=$WORD" >> "$GITHUB_OUTPUT"' }]`,
    },
  );
  await world.settle();

  expect(results()).toEqual([
    ...["a, 1", "a, 2", "b, 2", "c, z"].map((leg) => `1 test (${leg}) success`),
    `1 Off \${{ matrix.n }} skipped`,
    "1 uncalled skipped",
    "1 Outer / inner success",
    "1 hello success",
  ]);
});

test("a skip travels past a job that ran, and continue-on-error fails only its own check", async () => {
  const { world, repository, results } = await start(`
on: pull_request
jobs:
  off: { if: false, steps: [] }
  middle: { needs: off, if: "!cancelled()", steps: [] }
  below: { needs: middle, steps: [] }
  flaky: { continue-on-error: true, steps: [{ run: exit 1 }] }
  after: { needs: flaky, steps: [] }`);
  await world.settle();

  expect(results()).toEqual([
    "1 off skipped",
    "1 middle success",
    "1 flaky failure",
    "1 below skipped",
    "1 after success",
  ]);
  expect(repository.actions.runs[0].conclusion).toBe("success");
});

test("a failed leg cancels the others, unless fail-fast is off", async () => {
  const { world, results } = await start(
    "on: pull_request\njobs: { a: { strategy: { matrix: { n: [1, 2] } }, steps: [{ run: exit 1 }] } }",
  );
  await world.settle();
  expect(results()).toEqual(["1 a (1) failure", "1 a (2) cancelled"]);
});

test("a rerun through REST is refused as on GitHub, keeps what it does not repeat, and ends unannounced", async () => {
  const { world, repository, pull, results, call, press } = await start(`
on: pull_request
jobs:
  first:
    outputs: { n: "\${{ steps.a.outputs.n }}" }
    steps: [{ id: a, run: 'echo "n=$GITHUB_RUN_ATTEMPT" >> "$GITHUB_OUTPUT"' }]
  second: { needs: first, steps: [{ run: "test \${{ needs.first.outputs.n }} != 1" }] }`);
  const delay = world.runner.befall("first", "delay");
  await world.settle();
  const [run] = repository.actions.runs;
  expect(results()).toEqual(["1 first "]);
  expect(await press(`~/runs/${run.id}/rerun`)).toBe(403);
  delay.release();
  await world.settle();
  expect(await press(`~/runs/${run.id}/rerun`, { actions: "read" })).toBe(403);

  expect(await press(`~/runs/${run.id}/rerun-failed-jobs`)).toBe(201);
  const query = `{ repository(owner: "acme", name: "shop") { object(oid: "${pull.head}") { ... on Commit {
    statusCheckRollup { contexts(first: 9) { nodes { ... on CheckRun { databaseId conclusion checkSuite { status
      workflowRun { databaseId event runAttempt createdAt file { path } workflow { id name } } } } } } } } } } }`;
  const { data } = await (await call("POST", "/graphql", { body: { query } })).json();
  const workflowRun = { databaseId: run.id, runAttempt: 2, file: { path: ".github/workflows/ci.yml" } };
  expect(data.repository.object.statusCheckRollup.contexts.nodes).toMatchObject([
    { databaseId: run.jobs[2].id, conclusion: "SUCCESS", checkSuite: { status: "IN_PROGRESS", workflowRun } },
    { conclusion: null },
  ]);
  await world.settle();
  expect(await press(`~/jobs/${run.jobs[0].id}/rerun`)).toBe(403);
  expect(await press(`~/jobs/${run.jobs[2].id}/rerun`)).toBe(201);
  await world.settle();
  expect(results().slice(2)).toEqual(["2 first success", "2 second failure", "3 first success", "3 second success"]);
  expect(world.jobs("first").map(({ started }) => started)).toEqual([true, false, true]);
  const heard = (kind) => world.events.delivered.filter(({ name }) => name === kind).length;
  expect([heard("workflow_run"), heard("check_suite")]).toEqual([1, 3]);

  world.github.advance(31 * DAY);
  expect(await press(`~/runs/${run.id}/rerun`)).toBe(403);
});

test.each([
  ["{ group: one }", ["pending", "cancelled", "success"]],
  ["{ group: one, cancel-in-progress: true }", ["in_progress", "cancelled", "cancelled"]],
])("runs in the concurrency group %s take turns or are cancelled", async (concurrency, [newest, second, first]) => {
  const { world, repository, pull, press } = await start(
    `on: issue_comment\nconcurrency: ${concurrency}\njobs: { a: { steps: [] } }`,
  );
  const delay = world.runner.befall("a", "delay", { times: 3 });
  for (const text of ["one", "two", "three"]) pull.comment(text);
  await world.settle();
  const { runs } = repository.actions;
  expect(runs[2].status).toBe(newest);

  expect([await press(`~/runs/${runs[2].id}/cancel`), await press(`~/runs/${runs[2].id}/cancel`)]).toEqual([202, 409]);
  delay.release();
  await world.settle();
  expect(runs.map(({ conclusion }) => conclusion)).toEqual([first, second, "cancelled"]);
});

test("another CI's checks start a workflow, and those of Actions do not", async () => {
  const { world, repository, pull } = await start(
    "on: { check_run: { types: [completed] }, check_suite: null, status: null }\njobs: { a: { steps: [] } }",
  );
  repository.checks.addRun({ name: "other", head_sha: pull.head, conclusion: "success" });
  repository.checks.addStatus(pull.head, { context: "other", state: "success" });
  await world.settle();
  expect(repository.actions.runs.map(({ event }) => event)).toEqual(["check_run", "check_suite", "status"]);
});

test("as time passes each cron fires when it is due, unless its workflow is disabled", async () => {
  const { world, call } = await start(
    'on: { schedule: [{ cron: "23 4 * * *" }] }\njobs: { a: { runs-on: ubuntu-slim, steps: [] } }',
  );
  await call("PUT", "~/workflows/ci.yml/disable");
  await world.pass(2 * DAY);
  await call("PUT", "~/workflows/ci.yml/enable");
  await world.pass(3 * DAY);

  const run = { createdAt: expect.stringContaining("T04:23") };
  const job = { workflow: "ci.yml", labels: ["ubuntu-slim"], started: true, run };
  expect(world.jobs()).toMatchObject([job, job, job]);
});

test("a team's CI tests the merge result, after the gate has planned", async () => {
  const world = await quickWorld();
  const repository = createCi(world);
  const pull = repository.open(source("A change"));
  pull.repository.commit(breaks("build", "test (22)", "lint"));
  await world.settle();

  const { jobs } = repository.actions.runs.find(({ event }) => event === "pull_request");
  expect(Object.fromEntries(jobs.map(({ name, conclusion }) => [name, conclusion]))).toMatchObject({
    build: "failure",
    "test (22)": "failure",
    "test (24)": "success",
    e2e: "skipped",
    "quality / lint": "failure",
    "quality / types": "success",
  });
  expect(world.jobs("plan")[0].completedAt < world.jobs("^cycles$")[0].completedAt).toBe(true);
});

test("a fork's run may only read and has no secrets, and a conflict or a path filter starts none", async () => {
  const { world, repository } = await start(`
on: { pull_request: { paths-ignore: [a.txt] } }
permissions: write-all
jobs: { a: { steps: [{ env: { KEY: "\${{ secrets.KEY }}" }, run: 'echo "\${#KEY}" >> "$GITHUB_STEP_SUMMARY"' }] } }`);
  repository.settings.secrets.KEY = "hunter2";
  repository.open({ "b.txt": "b\n" });
  repository.open({ "b.txt": "b\n" }, { by: "stranger", fork: true });
  repository.open({ "c.txt": "mine\n" });
  repository.commit({ "c.txt": "theirs\n" });
  await world.settle();

  expect(world.jobs()).toMatchObject([
    { permissions: { contents: "write" }, summary: "7\n" },
    { permissions: { contents: "read" }, summary: "0\n" },
  ]);
});

test("a program in this process gives it back while it sleeps, so that another can run", async () => {
  const seen = [];
  const note = () => seen.push(process.env.WHO);
  const as = (WHO, main, wait) => asProcess(main, { cwd: tmpdir(), env: { WHO }, print() {}, fetch, wait });
  const sleeper = async () => {
    await timers.setTimeout(DAY);
    note();
  };
  await as("sleeper", sleeper, () => as("other", note));
  expect(seen).toEqual(["other", "sleeper"]);
});

test("selectFirst lets a select step go before the gate", async () => {
  const world = await quickWorld();
  createCi(world).open(source("A change"));
  world.selectFirst();
  await world.settle();
  expect(world.jobs("^cycles$")[0].completedAt < world.jobs("plan")[0].startedAt).toBe(true);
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
