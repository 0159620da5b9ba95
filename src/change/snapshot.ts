import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";
import { attempt } from "../base/attempt.ts";
import { UserError } from "../base/problem.ts";
import { makeStateFolder, statePath } from "../base/state-folder.ts";
import { findRepository, git, gitFailed, type Repository, tryGit } from "./git.ts";
import { linkedWorktrees } from "./worktrees.ts";

/** Points git at a private index that holds the working tree, and at the objects which that needs. */
type StagedEnv = Record<string, string>;

/** Turns off what would write into .git, run the user's hooks, refuse a file or compress objects that we throw away. */
const SETTINGS = ["splitIndex=false", "hooksPath=/dev/null", "safecrlf=false", "compression=0"];
const QUIET = SETTINGS.flatMap((setting) => ["-c", `core.${setting}`]);

/** The id of the tree that `git add -A && git commit` would make now. It writes nothing into .git. */
export const snapshot = async (root: string): Promise<string> =>
  withStaged(await findRepository(root), (env) => writeTree(root, env));

export const writeTree = (root: string, env: StagedEnv): Promise<string> =>
  git(root, [...QUIET, "write-tree"], { env });

/**
 * Git itself stages the files, so that line ends, filters and modes come out as they will in a commit.
 * What the `skipped` globs match stays as the user's index has it.
 */
export async function withStaged<T>(repository: Repository, use: (env: StagedEnv) => Promise<T>, skipped?: string[]) {
  if (repository.bare) {
    throw new UserError(`${repository.root} has no working tree.`, "Go to a checkout, or name a commit with --head.");
  }
  const scratch = makeScratch(repository.root);
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: scratch,
    // Quoted, because a colon would part two folders.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objectFolder),
  };
  try {
    // A sandbox may put the temporary folder inside the working tree.
    writeFileSync(join(scratch, ".gitignore"), "*\n");
    copyIndex(repository.indexFile, env.GIT_INDEX_FILE);
    await stage(repository.root, env, [...(skipped ?? []), ...worktreesIn(repository.root)]);
    await stageEditedSubmodules(repository.root, env);
    return await use(env);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Even `write-tree` locks and rewrites the index that it reads, so it gets a copy. */
export async function withIndexCopy<T>(root: string, indexFile: string, use: (env: StagedEnv) => Promise<T>) {
  const scratch = makeScratch(root);
  try {
    copyIndex(indexFile, join(scratch, "index"));
    return await use({ GIT_INDEX_FILE: join(scratch, "index") });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A sandbox may let us write only in the working tree, or nowhere. */
function makeScratch(root: string): string {
  try {
    return mkdtempSync(join(tmpdir(), "verify-cycles-"));
  } catch (error) {
    const inTree = attempt(() => mkdtempSync(join(makeStateFolder(root), "scratch-")));
    if (inTree) return inTree;
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(
      `The working tree cannot be compared without a scratch folder, and neither ${tmpdir()} (${code}) nor ${statePath(root)} can be written.`,
      "Run this outside the read-only sandbox, or set TMPDIR to a folder that you can write.",
    );
  }
}

/** Agents keep worktrees inside the checkout, where git would add each as a submodule. They are no part of its change. */
const worktreesIn = (root: string): string[] =>
  linkedWorktrees(root)
    .map((worktree) => relative(root, worktree.root).replaceAll(sep, "/"))
    .filter((path) => path !== "" && !/^\.\.(\/|$)/.test(path) && !isAbsolute(path))
    .map((path) => path.replace(/(?!^)[*?[\\]/g, "\\$&"))
    .flatMap((path) => [path, `${path}/*`]);

function copyIndex(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  copyFileSync(from, to);
  // Git rereads the files that are as new as the index. A copy with today's date would hide an edit to one of them.
  utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

async function stage(root: string, env: StagedEnv, skipped: string[]): Promise<void> {
  // Git refuses a pathspec that names an ignored path, even to exclude it. One that opens with brackets names none.
  const excluded = skipped.map((glob) => glob.replace(/^./, ":![$&]"));
  const args = [...QUIET, "add", "--all", "--sparse", "--ignore-errors", ...excluded];
  const { ok, stderr } = await tryGit(root, args, { env });
  if (ok) return;
  // A nested repository with no commit cannot be in any commit of ours. Every other failure hides a file from us.
  const errors = stderr.split("\n").filter((line) => /^(error|fatal):/.test(line));
  const harmless = /^error: ('.*\/' does not have a commit checked out|unable to index file '.*\/')$/;
  if (errors.length === 0 || !errors.every((line) => harmless.test(line))) throw gitFailed(stderr);
}

/** Git records only a submodule's commit. One with uncommitted edits gets the id of its own snapshot instead. */
async function stageEditedSubmodules(root: string, env: StagedEnv): Promise<void> {
  if (!existsSync(join(root, ".gitmodules"))) return;
  const listing = await git(root, ["diff-files", "--raw", "-z", "--ignore-submodules=none"], { env });
  for (const [, path = ""] of listing.matchAll(/:160000 160000 [^\0]*\0([^\0]*)\0/g)) {
    const entry = `160000,${await snapshot(join(root, path))},${path}`;
    await git(root, [...QUIET, "update-index", "--cacheinfo", entry], { env });
  }
}
