import { join } from "node:path";
import { git } from "../../change/git.ts";
import { withStaged, writeTree } from "../../change/snapshot.ts";
import { gitFolders } from "../../change/worktrees.ts";
import { markNow, readReflog } from "../../local/receipt/own-commits.ts";
import { digestRules } from "../../local/receipt/receipt-file.ts";
import { type TurnNote, writeNote } from "../../local/receipt/turn-note.ts";

export type TreeState = Awaited<ReturnType<typeof readTreeState>>;

export async function readTreeState(root: string) {
  const { own, shared } = gitFolders(root);
  const repository = { root, bare: false, indexFile: join(own, "index"), objectFolder: join(shared, "objects") };
  const [tree, { rules, ruleFiles }] = await Promise.all([
    withStaged(repository, (env) => writeTree(root, env)),
    digestRules(root),
  ]);
  return { tree, rules, ruleFiles };
}

export async function openNote(root: string, session: string, earlier?: TurnNote): Promise<void> {
  // What cannot be read now gets no note, so the stop hook will say why.
  const found = await Promise.all([readTreeState(root), markNow(root)]).catch(() => undefined);
  if (found) writeNote(root, session, { version: 1, ...found[0], ...found[1], open: true, owed: earlier?.owed });
}

/** A worktree that was made during the turn is noted as it was checked out. Without a reflog, it gets no note. */
export async function noteNewWorktree(root: string, session: string): Promise<boolean> {
  const logged = (await readReflog(root)).at(-1);
  const [head] = logged?.split(" ") ?? [];
  if (!head) return false;
  const tree = await git(root, ["rev-parse", `${head}^{tree}`]);
  writeNote(root, session, { version: 1, at: Date.now(), head, logged, tree, open: true });
  return true;
}
