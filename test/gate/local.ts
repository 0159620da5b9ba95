import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cleanEnv, cli, scratch } from "../support/warm-repo.ts";

/** The built command in a clone of a stand-in repository, with `login`'s token. */
export function cliIn(repository, login = "reviewer", branch = "main") {
  const { github } = repository;
  const dir = scratch();
  const git = (...args) => execFileSync("git", args, { cwd: dir, env: cleanEnv });
  git("clone", "-q", "--branch", branch, join(github.dir, `${repository.fullName}.git`), ".");
  git("remote", "set-url", "origin", `git@github.com:${repository.fullName}.git`);
  const env = { GITHUB_API_URL: github.url, GH_TOKEN: github.access.userToken(login) };
  return (args, more = {}) => cli(dir, args, { env: { ...env, ...more } });
}
