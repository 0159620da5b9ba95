// Which working trees a session has touched. Each of them holds its own note of how the agent found it.
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { DAY } from "../../base/duration.ts";
import { makeStateFolder, STATE_FOLDER, statePath, writeState } from "../../base/state-folder.ts";
import { findWorkTree, gitFolders } from "../../change/worktrees.ts";
import { readNote, TURNS_FOLDER } from "../../local/receipt/turn-note.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import type { HookEvent } from "./hosts.ts";

/** The state folder counts too, since an agent may have deleted the cycles. */
export const usesCycles = (root: string): boolean =>
  [...CYCLE_FOLDERS, CONFIG_FILE, STATE_FOLDER].some((name) => existsSync(join(root, name)));

/** The nearest working tree with cycles. A submodule that has none is part of the one around it. */
function treeOf(path: string): string | undefined {
  const root = findWorkTree(path);
  if (!root || usesCycles(root)) return root;
  return dirname(root) === root ? undefined : treeOf(dirname(root));
}

export const treesOf = (paths: string[]): string[] => [...new Set([...new Set(paths)].flatMap((p) => treeOf(p) ?? []))];

/** Where a session's list may be. A hook's own folder follows the agent into worktrees, so the main checkout is next. */
export function homesOf({ project }: HookEvent): [string, ...string[]] {
  const [own] = treesOf([project]);
  if (own) return [own, ...treesOf([dirname(gitFolders(own).shared)])];
  return [join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "verify-cycles")];
}

const listIn = (home: string, { conversation }: HookEvent) => statePath(home, TURNS_FOLDER, `${conversation}.trees`);

/** Undefined for a session in which no hook marks the start of a turn. */
const findList = (event: HookEvent): string | undefined =>
  homesOf(event)
    .map((home) => listIn(home, event))
    .find((file) => existsSync(file));

const readList = (file: string): string[] => readFileSync(file, "utf8").split("\0").filter(Boolean);

/** Undefined as for `findList`. A worktree may have been removed since. */
export function touchedTrees(event: HookEvent): string[] | undefined {
  const list = findList(event);
  return list ? [...new Set(readList(list))].filter((root) => existsSync(join(root, ".git"))) : undefined;
}

/**
 * Notes the trees as the agent finds them. A turn that is still open keeps its note: an interrupted turn has no stop,
 * and some hosts hand our own reminder to the agent as a new prompt.
 */
export async function touch(event: HookEvent, roots: string[]): Promise<void> {
  const list = findList(event);
  if (!list) return;
  const known = readList(list);
  for (const root of roots) {
    // Subagents work side by side, and appending needs no lock.
    if (!known.includes(root)) attempt(() => appendFileSync(list, `${root}\0`));
    const earlier = readNote(root, event.conversation);
    if (!earlier?.open) await (await import("./note-tree.ts")).openNote(root, event.conversation, earlier);
  }
}

export async function startTurn(event: HookEvent): Promise<void> {
  const [home] = homesOf(event);
  if (!event.conversation) return;
  if (!findList(event)) {
    attempt(() => {
      forgetOld(makeStateFolder(home, TURNS_FOLDER));
      appendFileSync(listIn(home, event), "");
    });
  }
  await touch(event, treesOf(event.folders));
}

function forgetOld(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - statSync(file).mtimeMs > 7 * DAY) rmSync(file, { force: true });
  }
}

/** So that a person can see whether a host really calls its hooks. */
export function noteFiring({ host, folders }: HookEvent, hook: string): void {
  const firing = { version: 1, at: Date.now() };
  for (const root of treesOf(folders)) attempt(() => writeState(root, `fired/${host}-${hook}.json`, firing));
}
