import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { git } from "../../change/git.ts";
import { withStaged, writeTree } from "../../change/snapshot.ts";
import { gitFolders } from "../../change/worktrees.ts";
import { markNow, readReflog } from "../../local/receipt/own-commits.ts";
import { digestRules } from "../../local/receipt/receipt-file.ts";
import { type TurnNote, writeNote } from "../../local/receipt/turn-note.ts";

export type TreeState = Awaited<ReturnType<typeof readTreeState>>;

/** Most turns start with the files as the last one left them, and `earlier` then saves writing their tree. */
export async function readTreeState(root: string, earlier?: TurnNote) {
  const { own, shared } = gitFolders(root);
  const repository = { root, bare: false, indexFile: join(own, "index"), objectFolder: join(shared, "objects") };
  const staging = withStaged(repository, async (env) => {
    const staged = checksumOf(env.GIT_INDEX_FILE ?? "");
    return { staged, tree: staged && earlier?.staged === staged ? earlier.tree : await writeTree(root, env) };
  });
  const [content, { rules, ruleFiles }] = await Promise.all([staging, digestRules(root)]);
  return { ...content, rules, ruleFiles };
}

/** An index ends with its own checksum, or with zeros under `index.skipHash`. */
function checksumOf(index: string): string | undefined {
  const end = attempt(() => readFileSync(index).subarray(-20));
  return end?.some(Boolean) ? end.toString("hex") : undefined;
}

export async function openNote(root: string, session: string, earlier?: TurnNote): Promise<void> {
  // What cannot be read now gets no note, so the stop hook will say why.
  const found = await Promise.all([readTreeState(root, earlier), markNow(root)]).catch(() => undefined);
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
