import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../base/problem.ts";
import { type Holder, readLock, tryLock } from "../../run/lock.ts";
import { listProcesses, send } from "../../run/process-list.ts";

const LOCK = "flow/locks";

export const isLocked = (root: string): boolean => readLock(root, LOCK).alive;

/** An agent outlives a `flow run` that was killed outright, and would go on editing beside its successor. */
async function endOrphans({ mark }: Holder): Promise<void> {
  for (let tries = 0; tries < 100; tries++) {
    const all = listProcesses(mark);
    const groups = new Set(all.filter(({ marked, pid, group }) => marked && pid === group).map(({ group }) => group));
    const orphans = all.filter(({ pid, group, marked }) => pid !== process.pid && (marked || groups.has(group)));
    if (orphans.length === 0) return;
    for (const { pid } of orphans) send(pid, "SIGKILL");
    await sleep(50);
  }
  throw new UserError("An agent of an interrupted run is still running, and will not end.", "End it, and try again.");
}

/** Does the work as the only flow command that is changing this working tree. */
export async function withLock<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const busy = (who: string) =>
    new UserError(`${who} is already running the flow in this working tree.`, "Wait for it, or use a git worktree.");
  const { holder, alive } = readLock(root, LOCK);
  if (alive) throw busy(`Process ${holder?.pid}`);
  if (holder) await endOrphans(holder);

  const lock = tryLock(root, LOCK);
  if (!lock) throw busy("Another process");
  // By this, a later command finds all that we start.
  process.env.VERIFY_CYCLES_FLOW_OWNER = lock.mark;
  return work().finally(lock.release);
}
