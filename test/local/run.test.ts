import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createRepo, project, scratch } from "../support/warm-repo.ts";

const CONFIG = ".github/verify-cycles.yml";
const inFolder = (cycles) =>
  Object.fromEntries(Object.entries(cycles).map(([id, text]) => [`.claude/verify-cycles/${id}.md`, text]));
const lastLine = (text) => text.trimEnd().split("\n").at(-1);
const results = ({ cycles }) => Object.fromEntries(cycles.map(({ id, result }) => [id, result]));

/** A repository with these cycles, in which src/a.js has changed. */
function changed(cycles, files = {}) {
  const repo = createRepo({ ...inFolder(cycles), "src/a.js": "1", ...files });
  repo.write({ "src/a.js": "2" });
  return repo;
}

const MIXED = {
  a: "# Fails\nRun: printf broken; exit 3\nRun: touch never\nPaths: src\n",
  b: "# Passes\nRun: pwd\nWhen: always\n",
  docs: "# Docs\nRun: touch docs-ran\nPaths: docs\n",
  look: "# Look at it\nPaths: src\n\nOpen the page.\n\n1. Resize it\n",
  notes: "# Only notes\n",
};

test("run shows skips, live output, whole manual cycles and warnings, and last the verdict", async () => {
  const repo = changed(MIXED);
  const { code, stdout } = await cli(join(repo.dir, "src"), ["run"]);

  expect(code).toBe(1);
  expect(stdout).toMatch(/^Skipped docs: \S/m);
  expect(stdout).toContain("\nbroken\nFailed a: exit code 3\n");
  expect(stdout).toContain(`\n${repo.dir}\n`);
  expect(stdout).toMatch(/^Manual verification needed: Look at it\n[^]*Open the page\.[^]*1\. Resize it/m);
  expect(stdout).toMatch(/^Warning: .*notes\.md/m);
  expect(lastLine(stdout)).toBe("BLOCK:a:exit code 3");
  expect(repo.git("status", "--porcelain")).toBe("M src/a.js");
});

test("select and run share one JSON shape, and select runs nothing", async () => {
  const repo = changed(MIXED);
  const selected = await repo.cli(["select", "--json"]);
  const ran = await repo.cli(["run", "--json"]);
  const row = { id: "b", title: "Passes", kind: "automated", when: "always", run: ["pwd"], checklist: [] };

  expect([selected.code, selected.stderr, selected.json().verdict]).toEqual([0, "", null]);
  expect(selected.json().cycles[1]).toMatchObject({ ...row, selected: true, by: "always", result: null });
  expect(ran.json()).toMatchObject({ verdict: "BLOCK:a:exit code 3", usage: { requests: 0 } });
  expect(results(ran.json())).toEqual({ a: "failed", b: "passed", docs: null, look: "manual" });
  expect(ran.json().cycles[0].output).toBe("broken");
  expect(ran.stderr).toContain("broken");
});

test("ids run only those cycles, and --all every one, whatever changed", async () => {
  const repo = createRepo(inFolder(MIXED));
  const run = async (...args) => (await repo.cli(["run", "--json", ...args])).json();
  expect(await run()).toMatchObject({ verdict: "APPROVED", cycles: Array(4).fill({ selected: false }) });
  expect(results(await run("docs"))).toEqual({ a: null, b: null, docs: "passed", look: null });
  expect(results(await run("--all"))).toEqual({ a: "failed", b: "passed", docs: "passed", look: "manual" });
});

test("check: required names the review that is left, unless only some cycles were asked for", async () => {
  const repo = changed({ c: "Run: true\nWhen: always\n" }, { [CONFIG]: "check: required" });
  expect((await repo.cli(["run"])).stdout).toMatch(/^Manual verification needed: .*check: required.*\nNEEDS_CHECK\n$/m);
  expect(lastLine((await repo.cli(["run", "c"])).stdout)).toBe("APPROVED");
});

test("cycles that run whatever changed need no default base, and leave a receipt", async () => {
  const repo = changed({ c: "Run: true\nWhen: always\n" });
  repo.git("branch", "-m", "main", "trunk");
  expect((await repo.cli(["run"])).code).toBe(2);
  expect((await repo.cli(["run", "--all", "--base", "main"])).code).toBe(2);
  for (const args of [["c"], ["c", "--head", "work"], ["--all"]]) {
    expect((await repo.cli(["run", "--json", ...args])).json().verdict).toBe("APPROVED");
  }
  expect((await repo.cli(["status"])).code).toBe(0);
});

const BUILD = "printf '#!/bin/sh\\n' > out.sh && chmod +x out.sh";

test.each([
  ["a pass", "Run: true", "", "passed", "APPROVED"],
  ["a manual cycle", "- [ ] Look", "", "manual", "NEEDS_CHECK"],
  ["a manual cycle under check: disabled", "- [ ] Look", "check: disabled", "manual", "APPROVED"],
  ["a pass under check: required", "Run: true", "check: required", "passed", "NEEDS_CHECK"],
  ["a command with boxes", "Run: true\n\n- [ ] Look", "", "passed", "NEEDS_CHECK"],
  ["a failing command with boxes", "Run: false\n\n- [ ] Look", "", "failed", "BLOCK:c:exit code 1"],
  ["a Check: cycle", "Check: e2e", "check: disabled", null, "NEEDS_CHECK"],
  ["a cycle left to CI", "Run: false", "agents: { leave-to-ci: [c] }", null, "NEEDS_CHECK"],
  [
    "a timeout over two commands",
    "Run: sleep 0.7\nRun: sleep 0.7\nTimeout: 1s",
    "",
    "timed-out",
    "BLOCK:c:timed out after 1 s",
  ],
  [
    "script-not-found",
    "Run: ./scripts/gone.sh --fast",
    "",
    "script-not-found",
    "BLOCK:script-not-found:scripts/gone.sh",
  ],
  [
    "a missing script for node",
    "Run: node tools/gone.js",
    "",
    "script-not-found",
    "BLOCK:script-not-found:tools/gone.js",
  ],
  ["a script that is built first", `Run: ${BUILD} && ./out.sh`, "", "passed", "APPROVED"],
  ["a script whose build fails", "Run: false && ./out.sh", "", "failed", "BLOCK:c:exit code 1"],
  ["a missing program", "Run: no-such-program", "", "failed", "BLOCK:c:exit code 127"],
  [
    "a server for the next command",
    "Run: sleep 300 & echo $! > pid\nRun: kill -0 $(cat pid)",
    "",
    "passed",
    "APPROVED",
  ],
])("the verdict of %s", async (_, labels, config, result, verdict) => {
  const repo = changed({ c: `When: always\n${labels}\n` }, { [CONFIG]: config });
  const ran = await repo.cli(["run", "--json"]);
  expect(ran.json()).toMatchObject({ verdict, cycles: [{ result }] });
  expect(ran.code).toBe(verdict.startsWith("BLOCK") ? 1 : 0);
  if (result === null) expect(ran.stderr).toMatch(/^Left to CI: c /m);
});

test("a command that exits 127 may not be installed", async () => {
  const { stdout } = await changed({ c: "When: always\nRun: no-such-program\n" }).cli(["run"]);
  expect(stdout).toContain("Failed c: exit code 127. A program may not be installed");
});

test("cycles that were all skipped are not said to be missing", async () => {
  const repo = changed({ c: "# C\nRun: true\n" });
  for (const command of ["run", "select", "list"]) {
    expect((await repo.cli([command])).stdout).toMatch(/No usable cycle.*Warning: .*c\.md/s);
  }
});

test("--head judges that commit with its own cycles, also in a bare clone", async () => {
  const repo = createRepo({ ...inFolder({ c: "Run: grep -q good file\nPaths: file\n" }), file: "" });
  repo.commit({ file: "bad" });
  const bare = join(scratch(), "bare.git");
  repo.git("clone", "-q", "--bare", ".", bare);
  repo.write({ file: "good", ...inFolder({ c: null }) });

  for (const dir of [repo.dir, bare]) {
    const report = (await cli(dir, ["run", "--head", "work", "--json"])).json();
    expect(report).toMatchObject({ verdict: "BLOCK:c:exit code 1", warnings: [expect.stringContaining("temporary")] });
  }
  expect((await cli(bare, ["select"])).stderr).toMatch(/no working tree.*--head/);
  expect(existsSync(join(bare, ".verify-cycles"))).toBe(false);
});

test("--cycles reads a folder anywhere, even another repository, and a worktree has its own change", async () => {
  const repo = changed({ own: "Run: false\nWhen: always\n" });
  const elsewhere = createRepo({ "team/shared.md": "Run: true\nPaths: other\n" }).dir;
  const worktree = join(scratch(), "tree");
  repo.git("worktree", "add", "-q", worktree);
  writeFileSync(join(worktree, "other"), "");

  const run = async (dir) => results((await cli(dir, ["run", "--cycles", elsewhere, "--json"])).json());
  expect(await run(worktree)).toEqual({ "team/shared": "passed" });
  expect(await run(repo.dir)).toEqual({ "team/shared": null });
});

test("--show-prompt prints what would be sent, and sends nothing", async () => {
  const repo = changed({ c: "Run: true\nWhen: The source changes\n" });
  const env = { VERIFY_CYCLES_MODEL_COMMAND: `cat > ${repo.dir}/.git/sent` };
  const { stdout } = await repo.cli(["select", "--show-prompt"], { env });
  expect(existsSync(join(repo.dir, ".git/sent"))).toBe(false);

  expect((await repo.cli(["select"], { env })).stdout).toMatch(/^Model: \d requests?,/m);
  expect(stdout).toContain("The source changes");
  expect(stdout.trim()).toBe(readFileSync(join(repo.dir, ".git/sent"), "utf8").trim());
});

test("text-stays-text in the terminal", async () => {
  const repo = changed({ "::error::x": "# T \x1b[2J\nPaths: *.txt\n\n::set-output name=a::b\n##[error]c\n" });
  repo.write({ "a\nAPPROVED\n\x1b[2J.txt": "" });
  const { stdout } = await repo.cli(["run"]);
  expect(stdout).toContain("set-output name=a");
  expect(stdout).not.toMatch(/^\s*::|##\[|^APPROVED/m);
  expect(stdout).not.toContain("\x1b");
});

test("a reader that leaves early changes neither the run nor the exit code", async () => {
  const running = changed({ c: "Run: seq 500000; exit 4\nWhen: always\n" }).spawn(["run"]);
  running.child.stdout.once("data", () => running.child.stdout.destroy());
  expect(await running).toMatchObject({ code: 1, stderr: "" });
});

test("a link in place of the state folder is not written through", async () => {
  const repo = changed({ c: "Run: true\nWhen: always\n" });
  const elsewhere = scratch();
  symlinkSync(elsewhere, join(repo.dir, ".verify-cycles"));
  expect((await repo.cli(["run"])).stdout).toMatch(/No receipt.*it is a link/);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("compiled code is kept between runs, and a damaged or unwritable cache changes nothing", async () => {
  const repo = changed(MIXED);
  const cache = scratch();
  const select = async (XDG_CACHE_HOME) => {
    const { code, stdout, stderr } = await repo.spawn(["select"], { env: { XDG_CACHE_HOME } });
    return { code, stdout, stderr };
  };
  const kept = () => readdirSync(cache, { recursive: true }).filter((name) => name.endsWith(".js"));
  const first = await select(cache);
  expect(first.code).toBe(0);
  expect(kept()).not.toEqual([]);
  expect(await select(cache)).toEqual(first);

  for (const name of kept()) writeFileSync(join(cache, name), readFileSync(join(cache, name)).subarray(0, 100));
  expect(await select(cache)).toEqual(first);
  expect(readFileSync(join(cache, kept()[0])).length).toBeGreaterThan(100);
  expect(await select(join(repo.dir, "src/a.js"))).toEqual(first);
});

test("--version and --help", async () => {
  const { version } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
  expect(await cli(scratch(), ["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await cli(scratch(), ["help", "run"])).toMatchObject({ code: 0, stdout: expect.stringContaining("--all") });
});

const inRepo = (files?) => () => changed({ c: "Run: true\nWhen: always\n" }, files).dir;

function after(...steps) {
  return () => {
    const repo = createRepo();
    repo.commit({ a: "1" });
    for (const step of steps) repo.git(...step.replace("URL", `file://${repo.dir}`).split(" "));
    return existsSync(join(repo.dir, "clone")) ? join(repo.dir, "clone") : repo.dir;
  };
}

test.each([
  ["no repository", scratch, [], /not in a git repository.*git init/],
  ["an unknown base", inRepo(), ["--base", "nope"], /--base "nope".*git fetch/],
  ["a base that looks like a flag", inRepo(), ["--base=--all"], /--base "--all"/],
  ["an unknown head", inRepo(), ["--head", "nope"], /--head "nope"/],
  ["no default base", after("branch -m main trunk"), [], /no origin\/HEAD.*--base/],
  ["unrelated histories", after("checkout -q --orphan new", "commit -qm new"), [], /share no history/],
  [
    "a shallow clone",
    after("clone -q --depth 1 --no-single-branch URL clone"),
    ["--base", "origin/main"],
    /shallow.*--unshallow/,
  ],
  ["an unknown cycle", inRepo(), ["d"], /no cycle "d".*from: c/],
  ["a missing --cycles folder", inRepo(), ["--cycles", "nope"], /nope is not a folder/],
  ["a broken config", inRepo({ [CONFIG]: "\ncheck: sometimes\n" }), [], /verify-cycles\.yml:2/],
  ["an unknown flag", inRepo(), ["--bas"], /unknown option '--bas'/],
])("%s is exit 2, with the cause and the remedy", async (_, make, args, message) => {
  const ran = await cli(make(), ["run", "--json", ...args]);
  expect(ran.code).toBe(2);
  expect(ran.json().error).toMatch(message);
  expect(ran.stderr).toMatch(message);
  expect(ran.stderr).not.toMatch(/^\s+at /m);
});

test("a missing git is named", async () => {
  const ran = await cli(scratch(), ["select"], { env: { PATH: scratch() } });
  expect(ran).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("Install git") });
});
