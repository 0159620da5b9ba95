import { tryGit } from "../../change/git.ts";

export async function readRemote(root: string, name: string) {
  const url = (await tryGit(root, ["remote", "get-url", name])).stdout.toString().trim();
  const [, host, repository] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/]([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  return host && repository ? { host: host.replace(/^(ssh|www)\.(?=github\.com$)/, ""), repository } : null;
}

/** In a fork's clone, pull requests are upstream. */
export const pullRemote = async (root: string) =>
  (await readRemote(root, "upstream")) ?? (await readRemote(root, "origin"));

/** As owner/name. */
export async function namedRepository(root: string, env = process.env): Promise<string | null> {
  const named = env.GH_REPO || env.GITHUB_REPOSITORY;
  return named?.split("/").slice(-2).join("/") ?? (await pullRemote(root))?.repository ?? null;
}
