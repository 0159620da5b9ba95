import { execFileSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, project } from "./repo.ts";

/** Makes `dir` a repository whose one commit is this project as it is now, uncommitted edits included. */
export function copyProject(dir) {
  const run = (cwd, args) => execFileSync("git", args, { cwd, env: cleanEnv, encoding: "utf8", stdio: "pipe" }).trim();
  mkdirSync(dir, { recursive: true });
  for (const path of run(project, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0")) {
    if (!path || !lstatSync(join(project, path), { throwIfNoEntry: false })) continue;
    cpSync(join(project, path), join(dir, path), { verbatimSymlinks: true });
  }
  const git = (...args) => run(dir, args);
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", "copy");
  return { dir, git };
}
