import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { tryGit } from "../../change/git.ts";
import { defaultBase, emptyTree, findCommit, findMergeBase } from "../../change/merge-base.ts";
import { gitFolders } from "../../change/worktrees.ts";
import { isRecent, type Mark, readNotes } from "./turn-note.ts";

/** How the reflog words a move to a commit that was there already, or that came from a remote. */
const MAKES_NOTHING =
  /^(checkout|clone|Branch):|^(pull\b.*|merge (origin\b|upstream\b|refs\/remotes\/|@\{u|FETCH_HEAD).*): Fast-forward|^(rebase|pull)\b[^:]*\((start|finish|abort)\)|^reset: moving to (origin\b|upstream\b|@\{u|HEAD$)/;

const REFLOG_LINE = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];

interface Move {
  from: string | null;
  to: string;
  isOwn: boolean;
}

async function lines(root: string, args: string[]): Promise<string[]> {
  return (await tryGit(root, args)).stdout.toString().split("\n").filter(Boolean);
}

/** The newest lines of HEAD's reflog, each with a commit, a time and a message. */
export const readReflog = (root: string, most = 1000): Promise<string[]> =>
  lines(root, ["log", "-g", `-n${most}`, ...REFLOG_LINE, "HEAD", "--"]);

/** As `readReflog` words it. This saves a process at the start of each turn, unless git keeps its logs in a reftable. */
function readNewestLine(root: string): string | undefined {
  const log = attempt(() => readFileSync(join(gitFolders(root).own, "logs/HEAD"), "utf8")) ?? "";
  const line = log.slice(log.lastIndexOf("\n", log.length - 2) + 1);
  const [, commit, time, how = ""] = /^\w+ (\w+) .*?> (\d+) \S+(?:\t(.*))?\n$/.exec(line) ?? [];
  return commit && `${commit} HEAD@{${time}} ${how}`;
}

export async function markNow(root: string): Promise<Mark> {
  const at = Date.now();
  const logged = readNewestLine(root) ?? (await readReflog(root, 1))[0];
  return { at, head: logged?.split(" ")[0] ?? (await findCommit(root, "HEAD")), logged };
}

/** What HEAD has done since a mark, oldest first. Undefined where the reflog does not reach back to it. */
export async function movesSince(root: string, { logged, at }: Mark): Promise<Move[] | undefined> {
  const log = await readReflog(root);
  const entries = log.map((line) => /^(\w+) \S* ?(.*)/.exec(line) ?? []);
  const start = log.lastIndexOf(logged ?? "");
  if (start < 0) return undefined;
  const made = start > 0 ? await madeOnBranches(root, at) : [];
  return entries
    .slice(0, start)
    .map(([, to = "", how = ""], n) => ({
      from: entries[n + 1]?.[1] ?? null,
      to,
      isOwn: !MAKES_NOTHING.test(how) || made.includes(to),
    }))
    .toReversed();
}

/** A commit from another worktree is in no reflog of this one's HEAD, and that worktree may be gone. Its branch knows. */
async function madeOnBranches(root: string, since: number): Promise<string[]> {
  const made = ["-E", "--grep-reflog=^(commit|cherry-pick|revert|am|rebase)"];
  const log = await lines(root, ["log", "-g", "--branches", ...made, ...REFLOG_LINE, "--"]);
  return log.flatMap((line) => {
    const [, commit, time] = /^(\w+) \S+@\{(\d+)\}/.exec(line) ?? [];
    return commit && Number(time) * 1000 > since && !line.endsWith(` onto ${commit}`) ? commit : [];
  });
}

/** The commit before the first that was made here since the mark and that the default base has taken in. */
export async function beforeOwnCommits(root: string, mark: Mark): Promise<string | undefined> {
  const moves = await movesSince(root, mark);
  if (moves && !moves.some(({ isOwn }) => isOwn)) return undefined;
  const mergeBase = await findMergeBase(root, undefined).catch(() => undefined);
  if (!mergeBase) return undefined;
  const takenIn = new Set(await lines(root, ["rev-list", mergeBase, ...(mark.head ? [`^${mark.head}`] : []), "--"]));
  if (moves) return moves.find(({ isOwn, to }) => isOwn && takenIn.has(to))?.from ?? undefined;
  return takenIn.size > 0 ? (mark.head ?? (await emptyTree(root))) : undefined;
}

/**
 * The base for a tree in which an agent has committed to the default branch itself, where the usual base would show no
 * change, or in which an agent works and no usual base exists. Undefined wherever the usual base serves.
 */
export async function findAgentBase(root: string): Promise<string | undefined> {
  const marks = readNotes(root).flatMap((note) => [note.owed ?? [], note.open ? note : []].flat());
  const oldestFirst = marks.filter(isRecent).sort((a, b) => a.at - b.at);
  if (oldestFirst[0]?.head && (await defaultBase(root)) === null) return oldestFirst[0].head;
  for (const mark of oldestFirst) {
    const base = await beforeOwnCommits(root, mark);
    if (base) return base;
  }
  return undefined;
}

/** False in a shallow clone that lacks the merge base, and on an orphan branch. Only `run --all` can verify those. */
export const hasBase = async (root: string): Promise<boolean> =>
  (await findMergeBase(root, await findAgentBase(root)).catch(() => null)) !== null;
