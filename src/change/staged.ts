import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "../base/attempt.ts";
import { UserError } from "../base/problem.ts";
import { findRepository, findRoot, git, OUR_IDENTITY } from "./git.ts";
import type { Range } from "./git-change.ts";
import { emptyTree, findCommit } from "./merge-base.ts";
import { withIndexCopy, writeTree } from "./snapshot.ts";
import { gitFolders } from "./worktrees.ts";

/** The change that ends at what `git commit` would commit now. That gets a commit on no branch, and nothing else moves. */
export async function stagedRange(cwd: string, base?: string): Promise<Range> {
  const { root, bare, indexFile } = await findRepository(cwd);
  if (bare) throw new UserError(`${root} has nothing staged: it has no working tree.`, "Name a commit with --head.");
  // Under `commit -a` and `commit PATH`, git makes another index and names it to its hooks.
  const named = process.env.GIT_INDEX_FILE;
  const isHooks = named && (await findRoot(process.cwd()).catch(() => null)) === root;
  const tree = await withIndexCopy(root, isHooks ? resolve(root, named) : indexFile, async (env) => {
    if ((await git(root, ["ls-files", "--unmerged"], { env })) === "") return writeTree(root, env);
    throw new UserError("Some files have conflicts, so nothing can be committed.", 'Resolve them, and "git add" them.');
  });

  const last = await findCommit(root, "HEAD");
  // Without these parents, all that a merge brings from the base would count as the change.
  const merged = attempt(() => readFileSync(join(gitFolders(root).own, "MERGE_HEAD"), "utf8").match(/\w+/g)) ?? [];
  const parents = (last ? [last, ...merged] : []).flatMap((parent) => ["-p", parent]);
  const args = ["commit-tree", "--no-gpg-sign", "-m", "Staged work", ...parents, tree];
  return { base: last ? base : await emptyTree(root), head: await git(root, args, { env: OUR_IDENTITY }) };
}
