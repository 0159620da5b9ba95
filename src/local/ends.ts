import { statSync } from "node:fs";
import { findRepository, git, OUR_IDENTITY, tryGit } from "../change/git.ts";
import { requireCommit } from "../change/merge-base.ts";
import { withStaged, writeTree } from "../change/snapshot.ts";
import type { Ends } from "../run/change-variables.ts";
import type { Project } from "./project.ts";

/** Gives `use` the commits at which the change starts and ends. Uncommitted work gets a commit that is on no branch. */
export async function withEnds<T>({ root, head, change }: Project, use: (ends: Ends) => Promise<T>): Promise<T> {
  const base = change.mergeBase;
  if (head !== undefined) return use({ base, head: await requireCommit(root, "--head", head) });
  const { ok, stdout } = await tryGit(root, ["rev-parse", "HEAD^{commit}", "HEAD^{tree}"]);
  const [parent, tree] = ok ? stdout.toString().split("\n") : [];
  if (parent && tree === change.tree) return use({ base, head: parent });

  const repository = await findRepository(root);
  return withStaged(repository, async (staged) => {
    const env = { ...staged, ...OUR_IDENTITY };
    const args = ["commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", ...(parent ? ["-p", parent] : [])];
    const commit = await git(root, [...args, await writeTree(root, env)], { env });
    // Only lending them would do harm: a command's `git add` would find its objects there, and not write them to .git.
    const wanted = `${commit}\n${parent ? `^${parent}\n` : ""}`;
    const isWritable = (statSync(repository.objectFolder).mode & 0o222) !== 0;
    const pack = await tryGit(root, ["pack-objects", "-q", "--stdout", "--revs", "--local"], { env, input: wanted });
    const isKept = isWritable && pack.ok && (await tryGit(root, ["unpack-objects", "-q"], { input: pack.stdout })).ok;
    // A sandbox may make .git read-only, and then no command can write there either.
    const lent = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(staged.GIT_OBJECT_DIRECTORY) };
    return use({ base, head: commit, env: isKept ? undefined : lent });
  });
}
