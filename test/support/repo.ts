import { execFileSync, spawn } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const project = join(import.meta.dirname, "../..");
export const builtCommand = join(project, "dist/cli/main.js");

/** Nothing of the developer's own keys, tokens or git settings reaches the product under test. */
export const cleanEnv = {
  PATH: process.env.PATH,
  HOME: tmpdir(),
  TMPDIR: tmpdir(),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "verify-cycles-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Runs the built command as a real process. */
export function cli(cwd, args, { env = {}, input = "" } = {}) {
  const child = spawn(process.execPath, [builtCommand, ...args], { cwd, env: { ...cleanEnv, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
  }
  child.stdin.on("error", () => {}).end(input);
  const ended = new Promise((resolve) => {
    child.on("close", (code) => resolve({ code, ...output, json: () => JSON.parse(output.stdout) }));
  });
  return Object.assign(ended, { child, output });
}

/** For a shell, which starts a program for much less than this large process does. */
const COMMIT = 'git add -A; git -c maintenance.auto=false commit -q --allow-empty -m "$1"';

/** A real repository with `files` committed on main, and a branch `work` checked out. */
export function createRepo(files = {}) {
  const dir = scratch();
  const run = (program, args) => execFileSync(program, args, { cwd: dir, env: cleanEnv, encoding: "utf8" }).trim();
  const git = (...args) => run("git", args);
  /** null deletes a file; text that starts with #! is made executable. */
  const write = (changes) => {
    for (const [path, content] of Object.entries(changes)) {
      const file = join(dir, path);
      if (content === null) {
        rmSync(file, { recursive: true });
        continue;
      }
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      if (typeof content === "string" && content.startsWith("#!")) chmodSync(file, 0o755);
    }
  };
  const commit = (changes = {}, message = "change") => {
    write(changes);
    return run("sh", ["-ec", `${COMMIT}; git rev-parse HEAD`, "sh", message]);
  };
  write(files);
  run("sh", ["-ec", `git init -q -b main; ${COMMIT}; git checkout -q -b work`, "sh", "start"]);
  return { dir, git, write, commit, cli: (args, options) => cli(dir, args, options) };
}
