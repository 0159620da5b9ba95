import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findRepository, git } from "../change/git.ts";
import { findCommit } from "../change/merge-base.ts";
import { snapshot } from "../change/snapshot.ts";
import { lendDependencies } from "./dependencies.ts";
import type { Project } from "./project.ts";

/**
 * Gives a folder that holds what the change ends at: the working tree where it does, and else a temporary clone.
 * Commands that passed on other files would say nothing about `--head`.
 */
export async function withCheckout<T>({ root, head, change }: Project, use: (dir: string) => Promise<T>): Promise<T> {
  if (head === undefined) return use(root);
  if (!(await findRepository(root)).bare && (await snapshot(root)) === change.tree) return use(root);

  const dir = realpathSync(mkdtempSync(join(tmpdir(), "verify-cycles-")));
  const remove = () => rmSync(dir, { recursive: true, force: true });
  process.once("exit", remove);
  try {
    const commit = await git(root, ["rev-parse", "--verify", "--end-of-options", `${head}^{commit}`]);
    await checkOut(root, commit, dir);
    return await use(dir);
  } finally {
    process.off("exit", remove);
    remove();
  }
}

async function checkOut(root: string, commit: string, dir: string): Promise<void> {
  const { bare, objectFolder } = await findRepository(root);
  await git(root, ["clone", "-q", "--shared", "--no-checkout", "--", root, dir]);
  // A shallow clone shares nothing by itself, and the commit may be on no branch.
  writeFileSync(join(dir, ".git/objects/info/alternates"), `${objectFolder}\n`);
  await git(dir, ["-c", "core.hooksPath=/dev/null", "checkout", "-q", "--detach", commit]);
  if (bare) return;
  await lendDependencies(root, dir);
  if (!existsSync(join(dir, ".gitmodules"))) return;
  for (const entry of (await git(dir, ["ls-files", "-z", "--stage"])).split("\0")) {
    const [, id, path] = /^160000 (\w+) 0\t(.*)/s.exec(entry) ?? [];
    if (id && path && existsSync(join(root, path, ".git")) && (await findCommit(join(root, path), id)))
      await checkOut(join(root, path), id, join(dir, path));
  }
}
