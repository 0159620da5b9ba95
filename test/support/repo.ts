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

/** A real repository with `files` committed on main, and a branch `work` checked out. */
export function createRepo(files = {}) {
  const dir = scratch();
  const git = (...args) => execFileSync("git", args, { cwd: dir, env: cleanEnv, encoding: "utf8" }).trim();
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
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", message);
    return git("rev-parse", "HEAD");
  };
  git("init", "-q", "-b", "main");
  commit(files, "start");
  git("checkout", "-q", "-b", "work");
  return { dir, git, write, commit, cli: (args, options) => cli(dir, args, options) };
}
