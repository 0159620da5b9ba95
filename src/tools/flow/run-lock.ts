import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../base/problem.ts";
import { makeStateFolder, readState, statePath, writeState } from "../../base/state-folder.ts";
import { listProcesses } from "../../run/process-list.ts";

// A lock is a numbered file, and the highest number counts. To take over from a dead holder is to create the next
// number, which only one process can do. Deleting a stale file instead could delete a rival's fresh one.
const LOCKS = "flow/locks";

interface Holder {
  version: 1;
  pid: number;
  /** Tells the holder from a later process with the same id. */
  since: string;
  /** In the environment of everything that the holder starts. */
  mark: string;
}

/** When a live process started, in the system's own terms; null if there is none. */
function startOf(pid: number): string | null {
  try {
    process.kill(pid, 0);
    if (process.platform !== "linux") return String(spawnSync("ps", ["-o", "lstart=", "-p", String(pid)]).stdout);
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? null : (fields[19] ?? null);
  } catch {
    return null;
  }
}

function latestLock(root: string): { number: number; holder: Holder | null } {
  const folder = statePath(root, LOCKS);
  const number = Math.max(0, ...(existsSync(folder) ? readdirSync(folder) : []).map(Number).filter(Number.isInteger));
  const holder = readState(root, `${LOCKS}/${number}`) as Holder | null | undefined;
  return { number, holder: holder?.pid && holder.mark ? holder : null };
}

const isAlive = (holder: Holder | null): holder is Holder => holder !== null && startOf(holder.pid) === holder.since;

export const isLocked = (root: string): boolean => isAlive(latestLock(root).holder);

/** An agent outlives a `flow run` that was killed outright, and would go on editing beside its successor. */
async function endOrphans({ mark }: Holder): Promise<void> {
  for (let tries = 0; tries < 100; tries++) {
    const all = listProcesses(mark);
    const groups = new Set(all.filter(({ marked, pid, group }) => marked && pid === group).map(({ group }) => group));
    const orphans = all.filter(({ pid, group, marked }) => pid !== process.pid && (marked || groups.has(group)));
    if (orphans.length === 0) return;
    for (const { pid } of orphans) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }
    await sleep(50);
  }
  throw new UserError("An agent of an interrupted run is still running, and will not end.", "End it, and try again.");
}

/** Does the work as the only flow command that is changing this working tree. */
export async function withLock<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const busy = (who: string) =>
    new UserError(`${who} is already running the flow in this working tree.`, "Wait for it, or use a git worktree.");
  const { number, holder } = latestLock(root);
  if (isAlive(holder)) throw busy(`Process ${holder.pid}`);
  if (holder) await endOrphans(holder);

  const folder = makeStateFolder(root, LOCKS);
  const own: Holder = { version: 1, pid: process.pid, since: startOf(process.pid) ?? "", mark: randomUUID() };
  const draft = join(folder, `${own.mark}.draft`);
  writeFileSync(draft, JSON.stringify(own));
  try {
    linkSync(draft, join(folder, String(number + 1)));
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "EEXIST" ? busy("Another process") : error;
  } finally {
    rmSync(draft);
  }
  if (latestLock(root).number !== number + 1) throw busy("Another process");
  rmSync(join(folder, String(number)), { force: true });

  process.env.VERIFY_CYCLES_FLOW_OWNER = own.mark;
  try {
    return await work();
  } finally {
    writeState(root, `${LOCKS}/${number + 1}`, { version: 1 });
  }
}
