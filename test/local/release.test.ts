import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, createRepo, project, scratch } from "../support/repo.ts";

/** The real script, in a small repository whose build is a stand-in. The act tests run a real bundle from the tag. */
function createProject() {
  const repo = createRepo({
    ".gitignore": "dist/\n",
    "action.yml": "name: x\n",
    "package.json": '{ "version": "1.0.0" }',
    "source/main.js": "first",
    "scripts/build.mjs": 'import { cpSync } from "node:fs"; cpSync("source", "dist/action", { recursive: true });',
    "scripts/release.mjs": readFileSync(join(project, "scripts/release.mjs")),
  });
  const remote = scratch();
  repo.git("init", "-q", "--bare", remote);
  repo.git("remote", "add", "origin", remote);
  const release = (...args) =>
    spawnSync(process.execPath, ["scripts/release.mjs", ...args], { cwd: repo.dir, env: cleanEnv, encoding: "utf8" });
  return { ...repo, release, remote: (...args) => repo.git("-C", remote, ...args) };
}

test("a release tags the bundle beside the branch, and pushes only with --push", () => {
  const { git, commit, release, remote } = createProject();
  const head = git("rev-parse", "HEAD");
  expect(release().status).toBe(0);
  expect([git("rev-parse", "HEAD"), git("status", "--porcelain"), remote("tag")]).toEqual([head, "", ""]);
  expect(git("diff", "--name-only", "HEAD", "v1")).toBe("dist/action/main.js");

  expect(release("--push").status).toBe(0);
  commit({ "package.json": '{ "version": "1.1.0" }', "source/main.js": "second" });
  expect(release("--push").status).toBe(0);
  commit({ "package.json": '{ "version": "1.2.0-rc.1" }', "source/main.js": "third" });
  expect(release("--push").status).toBe(0);
  const bundles = ["v1.0.0", "v1.1.0", "v1", "v1.2.0-rc.1"].map((tag) => remote("show", `${tag}:dist/action/main.js`));
  expect(bundles).toEqual(["first", "second", "second", "third"]);
});

test("a release refuses uncommitted changes, and other contents under a used version", () => {
  const { git, write, commit, release } = createProject();
  release();
  write({ "source/main.js": "second" });
  expect(release()).toMatchObject({ status: 2, stderr: expect.stringContaining("Commit or stash") });
  commit();
  expect(release()).toMatchObject({ status: 2, stderr: expect.stringContaining("Raise the version") });
  expect(git("show", "v1:dist/action/main.js")).toBe("first");
});
