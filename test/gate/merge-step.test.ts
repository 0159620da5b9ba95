// The built Action's `mode: merge`, on checkouts of the kinds that actions/checkout makes.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitEnv } from "../stand-in/git/objects.ts";
import { createRepo, project, scratch } from "../support/repo.ts";

/** It knows no user, and may take a submodule from a folder. */
const env = { ...gitEnv, GIT_ALLOW_PROTOCOL: "file" };

function checkOut(origin, ...flags) {
  const dir = join(scratch(), "workspace");
  execFileSync("git", ["clone", "-q", "--branch", "work", ...flags, `file://${origin.dir}`, dir], {
    env,
    stdio: "pipe",
  });
  const git = (...args) => execFileSync("git", args, { cwd: dir, env, encoding: "utf8" }).trim();
  const [base, head] = ["main", "work"].map((branch) => origin.git("rev-parse", branch));
  const merge = (given = {}) => {
    const inputs = { INPUT_MODE: "merge", INPUT_TOKEN: "token", INPUT_BASE: base, INPUT_HEAD: head };
    const job = { GITHUB_WORKSPACE: dir, GITHUB_SERVER_URL: "http://127.0.0.1" };
    const options = { env: { ...env, ...inputs, ...job, ...given }, encoding: "utf8" };
    return spawnSync(process.execPath, [join(project, "dist/action/main.js")], options);
  };
  return { git, merge, base, head, read: (path) => readFileSync(join(dir, path), "utf8") };
}

function diverged() {
  const origin = createRepo({ "a.txt": "1" });
  origin.commit({ "own.txt": "own" });
  origin.git("checkout", "-q", "main");
  origin.commit({ "a.txt": "2" });
  return origin;
}

test.each([
  ["a shallow checkout", ["--depth=1"]],
  ["a whole history, which stays whole", ["--single-branch"]],
])("it merges in %s, with the target as the first parent", (_, flags) => {
  const { git, merge, base, head, read } = checkOut(diverged(), ...flags);
  expect(merge().status).toBe(0);
  expect(git("log", "-1", "--format=%P")).toBe(`${base} ${head}`);
  expect([read("a.txt"), read("own.txt"), git("status", "--porcelain")]).toEqual(["2", "own", ""]);
  if (flags[0] !== "--depth=1") expect(git("rev-parse", "--is-shallow-repository")).toBe("false");
});

test("a submodule that the target has moved is brought up to date", () => {
  const library = createRepo({ "version.txt": "1" });
  const origin = createRepo({ "a.txt": "1" });
  origin.git("checkout", "-q", "main");
  origin.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", `file://${library.dir}`, "library");
  origin.commit();
  origin.git("checkout", "-qB", "work");
  origin.commit({ "own.txt": "own" });
  const onWork = ["--depth=1", "--recurse-submodules", "--shallow-submodules"];
  const { merge, read } = checkOut(origin, ...onWork);

  library.commit({ "version.txt": "2" });
  origin.git("checkout", "-q", "main");
  origin.git("update-index", "--cacheinfo", `160000,${library.git("rev-parse", "HEAD")},library`);
  origin.git("commit", "-qm", "move");
  expect(merge({ INPUT_BASE: origin.git("rev-parse", "main") }).status).toBe(0);
  expect(read("library/version.txt")).toBe("2");
});

test("it fails with the cause where it cannot merge", () => {
  const { merge, base } = checkOut(diverged(), "--depth=1");
  const causes = [
    [{ INPUT_HEAD: "" }, "the input `head` is missing"],
    [{ INPUT_HEAD: base }, "Nothing was tested: the job has commit"],
    [{ INPUT_BASE: "main" }, "The input `base` is not the full id of a commit"],
    [{ INPUT_BASE: "1".repeat(40) }, "git failed"],
    [{ GITHUB_WORKSPACE: scratch() }, "The workspace is not a git repository"],
  ];
  for (const [given, cause] of causes)
    expect(merge(given)).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
});
