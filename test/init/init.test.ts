import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { diskTree } from "../../src/change/local-trees.ts";
import { loadCycles } from "../../src/rules/cycles/load-cycles.ts";
import { matchPaths } from "../../src/rules/globs/match-paths.ts";
import { setUp } from "../../src/tools/init/set-up.ts";
import { cli, createRepo, scratch } from "../support/warm-repo.ts";

const GATE = ".github/workflows/verify-cycles.yml";
const read = (repo, file) => readFileSync(join(repo.dir, file), "utf8");
const node = (more = {}) => ({
  "package.json": JSON.stringify({ scripts: { test: "exit 0", lint: "exit 0" }, ...more }),
});

test.each([
  [{ ...node(), "package-lock.json": "" }, ["npm run lint", "npm test"], "npm ci", "src/a.ts"],
  [
    { ...node(), "pnpm-lock.yaml": "" },
    ["pnpm run lint", "pnpm test"],
    "pnpm install --frozen-lockfile",
    "pnpm-lock.yaml",
  ],
  [
    { ...node({ packageManager: "yarn@4.1.0" }), "yarn.lock": "__metadata:" },
    ["yarn run lint", "yarn test"],
    "yarn install --immutable",
    "a.js",
  ],
  [{ ...node(), "bun.lock": "" }, ["bun run lint", "bun run test"], "setup-bun", "a.tsx"],
  [
    { "pyproject.toml": "[tool.pytest]\n[tool.ruff]", "uv.lock": "" },
    ["uv run ruff check .", "uv run python -m pytest"],
    "uv sync",
    "a/b.py",
  ],
  [
    { "requirements.txt": "", "tests/a.py": "" },
    ["python3 -m pytest"],
    "pip install -r requirements.txt pytest",
    "requirements.txt",
  ],
  [
    { "pyproject.toml": "[project]\n[project.optional-dependencies]\ntest = ['pytest']" },
    ["python3 -m pytest"],
    '-e ".[test]"',
    "a.py",
  ],
  [{ "go.mod": "" }, ["go vet ./...", "go test ./..."], "setup-go", "go.sum"],
  [{ "go.mod": "", Makefile: "test: build\n" }, ["go vet ./...", "make test"], "setup-go", "a/b.go"],
  [
    { "go.mod": "", Makefile: "lint: vet\n\tgolangci-lint run\n" },
    ["go vet ./...", "go test ./..."],
    "setup-go",
    "a.go",
  ],
  [
    {
      "go.mod": "",
      Makefile: "lint: tools\n\t@staticcheck ./...\ntools:\n\tgo install x.dev/cmd/staticcheck@latest\n",
    },
    ["make lint", "go test ./..."],
    "setup-go",
    "a.go",
  ],
  [{ "requirements.txt": "mypy==1.0", Makefile: "lint:\n\tmypy .\n" }, ["make lint"], "-r requirements.txt", "a.py"],
  [{ "Cargo.toml": "" }, ["cargo clippy --all-targets -- -D warnings", "cargo test"], "rustup", "src/a.rs"],
  [{ "build.gradle.kts": "", gradlew: "" }, ["./gradlew test"], "setup-java", "src/A.kt"],
  [{ "pom.xml": "" }, ["mvn -B test"], "setup-java", "pom.xml"],
  [
    { Gemfile: "", ".rspec": "", ".rubocop.yml": "" },
    ["bundle exec rubocop", "bundle exec rspec"],
    "setup-ruby",
    "a.rb",
  ],
  [{ Makefile: "check:\n" }, ["make check"], "checkout", "a.c"],
  [{ "package.json": '{"scripts":{"test":"echo no test specified && exit 1"}}' }, [], "setup-node", "a.js"],
  [{ "package.json": "{" }, [], "setup-node", "a.js"],
  [{}, [], "checkout", "a.c"],
])("starters for %j", async (files, commands, setup, source) => {
  const repo = createRepo(files);
  await setUp(repo.dir, { action: "org/gate@v1" });
  const { cycles, problems } = await loadCycles(diskTree(repo.dir));
  expect(problems).toEqual([]);
  expect(cycles.length).toBeGreaterThan(0);
  expect(cycles.flatMap(({ run }) => run)).toEqual(commands);
  for (const { when, paths } of cycles.filter(({ id }) => id !== "weakened-tests")) {
    expect(when).not.toBeNull();
    expect([source, "README.md"].filter(matchPaths(paths))).toEqual([source]);
  }
  expect(
    parse(read(repo, GATE))
      .jobs.run.steps.map((step) => step.uses ?? step.run)
      .join("\n"),
  ).toContain(setup);
});

test("keyless-docs-change: with the starters and no model, a README typo needs nothing and code runs the tests", async () => {
  const repo = createRepo({ ...node(), "README.md": "Helo", ".github/verify-cycles.yml": "model: { send: nothing }" });
  await repo.cli(["init"]);
  const base = repo.commit();
  const selected = async () =>
    (await repo.cli(["select", "--base", base, "--json"])).json().cycles.map((cycle) => cycle.selected);
  repo.write({ "README.md": "Hello" });
  expect(await selected()).toEqual([false, false, false]);
  repo.write({ "src/a.js": "" });
  expect(await selected()).toEqual([true, true, false]);
  repo.write({ "vitest.config.js": "" });
  expect(await selected()).toEqual([true, true, true]);
  expect(read(repo, ".claude/verify-cycles/weakened-tests.md")).toMatch(
    /^When: A test is deleted, skipped.*^- \[ \] /ms,
  );
});

test("the steps come in order", async () => {
  const { stdout } = await createRepo().cli(["init"]);
  expect(stdout).toMatch(/run --all.*merge them into main.*require the status check.*doctor --fix/s);
});

test("init says which make target it left out, and which keys a linter may not know", async () => {
  const files = { "go.mod": "", Makefile: 'lint:\n\ttest -z "$$(gofmt -l .)"\n\tgolangci-lint run\n' };
  const { stdout } = await createRepo(files).cli(["init"]);
  expect(stdout).toContain('No starter runs "make lint": it calls golangci-lint, which the workflow does not install.');
  expect(stdout).toContain(`-ignore 'unexpected key "(cache-mode|queue)"'`);
  expect((await createRepo().cli(["init", "--ghes"])).stdout).not.toContain("actionlint");
});

test("init names the repository's tools that would object to the copied Action, when it makes the copy", async () => {
  const repo = createRepo({
    ".pre-commit-config.yaml": "repos: [{ hooks: [{ id: check-added-large-files }, { id: codespell }] }]",
    ".github/workflows/ci.yml": "on: push\njobs: { spell: { steps: [{ uses: crate-ci/typos@v1 }] } }",
  });
  const { stdout } = await repo.cli(["init"]);
  expect(stdout).toContain("Have check-added-large-files, codespell and typos pass over .github/actions/verify-cycles");
  expect((await repo.cli(["init"])).stdout).not.toContain("pass over");
});

test("init overwrites nothing, and says what --solo could not set", async () => {
  const files = {
    [GATE]: "ours",
    ".github/verify-cycles.yml": "forks: run",
    ".claude/verify-cycles/tests.md": "Notes",
  };
  const repo = createRepo({ ...node(), ...files });
  const result = (await repo.cli(["init", "--solo", "--action", "org/gate@v1", "--json"])).json();
  expect(result.kept.toSorted()).toEqual(Object.keys(files).toSorted());
  expect(result.steps[0].text).toContain("allow-author: true");
  expect(repo.git("diff")).toBe("");
});

test("without --action the Action is copied, past the usual .gitignore, and every job takes that copy", async () => {
  const repo = createRepo({ ".gitignore": "dist/\nbuild\nlib/\nbin/\nmain\n*.js\n*.mjs\n*.txt\nvendor/\n" });
  expect((await repo.cli(["init"])).stdout).not.toContain("Git ignores");
  repo.commit();
  const copy = (name) => `.github/actions/verify-cycles/${name}`;
  const names = [".gitattributes", "LICENSES", "action.yml", "bundled-action", "package.json"];
  expect(repo.git("ls-files", copy("")).split("\n")).toEqual(names.map(copy));
  expect(repo.git("check-attr", "linguist-generated", copy("bundled-action"))).toMatch(/: set$/);
  expect(read(repo, copy("LICENSES"))).toMatch(/^Verify Cycles\n\nMIT License.*^openai \d/ms);
  expect((await repo.cli(["doctor"])).stdout).toMatch(/^ok +workflow/m);
  repo.write({ "package.json": '{ "type": "commonjs" }' });
  const started = spawnSync(process.execPath, [copy("bundled-action")], { cwd: repo.dir, env: { INPUT_MODE: "x" } });
  expect(String(started.stdout)).toContain('"x" is not a mode.');

  repo.write({ [GATE]: read(repo, GATE).replaceAll("./.git/verify-cycles/", "./") });
  expect((await repo.cli(["doctor"])).stdout).toMatch(/^weak +permissions: The `run` job does not take the copied/m);
});

test("a repository whose gate names a published Action gets no copy, and no config", async () => {
  const repo = createRepo({ [GATE]: "jobs: { run: { steps: [{ uses: org/gate@v1, with: { mode: run } }] } }" });
  const { written } = (await repo.cli(["init", "--json"])).json();
  expect(written.filter((file) => !/workflows|\.md$/.test(file))).toEqual([]);
  expect(read(repo, written.at(-1))).toContain("uses: org/gate@v1");
});

test("--app, --ghes, --solo and --action", async () => {
  const repo = createRepo();
  const { written } = (
    await repo.cli(["init", "--app", "--ghes", "--solo", "--action", "org/gate@v1", "--json"])
  ).json();
  expect(written.slice(1)).toEqual([".github/verify-cycles.yml", ".github/workflows/verify-cycles-runner.yml"]);
  expect(parse(read(repo, written[1]))).toEqual({
    "carry-over": true,
    approval: { reviews: true, "allow-author": true },
  });
  expect(parse(read(repo, written[2])).jobs.run.steps.find(({ id }) => id === "cycle").uses).toBe("org/gate@v1");
});

test.each([
  [[], "big", "big"],
  [["--app"], "self-hosted, linux", ["self-hosted", "linux"]],
  [[], "[self-hosted, 64]", ["self-hosted", "64"]],
  [[], "${{ vars.RUNNER }}", "${{ vars.RUNNER }}"],
])("enterprise-runner: init %j --runs-on %s gives every job those labels", async (flags, given, labels) => {
  const repo = createRepo();
  const { written, steps } = (await repo.cli(["init", "--ghes", "--runs-on", given, "--json", ...flags])).json();
  const jobs = written
    .filter((file) => file.includes("/workflows/"))
    .flatMap((file) => Object.values(parse(read(repo, file)).jobs));
  expect(jobs.map((job) => job["runs-on"])).toEqual(Array(flags.length > 0 ? 1 : 7).fill(labels));
  expect(JSON.stringify(steps)).toContain("destroyed after each job");
  expect(JSON.stringify(steps)).not.toContain("runs-on");
});

test("enterprise-runner: a step names the runner that is lacking, and the labels that a kept workflow did not get", async () => {
  const repo = createRepo();
  expect(await repo.cli(["init", "--runs-on", "a,,b"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("labels"),
  });
  expect(repo.git("status", "--porcelain")).toBe("");
  expect((await repo.cli(["init", "--ghes"])).stdout).toMatch(/has no ubuntu-latest runner.*--runs-on LABELS/);
  expect((await repo.cli(["init", "--ghes", "--runs-on", "big"])).stdout).toContain('Set "runs-on: big" for each job');
});

test.each([
  ["Check: e2e", ["Verify cycles doorbell", "C\\+\\+: all", ".github/workflows/bare.yml"]],
  ["Run: make", ["Verify cycles doorbell"]],
])("other workflows are listened to only if they make a check: %s", async (label, names) => {
  const repo = createRepo({
    ".claude/verify-cycles/a.md": `When: x\n${label}`,
    ".github/workflows/all.yml": 'name: "C++: all"\non: pull_request\njobs: { e2e: {} }',
    ".github/workflows/other.yml": "on: pull_request\njobs: { lint: {} }",
    ".github/workflows/bare.yml": "on: push\njobs: { e2e: {} }",
  });
  await setUp(repo.dir, { action: "org/gate@v1" });
  expect(parse(read(repo, GATE)).on.workflow_run.workflows).toEqual(names);
});

test("bad input exits 2 and writes nothing", async () => {
  const repo = createRepo();
  expect(await repo.cli(["init", "--action", "gate"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("OWNER/REPO@REF"),
  });
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(await cli(scratch(), ["init"])).toMatchObject({ code: 2, stderr: expect.stringContaining("repository") });
});
