import type { Version } from "../../change/change.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";

type Listing = Map<string, Version & { folder: boolean; size: number }>;

/** What a tree holds, directly or at any depth. Null where GitHub cuts the list short. */
export type ListTree = (tree: string | undefined, deep: boolean) => Promise<Listing | null>;

/** It asks for each listing once. */
export function treesOn({ api, repo }: GitHub): ListTree {
  const known = new Map<string, Promise<Listing | null>>();

  async function list(tree: string, deep: boolean): Promise<Listing | null> {
    const { data } = await api.rest.git.getTree({ ...repo, tree_sha: tree, ...(deep && { recursive: "1" }) });
    if (data.truncated) return null;
    return new Map(
      data.tree.map(({ path, mode, sha, type, size = 0 }) => [
        path,
        { mode, blob: sha, folder: type === "tree", size },
      ]),
    );
  }

  return async (tree, deep) => {
    if (tree === undefined) return new Map();
    const listing = known.get(`${tree} ${deep}`) ?? list(tree, deep);
    known.set(`${tree} ${deep}`, listing);
    return listing;
  };
}

export const tooManyEntries = (folder: string): GitHubError =>
  new GitHubError(`The folder "${folder}" has more entries than GitHub lists.`, "Split it up.", 422);
