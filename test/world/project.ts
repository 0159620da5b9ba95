import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gitEnv, writeFile } from "../stand-in/git/objects.ts";

export const project = join(import.meta.dirname, "../..");

/** What workflows in a story call this project's Action. */
export const ACTION = "stand-in/verify-cycles@v1";

const written = new Map();

/** Among the flags for `init`, this leaves `--action` out, so that the repository gets a copy of the Action. */
export const WITH_COPY = "with a copy";

/** The files that the built `init` adds or changes in a repository that holds `files`. */
export function filesFromInit(flags, files = {}) {
  const key = JSON.stringify([flags, files]);
  if (!written.has(key)) written.set(key, runInit(flags, files));
  return written.get(key);
}

function runInit(flags, files) {
  const cwd = mkdtempSync(join(tmpdir(), "verify-cycles-init-"));
  const run = (program, ...args) => execFileSync(program, args, { cwd, env: gitEnv, encoding: "utf8", stdio: "pipe" });
  try {
    run("git", "init", "--quiet", "--initial-branch=main");
    for (const [path, content] of Object.entries(files)) writeFile(join(cwd, path), content.content ?? content);
    run("git", "add", "--all");
    const all = flags.includes(WITH_COPY) ? flags.filter((flag) => flag !== WITH_COPY) : ["--action", ACTION, ...flags];
    run(process.execPath, join(project, "dist/cli/main.js"), "init", ...all);
    const added = run("git", "ls-files", "--others", "--modified", "--exclude-standard", "-z")
      .split("\0")
      .filter(Boolean);
    return Object.fromEntries(added.map((path) => [path, readFileSync(join(cwd, path), "utf8")]));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
