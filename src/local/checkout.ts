import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findRepository, git } from "../change/git.ts";
import { snapshot } from "../change/snapshot.ts";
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
    await git(root, ["clone", "-q", "--shared", "--no-checkout", "--", root, dir]);
    await git(dir, ["-c", "core.hooksPath=/dev/null", "checkout", "-q", "--detach", commit]);
    return await use(dir);
  } finally {
    process.off("exit", remove);
    remove();
  }
}
