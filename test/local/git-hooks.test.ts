import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { builtCommand, cleanEnv, cli, createRepo, scratch } from "../support/repo.ts";

const CYCLE = ".claude/verify-cycles/unit.md";
const always = (command) => `Run: ${command}\nWhen: always\n`;
const start = (files = {}) => createRepo({ "a.txt": "good", [CYCLE]: always("grep good a.txt"), ...files });
const read = (repo, file) => readFileSync(join(repo.dir, file), "utf8");

function tryGit(repo, ...args) {
  const { status, stdout, stderr } = spawnSync("git", args, { cwd: repo.dir, env: cleanEnv, encoding: "utf8" });
  return { ok: status === 0, said: stdout + stderr };
}

function addRemote(repo) {
  const remote = scratch();
  repo.git("init", "-q", "--bare", remote);
  repo.git("remote", "add", "origin", remote);
}

test("as a pre-commit hook, run --staged judges what each kind of commit would hold", () => {
  const repo = start({ "b.txt": "1" });
  repo.write({ ".git/hooks/pre-commit": `#!/bin/sh\nexec "${process.execPath}" "${builtCommand}" run --staged\n` });
  repo.write({ "a.txt": "bad" });
  repo.git("add", "a.txt");
  repo.write({ "a.txt": "good again", "b.txt": "2" });

  expect(tryGit(repo, "commit", "-m", "x")).toEqual({ ok: false, said: expect.stringContaining("BLOCK:unit") });
  expect(tryGit(repo, "commit", "-m", "x", "b.txt")).toEqual({ ok: true, said: expect.stringContaining("Passed") });
  expect([repo.git("show", ":a.txt"), read(repo, "a.txt")]).toEqual(["bad", "good again"]);
  expect(tryGit(repo, "commit", "-am", "x")).toEqual({ ok: true, said: expect.stringContaining("Passed") });
});

test("a staged run that is killed leaves the index and the working tree as they were", async () => {
  const repo = start({ [CYCLE]: always("echo ruined > a.txt; echo begun$((1+1)); sleep 1") });
  repo.write({ "a.txt": "staged" });
  repo.git("add", "a.txt");
  repo.write({ "a.txt": "unstaged", "new.txt": "untracked" });
  const state = () => [".git/index", "a.txt", "new.txt"].map((file) => readFileSync(join(repo.dir, file), "latin1"));
  const before = state();
  const run = repo.cli(["run", "--staged"], { env: { TMPDIR: scratch() } });
  await vi.waitFor(() => expect(run.output.stdout).toContain("begun2"), { timeout: 20_000 });
  run.child.kill("SIGKILL");
  await run;
  expect(state()).toEqual(before);
  expect(repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\nrefs/heads/work");
});

test("the checkout borrows what is installed, but has its own workspace packages and no build", async () => {
  const shows = 'cat node_modules/dep/x node_modules/@us/lib/x "$(cat $VIRTUAL_ENV/lib/us.pth)/x"';
  const repo = start({
    ".gitignore": "node_modules/\ndist/\n",
    "lib/x": "old",
    [CYCLE]: always(`${shows} && test ! -e dist && rm -r node_modules/*`),
  });
  repo.write({ "node_modules/dep/x": "dep,", "dist/x": "", "lib/x": "staged," });
  repo.write({ ".venv/.gitignore": "*\n", ".venv/lib/us.pth": `${repo.dir}/lib\n` });
  mkdirSync(join(repo.dir, "node_modules/@us"));
  symlinkSync("../../lib", join(repo.dir, "node_modules/@us/lib"));
  repo.git("add", "lib");
  repo.write({ "lib/x": "unstaged," });
  const { stdout } = await repo.cli(["run", "--staged"], { env: { VIRTUAL_ENV: join(repo.dir, ".venv") } });
  expect(stdout).toMatch(/dep,staged,staged,\nPassed unit[^]*temporary checkout.*\nAPPROVED/);
  expect([read(repo, "node_modules/dep/x"), read(repo, "lib/x")]).toEqual(["dep,", "unstaged,"]);
});

test("a staged run has the submodules, in a shallow clone too", async () => {
  const repo = start({ [CYCLE]: always("grep good inner/a.txt") });
  const local = ["-c", "protocol.file.allow=always"];
  repo.git(...local, "submodule", "-q", "add", start().dir, "inner");
  repo.commit();
  const clone = scratch();
  repo.git(...local, "clone", "-q", "--depth=1", "--recurse-submodules", `file://${repo.dir}`, clone);
  execFileSync("sh", ["-c", "echo 1 > b; git add b; echo bad > inner/a.txt"], { cwd: clone, env: cleanEnv });
  expect((await cli(clone, ["run", "--staged", "--all"])).stdout).toMatch(/Passed unit[^]*temporary checkout/);
});

test("in a merge, conflicts are named, and what the base brings is no part of the staged change", async () => {
  const repo = start();
  repo.commit({ "a.txt": "good here" });
  repo.git("checkout", "-q", "main");
  repo.commit({ "a.txt": "good there", "theirs.txt": "" });
  repo.git("checkout", "-q", "work");
  tryGit(repo, "merge", "main");
  expect(await repo.cli(["run", "--staged"])).toMatchObject({ code: 2, stderr: expect.stringContaining("conflicts") });
  repo.git("add", "a.txt");
  expect((await repo.cli(["run", "--staged"])).stdout).toMatch(/^1 file changed/);
});

test("the push hook verifies what is pushed, and the hook that was there still gets its input", async () => {
  const repo = start();
  const own = "#!/bin/sh\ncat > .git/heard\n";
  repo.write({ ".git/hooks/pre-push": own });
  addRemote(repo);
  expect((await repo.cli(["hooks", "install", "git"])).stdout).toMatch(/^updated +.git\/hooks\/pre-push/);
  expect((await repo.cli(["hooks", "install", "git"])).stdout).toMatch(/^unchanged/);
  expect(tryGit(repo, "push", "origin", "main")).toEqual({ ok: true, said: expect.stringContaining("Passed unit") });
  expect(read(repo, ".git/heard")).toMatch(/^refs\/heads\/main \w{40} refs\/heads\/main 0{40}\n$/);

  repo.commit({ "a.txt": "bad" });
  repo.write({ "a.txt": "good, but not committed" });
  const stopped = { ok: false, said: expect.stringMatching(/BLOCK:unit[^]*--no-verify/) };
  expect(tryGit(repo, "push", "origin", "work")).toEqual(stopped);
  repo.git("branch", "-f", "main", "work");
  expect(tryGit(repo, "push", "origin", "main")).toEqual(stopped);

  repo.commit();
  await repo.cli(["run"]);
  expect(tryGit(repo, "push", "origin", "work")).toEqual({ ok: true, said: expect.stringContaining("receipt holds") });
  expect(tryGit(repo, "push", "origin", ":work").ok).toBe(true);
  await repo.cli(["hooks", "uninstall"]);
  expect(read(repo, ".git/hooks/pre-push")).toBe(own);
});

test("a branch that shares no history with the base is verified whole, and can be pushed", async () => {
  const repo = start();
  addRemote(repo);
  await repo.cli(["hooks", "install", "git"]);
  repo.git("checkout", "-q", "--orphan", "apart");
  repo.commit({ "b.txt": "" });
  expect(tryGit(repo, "push", "origin", "apart")).toEqual({ ok: true, said: expect.stringContaining("Passed unit") });
});

test.each([
  ["core.hooksPath", "tools/hooks", "", "tools/hooks/pre-push"],
  ["husky", ".husky/_", '#!/usr/bin/env sh\n. "$(dirname "$0")/h"', ".husky/pre-push"],
  ["pre-commit", ".git/hooks", "#!/bin/bash\n# File generated by pre-commit: x\n", ".git/hooks/pre-push.legacy"],
  ["lefthook", ".git/hooks", '#!/bin/sh\ncall_lefthook run "pre-push" "$@"\n', "lefthook-local.yml"],
])("beside %s, the push hook goes where it is run and kept", async (_, folder, generated, file) => {
  const repo = start();
  repo.git("config", "core.hooksPath", folder);
  if (generated) repo.write({ [`${folder}/pre-push`]: generated });
  expect((await repo.cli(["hooks", "install", "git", "--json"])).json().files).toEqual([{ file, action: "created" }]);
  expect(read(repo, file)).toContain("run --pushed");
  await repo.cli(["hooks", "uninstall", "git"]);
  expect(existsSync(join(repo.dir, file))).toBe(false);
  if (generated) expect(read(repo, `${folder}/pre-push`)).toBe(generated);
});

test("a hook in another language is left alone, and the user is told what to add", async () => {
  const repo = start();
  repo.write({ ".git/hooks/pre-push": "#!/usr/bin/env python3\n" });
  const { code, stderr } = await repo.cli(["hooks", "install", "git"]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/not a shell script.*run --pushed/)]);
  expect(read(repo, ".git/hooks/pre-push")).toBe("#!/usr/bin/env python3\n");
});

test("base: names the branch that run and status compare with", async () => {
  const repo = start();
  repo.commit({ ".github/verify-cycles.yml": '"base": develop # ours\n', "b.txt": "" });
  const missing = await repo.cli(["run"]);
  expect([missing.code, missing.stderr]).toEqual([2, expect.stringMatching(/"base: develop".*git fetch/)]);
  repo.git("update-ref", "refs/remotes/origin/develop", "HEAD");
  expect((await repo.cli(["status"])).stdout).toContain("Nothing has changed");
  repo.commit({ "c.txt": "" });
  repo.git("branch", "develop");
  expect((await repo.cli(["run"])).stdout).toMatch(/^1 file changed/);
  expect((await repo.cli(["select", "--base", "main"])).stdout).toMatch(/^3 files changed/);
});
