// Read from git's own files, since starting git to ask would double the time of the shell hook.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt } from "../base/attempt.ts";

const readPath = (file: string, from = dirname(file)) =>
  attempt(() => resolve(from, readFileSync(file, "utf8").replace(/^gitdir: |\r?\n$/g, "")));

/** The working tree that holds a path. */
export function findWorkTree(path: string): string | undefined {
  if (existsSync(join(path, ".git"))) return path;
  return dirname(path) === path ? undefined : findWorkTree(dirname(path));
}

/** The git folder of a working tree, and the one that it shares with the repository's other worktrees. */
export function gitFolders(root: string): { own: string; shared: string } {
  const own = readPath(join(root, ".git")) ?? join(root, ".git");
  return { own, shared: readPath(join(own, "commondir")) ?? own };
}

/** The worktrees that `git worktree add` has made in this repository, and when. */
export function linkedWorktrees(root: string): { root: string; madeAt: number }[] {
  const folder = join(gitFolders(root).shared, "worktrees");
  return (attempt(() => readdirSync(folder)) ?? []).flatMap((name) => {
    const link = readPath(join(folder, name, "gitdir"));
    const madeAt = statSync(join(folder, name, "commondir"), { throwIfNoEntry: false })?.mtimeMs;
    return link && madeAt && existsSync(link) ? [{ root: dirname(link), madeAt }] : [];
  });
}
