import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { UserError } from "../../base/problem.ts";
import { findRoot, tryGit } from "../../change/git.ts";
import { apiUrlOf, connect, type GitHub } from "../api/client.ts";
import { listOpenPulls, type OpenPull } from "../read/list-pulls.ts";
import { namedRepository, pullRemote, readRemote } from "./remotes.ts";

const gitText = async (cwd: string, ...args: string[]) => (await tryGit(cwd, args)).stdout.toString().trim();

/** As with `gh`, a token for github.com is never sent to a host that only a git remote names. */
async function findToken(host: string, named: boolean, env: NodeJS.ProcessEnv): Promise<string> {
  const general = host === "github.com" || named ? env.GH_TOKEN || env.GITHUB_TOKEN : undefined;
  const enterprise = host === "github.com" ? undefined : env.GH_ENTERPRISE_TOKEN || env.GITHUB_ENTERPRISE_TOKEN;
  const fromGh = () =>
    promisify(execFile)("gh", ["auth", "token", "--hostname", host], { timeout: 10_000 }).then(
      ({ stdout }) => stdout.trim(),
      () => "",
    );
  const token = enterprise || general || (await fromGh());
  if (token) return token;
  const variable = host === "github.com" || named ? "GH_TOKEN" : "GH_ENTERPRISE_TOKEN";
  throw new UserError(`There is no GitHub token for ${host}.`, `Set ${variable}, or run "gh auth login".`);
}

/** The GitHub repository of a working tree, seen with the user's own token. */
export async function localGitHub(cwd: string, env = process.env): Promise<GitHub> {
  const named = env.GH_REPO || env.GITHUB_REPOSITORY;
  const root = named ? cwd : await findRoot(cwd);
  const [remote, repository] = await Promise.all([pullRemote(root), namedRepository(root, env)]);
  if (!repository)
    throw new UserError(
      "This repository has no GitHub remote.",
      'Add one named "origin", or set GH_REPO to OWNER/REPO.',
    );
  const host = env.GITHUB_API_URL
    ? new URL(env.GITHUB_API_URL).host.replace(/^api\./, "")
    : env.GH_HOST || remote?.host || "github.com";
  const api = env.GITHUB_API_URL || apiUrlOf(host);
  return connect(repository, await findToken(host, Boolean(env.GITHUB_API_URL || env.GH_HOST), env), api);
}

export async function currentPull(github: GitHub, cwd: string): Promise<number> {
  const [branch, commit, origin] = await Promise.all([
    gitText(cwd, "branch", "--show-current"),
    gitText(cwd, "rev-parse", "HEAD"),
    readRemote(cwd, "origin"),
  ]);
  const pulls = await listOpenPulls(github);
  const own = (origin?.repository ?? `${github.repo.owner}/${github.repo.repo}`).toLowerCase();
  const isOwn = (pull: OpenPull) =>
    pull.headRefName === branch && pull.headRepository?.nameWithOwner.toLowerCase() === own;
  const found = pulls.find(isOwn) ?? pulls.find(({ headRefOid }) => headRefOid === commit);
  if (found) return found.number;
  const wanted = branch ? `the branch ${branch}` : "this commit";
  throw new UserError(`No open pull request is for ${wanted}.`, "Open one, or give a number.");
}

export function readPullNumber(text: string): number {
  const number = /^(?:#|https?:\S+\/pull\/)?([1-9]\d{0,8})(?:[/#?]\S*)?$/.exec(text.trim())?.[1];
  if (!number) throw new UserError(`"${text}" is not a pull request.`, "Give its number, such as 12.");
  return Number(number);
}
