import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { diskTree } from "../../src/change/local-trees.ts";
import { matchPaths } from "../../src/rules/globs/match-paths.ts";
import { loadRules } from "../../src/rules/load-rules.ts";
import { fromCi } from "../../src/tools/init/from-ci/from-ci.ts";
import { asPaths, GITHUB } from "../../src/tools/init/from-ci/path-filters.ts";
import { createRepo } from "../support/warm-repo.ts";
import { service, WORKFLOWS } from "../world/ci-shapes.ts";
import { holds } from "../world/runner/expressions.ts";
import { cycle } from "../world/shop.ts";

const CI = `${WORKFLOWS}/ci.yml`;
const GATE = `${WORKFLOWS}/verify-cycles.yml`;
const read = (repo, file) => readFileSync(join(repo.dir, file), "utf8");

const job = (id, ...lines) => [`  ${id}:`, ...lines.map((line) => `    ${line}`)].join("\n");
const plain = (id, ...lines) =>
  job(id, ...lines, "runs-on: x", "steps: [{ uses: actions/checkout@v7 }, { run: make }]");
const summary = (id, script, ...lines) => job(id, ...lines, "runs-on: x", "steps:", `  - run: ${script}`);
const workflow = (jobs, on = "[pull_request, push]") => `name: CI\non: ${on}\njobs:\n${jobs.join("\n")}\n`;

async function run(text, files = {}) {
  const repo = createRepo({ [CI]: text, ...files });
  const { workflows, warnings, files: planned } = await fromCi(repo.dir, { action: "acme/verify-cycles@v1" });
  repo.write(Object.fromEntries(planned));
  const { cycles, warnings: problems } = await loadRules(diskTree(repo.dir));
  expect(problems).toEqual([]);
  return { ...workflows.find(({ file }) => file === CI), repo, cycles, warnings, text: read(repo, CI) };
}

test("init names the jobs that no cycle covers, --from-ci covers them, and a second run changes nothing", async () => {
  const repo = createRepo(service);
  const first = await repo.cli(["init"]);
  expect(first.stdout).toContain(`no cycle covers them:\n  ${WORKFLOWS}/linters.yml: scripts, server, commits\n`);

  const { stdout } = await repo.cli(["init", "--from-ci"]);
  expect(stdout).toMatch(/integration +cycle integration\n {2}Selection can now leave out unit and integration\./);
  expect(parse(read(repo, GATE)).on.workflow_run.workflows.slice(1)).toEqual(["Linters", "Packages", "Tests"]);
  const { cycles } = parse(read(repo, `${WORKFLOWS}/tests.yml`)).jobs;
  expect(cycles.steps).toMatchObject([
    {
      with: {
        ref: "${{ github.event.repository.default_branch }}",
        "sparse-checkout": ".github/actions/verify-cycles",
      },
    },
    { uses: "./.github/actions/verify-cycles", "continue-on-error": true },
  ]);
  expect((await repo.cli(["init", "--from-ci", "--json"])).json()).toMatchObject({ written: [], uncovered: [] });
});

test("a job whose commands a starter repeats is covered", async () => {
  const steps = (...scripts) => ["runs-on: x", `steps: ${JSON.stringify(scripts.map((run) => ({ run })))}`];
  const jobs = [job("unit", ...steps("npm ci", "npm run test")), job("build", ...steps("npm test", "npm run build"))];
  const repo = createRepo({ [CI]: workflow(jobs), "package.json": '{"scripts":{"test":"exit 0"}}' });
  expect((await repo.cli(["init", "--json"])).json().uncovered).toEqual([{ file: CI, job: "build" }]);
});

const filter = (uses, inputs, output) =>
  job(
    "changes",
    `outputs: { hit: "\${{ steps.f.outputs.${output} }}" }`,
    `steps: [{ id: f, uses: ${uses}@v4, with: ${JSON.stringify(inputs)} }]`,
  );

test("each job gets the cycle that mirrors it, or a reason", async () => {
  const filtered = (id, ...rest) => filter(...rest).replace("changes", id);
  const after = (id, needed, test = "== 'true'") =>
    plain(id, `needs: ${needed}`, `if: needs.${needed}.outputs.hit ${test}`);
  const { cycles, jobs } = await run(
    workflow([
      plain("all"),
      plain("pr-title"),
      plain("pre-commit"),
      plain("nightly", "continue-on-error: true"),
      plain("on-push", "if: github.event_name == 'push'"),
      plain("no-skip-ci", `if: "!contains(github.event.head_commit.message, '[skip ci]')"`),
      plain("labelled", "if: contains(github.event.pull_request.labels.*.name, 'e2e')"),
      plain("below", "needs: labelled"),
      plain("ready", "if: github.event.pull_request.draft == false"),
      plain("staging", "environment: staging"),
      job("shared", "uses: acme/shared/.github/workflows/a.yml@v1"),
      job("quality", "uses: ./.github/workflows/called.yml"),
      filtered("dorny", "dorny/paths-filter", { filters: "a: &a ['*.go']\nb: [*a, 'web/**']" }, "b"),
      after("go", "dorny"),
      after("not-go", "dorny", "!= 'true'"),
      filtered("added", "dorny/paths-filter", { filters: "a: [{ added: 'db/**' }]" }, "a"),
      after("migrations", "added"),
      filtered("tj", "tj-actions/changed-files", { files: "docs/**\n!docs/old/**" }, "any_modified"),
      after("site", "tj"),
      filtered("tj2", "tj-actions/changed-files", { files: "docs/**" }, "any_changed"),
      after("links", "tj2"),
    ]),
    { [`${WORKFLOWS}/called.yml`]: workflow([plain("lint"), plain("slow", "if: inputs.slow")], "workflow_call") },
  );
  const told = Object.fromEntries(
    jobs.map(({ job, cycles: [id], reason }) => [job, reason ?? cycles.find((one) => one.id === id)]),
  );
  const reason = (text) => expect.stringContaining(text);
  expect(told).not.toHaveProperty("on-push");
  expect(told).toMatchObject({
    all: { id: "ci-all", checks: ["ci.yml / all"], always: false, required: true, text: reason("```sh\nmake\n```") },
    "pr-title": { always: true },
    "pre-commit": { always: false },
    nightly: { required: false },
    "no-skip-ci": { paths: [] },
    labelled: reason('cannot mirror "if: contains('),
    below: reason("It needs labelled"),
    ready: reason("cannot mirror"),
    staging: reason("environment"),
    shared: reason('"Check: shared / JOB"'),
    quality: { checks: ["quality / lint"] },
    dorny: reason("which paths changed"),
    go: { when: null, paths: ["/*.go", "web/**"] },
    "not-go": reason("cannot mirror"),
    migrations: reason("cannot mirror"),
    site: { paths: ["docs/**", "!docs/old/**"] },
    links: reason("misses a deleted file"),
  });
});

test.each([
  ["{ pull_request: { types: [opened, labeled] } }", "lack synchronize"],
  ["{ pull_request: { branches: ['release/**'] } }", "into main"],
  ["{ pull_request: { branches-ignore: [main] } }", "into main"],
  ["{ pull_request: { paths: [src] } }", "matches no file"],
  ["pull_request_target", "does not test the change"],
])("a job on %s gets no cycle", async (on, reason) => {
  const { cycles, jobs } = await run(workflow([plain("test")], on), { "src/a.js": "" });
  expect(cycles).toEqual([]);
  expect(jobs[0].reason).toContain(reason);
});

const FILES = ["a.js", "a.jsx", "README.md", "docker.yml", "docker/run", "docs/a.md", "src/a.js", "src/b/c.js", "v12"];
test.each([
  [["*.js"], ["a.js"]],
  [
    ["**.js", "!src/b/**"],
    ["a.js", "src/a.js"],
  ],
  [
    ["!src/b/**", "src/**"],
    ["src/a.js", "src/b/c.js"],
  ],
  [
    ["src/**", "!src/b/**", "src/b/c.js"],
    ["src/a.js", "src/b/c.js"],
  ],
  [
    ["*.jsx?", "v[0-9]+"],
    ["a.js", "a.jsx", "v12"],
  ],
  [["docs", "docs/", "./a.js", "*.{js,jsx}", "src/*"], ["src/a.js"]],
  [["docker*"], ["docker.yml"]],
  [
    ["**", "!*.md", "!src", "!**.js*", "!docker/**"],
    ["docker.yml", "docs/a.md", "v12"],
  ],
])("GitHub's filter %j selects what it starts a run for", (patterns, matched) => {
  expect(FILES.filter(matchPaths(asPaths(patterns, GITHUB, FILES).globs))).toEqual(matched);
});

/** How each job ends, by GitHub's rules. `select` is how the select job ends, if it runs. */
function play(text, { event = "pull_request", failing, skipped = [], select = "success" }) {
  const { jobs } = parse(text);
  const results = {};
  const needsOf = (id) => [jobs[id].needs ?? []].flat();
  const above = (id) => needsOf(id).flatMap((one) => [one, ...above(one)]);
  for (const id of Object.keys(jobs)) {
    const outputs = results.cycles === "success" ? { skipped: JSON.stringify(skipped) } : {};
    const needs = Object.fromEntries(needsOf(id).map((one) => [one, { result: results[one], outputs }]));
    const runs = holds(
      jobs[id].if,
      { github: { event_name: event }, needs },
      above(id).map((one) => results[one]),
    );
    results[id] = !runs ? "skipped" : id === "cycles" ? select : id === failing ? "failure" : "success";
  }
  delete results.cycles;
  return results;
}

test("with nothing skipped each job runs exactly when it did, and a selected job always gets what it needs", async () => {
  const before = workflow([
    plain("build"),
    plain("lint", "if: github.event_name == 'push' || github.event_name == 'pull_request'"),
    plain("test", "needs:", "  - build"),
    plain("coverage", "needs: test", "if: ${{ success() || failure() }}"),
    summary("green", `test \${{ contains(needs.*.result, 'failure') }} = false`, "needs: [test, lint]", "if: always()"),
    plain("ship", "needs: green", "if: github.event_name == 'push'"),
    plain("announce", "needs: ship"),
  ]);
  const { text, mayLeaveOut } = await run(before);
  expect(mayLeaveOut).toEqual(["build", "lint", "test", "coverage"]);
  for (const event of ["pull_request", "push"]) {
    for (const failing of [null, ...Object.keys(parse(before).jobs)])
      expect(play(text, { event, failing })).toEqual(play(before, { event, failing }));
  }
  expect(play(text, { select: "failure" })).toEqual(play(before, {}));
  for (const selected of mayLeaveOut) {
    const skipped = mayLeaveOut.filter((id) => id !== selected);
    expect(play(text, { skipped })).toMatchObject({ [selected]: "success", green: "success", ship: "skipped" });
  }
  expect(play(text, { skipped: ["build", "lint", "test"] })).toMatchObject({ test: "success", lint: "skipped" });
});

const PAIR = [plain("a"), plain("b")];
test.each([
  [
    "take a skip for a failure",
    [...PAIR, summary("ok", "check '${{ toJSON(needs) }}'", "needs: [a, b]", "if: always()")],
  ],
  ["deploy needs it", [...PAIR, plain("deploy", "needs: [a, b]")]],
  ["reports to code scanning", [plain("a"), plain("scan", "permissions: { security-events: write }")]],
  ["cost a job to save one", [plain("a")]],
])("a workflow stays as it is where the note says: %s", async (note, jobs) => {
  const { text, notes } = await run(workflow(jobs));
  expect(text).toBe(workflow(jobs));
  expect(notes.join()).toContain(note);
});

test("a team's cycle for one leg, or for a schedule, leaves no job out", async () => {
  const jobs = [plain("a", "strategy: { matrix: { os: [linux, windows] } }"), plain("b"), plain("c"), plain("d")];
  const files = {
    ...cycle("windows", "Windows", "Check: a (windows)", "Paths: win/**"),
    ...cycle("weekly", "Weekly", "Check: b", "Every: 7 days"),
    ...cycle("ours", "Ours", "Check: c", "When: Code changes"),
  };
  const { mayLeaveOut, text } = await run(workflow(jobs), files);
  expect(mayLeaveOut).toEqual(["c", "d"]);
  expect(parse(text).jobs.c.if).toContain("'ours'");
});

test.each([
  [
    "anchor",
    workflow([plain("a", "if: &pr github.event_name == 'pull_request'"), plain("b"), plain("title", "if: *pr")]),
  ],
  ["braces", workflow([plain("a"), "  b: { runs-on: x, steps: [{ run: make }] }"])],
  ["can call it", workflow(PAIR, "[pull_request, workflow_call]")],
  ["not UTF-8", Buffer.from(`# café\n${workflow(PAIR)}`, "latin1")],
])("a workflow that cannot be wired safely is untouched, with the lines to add: %s", async (reason, before) => {
  const { repo, notes, byHand, cycles } = await run(before);
  expect(readFileSync(join(repo.dir, CI))).toEqual(Buffer.from(before));
  expect(notes.join()).toContain(reason);
  expect(parse(byHand.join("\n"))).toMatchObject({ cycles: { "runs-on": "ubuntu-slim" }, b: { needs: "cycles" } });
  expect(cycles.map(({ id }) => id)).toContain("b");
});

test("comments, quotes, anchors, indents and line ends stay", async () => {
  const lines = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const { text } = await run(
    lines(`on: pull_request
jobs: # ours
    title:
        steps: &steps [{ run: make }]
    b:
        needs:
        - "title" # first
        if: |  # why
            true
        steps: *steps
    c:
        if: "true" # really
        steps: *steps`),
  );
  const wanted = (id) => `!contains(fromJSON(needs.cycles.outputs.skipped || '[]'), '${id}')`;
  expect(text.replace(/ {4}# Asks.*?(?= {4}title:)/s, "")).toBe(
    lines(`on: pull_request
jobs: # ours
    title:
        steps: &steps [{ run: make }]
    b:
        needs:
        - "title" # first
        - cycles
        if: |  # why
            !cancelled()
            && needs.title.result == 'success'
            && true
            && ${wanted("b")}
        steps: *steps
    c:
        if: "\${{ !cancelled() && true && ${wanted("c")} }}" # really
        needs: cycles
        steps: *steps`),
  );
});

test.each([
  [{}, ["[self-hosted, linux]", "self-hosted"], ["self-hosted", "linux"]],
  [{}, ["{ group: ours }", "self-hosted"], { group: "ours" }],
  [{}, ["self-hosted", "ubuntu-latest"], "ubuntu-slim"],
  [{ ghes: true }, ["${{ matrix.os }}", "big"], "big"],
  [{ ghes: true, runsOn: "small" }, ["big", "big"], "small"],
])("with %j, the select job of jobs on %j asks for a runner that the team has", async (options, runners, wanted) => {
  const jobs = runners.map((runner, n) => job(`job${n}`, `runs-on: ${runner}`, "steps: [{ run: make }]"));
  const { files } = await fromCi(createRepo({ [CI]: workflow(jobs) }).dir, options);
  expect(parse(files.get(CI)).jobs.cycles["runs-on"]).toEqual(wanted);
});

test("init warns that a job of which only some legs may fail blocks nothing", async () => {
  const { warnings } = await run(
    workflow([plain("a", "continue-on-error: ${{ matrix.new }}"), plain("b", "continue-on-error: true")]),
  );
  expect(warnings).toEqual([expect.stringMatching(/a\.md has "Required: no".*Name the legs that must pass/)]);
});

test("a broken workflow is named, and a failure to write changes no file", async () => {
  const { warnings } = await run(workflow(PAIR), { [`${WORKFLOWS}/bad.yml`]: "jobs: [\n" });
  expect(warnings).toEqual([expect.stringMatching(/bad\.yml cannot be read.*Line \d/)]);

  // The first file to be written, and the last.
  for (const [inTheWay, ...flags] of [
    [".claude", "--from-ci"],
    [".github/actions", "--from-ci"],
    [".github/actions"],
  ]) {
    const repo = createRepo({ [CI]: workflow(PAIR), [inTheWay]: "a file" });
    expect((await repo.cli(["init", ...flags])).stderr).toContain(`Could not write ${inTheWay}/verify-cycles/`);
    expect(repo.git("status", "--porcelain")).toBe("");
  }

  const other = createRepo({ [CI]: workflow(PAIR) });
  expect((await other.cli(["init", "--from-ci", "--action", "nonsense"])).stderr).toContain("OWNER/REPO@REF");
  expect(existsSync(join(other.dir, ".claude"))).toBe(false);
});

test.each([
  ["[pull_request, push]", true],
  ["{ pull_request: {}, push: { paths: [src] } }", true],
  ["{ pull_request: {}, push: { branches: [main] } }", false],
  ["{ pull_request: {}, push: { tags: [v*] } }", false],
  ["pull_request", false],
])("on: %s is told whether a push runs every job anyway", async (on, isTold) => {
  const { notes, mayLeaveOut } = await run(workflow([plain("unit"), plain("integration")], on));
  expect(mayLeaveOut).toHaveLength(2);
  expect(notes.join().includes("push to any branch")).toBe(isTold);
});
