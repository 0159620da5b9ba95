// What an agent has done to a working tree since its note, and closing that note.
import { isDeepStrictEqual } from "node:util";
import { tryGit } from "../../change/git.ts";
import { findWorkTree, linkedWorktrees } from "../../change/worktrees.ts";
import { beforeOwnCommits, movesSince } from "../../local/receipt/own-commits.ts";
import { readNote, readNotes, type TurnNote, writeNote } from "../../local/receipt/turn-note.ts";
import type { HookEvent } from "./hosts.ts";
import { noteNewWorktree, readTreeState, type TreeState } from "./note-tree.ts";
import { touch, touchedTrees, usesCycles } from "./turn.ts";

export interface Visit {
  root: string;
  /** Without a note, all that differs from the base counts as the agent's. */
  note?: TurnNote;
  /** Missing where the tree cannot be read. */
  now?: TreeState;
}

/** The trees for which the agent may have to answer: its own, those that it touched, and worktrees that it made. */
export async function findVisits(event: HookEvent): Promise<Visit[]> {
  const { conversation, folders, hasSubagents } = event;
  const own = folders.flatMap((folder) => findWorkTree(folder) ?? []);
  const touched = touchedTrees(event) ?? [];
  const open = touched.filter((root) => readNote(root, conversation)?.open !== false);
  const made = await adoptNewWorktrees(event, open);
  // A subagent that is still at work is answered for at a later stop.
  const roots = new Set(hasSubagents ? own : [...own, ...open, ...made]);
  const visit = async (root: string) => {
    const note = readNote(root, conversation);
    return { root, note, now: await readTreeState(root, note).catch(() => undefined) };
  };
  return Promise.all([...roots].filter(usesCycles).map(visit));
}

/** One command line can make a worktree and commit in it. One that has a note is known, or is another session's. */
async function adoptNewWorktrees(event: HookEvent, roots: string[]): Promise<string[]> {
  const adopted: string[] = [];
  for (const parent of roots) {
    const started = readNote(parent, event.conversation)?.at ?? Infinity;
    for (const { root, madeAt } of linkedWorktrees(parent)) {
      if (madeAt < started || !usesCycles(root) || readNotes(root).length > 0) continue;
      if (await noteNewWorktree(root, event.conversation)) await touch(event, [root]);
      adopted.push(root);
    }
  }
  return adopted;
}

export async function isUnchanged({ root, note, now }: Visit): Promise<boolean> {
  if (!note || note.tree !== now?.tree) return false;
  if (note.ruleFiles && !isDeepStrictEqual(note.ruleFiles, now.ruleFiles)) return false;
  return !note.open || (await beforeOwnCommits(root, note)) === undefined;
}

/** The files are other ones only because the agent switched branches or pulled. */
export async function hasOnlyMoved({ root, note, now }: Visit): Promise<boolean> {
  const moves = note?.open ? await movesSince(root, note) : undefined;
  if (!moves?.some(({ from, to }) => from !== to) || moves.some(({ isOwn }) => isOwn)) return false;
  return (await tryGit(root, ["rev-parse", "HEAD^{tree}"])).stdout.toString().trim() === now?.tree;
}

/** The note stays, with the tree as it is now, for a second call of the same stop. */
export function closeNote({ root, note, now }: Visit, session: string, as: "unchanged" | "verified" | "unverified") {
  if (!note?.open) return;
  const owed = {
    unchanged: note.owed,
    verified: undefined,
    unverified: note.owed ?? { head: note.head, logged: note.logged, at: note.at },
  };
  writeNote(root, session, { ...note, ...now, open: false, owed: owed[as] });
}
