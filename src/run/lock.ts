import { randomUUID } from "node:crypto";
import { existsSync, linkSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../base/attempt.ts";
import { makeStateFolder, readState, statePath } from "../base/state-folder.ts";
import { startOf } from "./process-list.ts";

// A lock is a folder of numbered files in the state folder, and the highest number counts. To take over from a dead
// holder is to create the next number, which only one process can do. Deleting a stale file instead could delete a
// rival's fresh one.

export interface Holder {
  version: 1;
  pid: number;
  /** Tells the holder from a later process with the same id. */
  since: string;
  /** Tells this hold from every other. */
  mark: string;
}

/** A `holder` that is not `alive` was killed before it could let go. */
export function readLock(root: string, name: string): { number: number; holder: Holder | null; alive: boolean } {
  const folder = statePath(root, name);
  const number = Math.max(0, ...(existsSync(folder) ? readdirSync(folder) : []).map(Number).filter(Number.isInteger));
  const read = readState(root, `${name}/${number}`) as Holder | null | undefined;
  const holder = read?.pid && read.mark ? read : null;
  return { number, holder, alive: holder !== null && startOf(holder.pid) === holder.since };
}

/** Null if someone else has it. */
export function tryLock(root: string, name: string): { mark: string; release: () => void } | null {
  const { number, alive } = readLock(root, name);
  if (alive) return null;
  const folder = makeStateFolder(root, name);
  const own: Holder = { version: 1, pid: process.pid, since: startOf(process.pid) ?? "", mark: randomUUID() };
  const [draft, file] = [join(folder, `${own.mark}.draft`), join(folder, String(number + 1))];
  try {
    writeFileSync(draft, JSON.stringify(own));
    linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return null;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  if (readLock(root, name).number !== number + 1) return null;
  rmSync(join(folder, String(number)), { force: true });
  // Emptying a file works on a full disk too. The work may have removed it, as `git clean` does.
  return { mark: own.mark, release: () => existsSync(file) && truncateSync(file) };
}

export interface Waiting {
  signal?: AbortSignal;
  /** Called once, if someone else is at work. */
  onWait?(): void;
}

/** Does the work once nobody else holds the lock. Where no lock can be written, as in a read-only tree, it goes ahead. */
export async function serially<T>(root: string, name: string, waiting: Waiting, work: () => Promise<T>): Promise<T> {
  const take = () => attempt(() => tryLock(root, name));
  let lock = take();
  if (lock === null) waiting.onWait?.();
  for (; lock === null; lock = take()) await sleep(100, null, { signal: waiting.signal });
  return work().finally(lock?.release);
}
