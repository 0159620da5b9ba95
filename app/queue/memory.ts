import PQueue from "p-queue";
import { type Backend, laneOf, type RunTask, shareOf } from "./backend.ts";
import { fold, isSweep, keyOf, type Task } from "./task.ts";

/** The queue of a single process. What a crash loses, the sweep at the next start finds again. */
export function memoryBackend(concurrency: number, run: RunTask): Backend {
  const slots = new PQueue({ concurrency });
  const lanes = new Map<string, PQueue>();
  /** By key. A task that arrives while its like is active waits here for the next turn. */
  const waiting = new Map<string, Task>();
  const active = new Set<string>();
  const delayed = new Map<string, { task: Task; timer: NodeJS.Timeout }>();
  const pausedUntil = new Map<number, number>();
  let draining = false;

  async function drain(): Promise<void> {
    draining = true;
    while (lanes.size > 0) await Promise.all([...lanes.values()].map((lane) => lane.onIdle()));
  }

  function putOne(task: Task): void {
    const key = keyOf(task);
    const isInLine = waiting.has(key) || active.has(key);
    // News does not wait for a retry that is due later.
    const retry = delayed.get(key);
    delayed.delete(key);
    clearTimeout(retry?.timer);
    waiting.set(key, fold(waiting.get(key) ?? retry?.task, task));
    if (!isInLine) lineUp(task);
  }

  /** Only the first few of a lane compete for the slots, so a long lane delays nobody else. */
  function lineUp(task: Task): void {
    const name = laneOf(task);
    let lane = lanes.get(name);
    if (!lane) {
      lane = new PQueue({ concurrency: shareOf(task, concurrency) });
      lane.once("idle", () => lanes.delete(name));
      lanes.set(name, lane);
    }
    const [key, priority] = [keyOf(task), isSweep(task) ? 0 : 1];
    void lane.add(() => slots.add(() => takeTurn(key), { priority }));
  }

  async function takeTurn(key: string): Promise<void> {
    const task = waiting.get(key);
    waiting.delete(key);
    if (!task || (draining && isSweep(task))) return;
    const pausedMs = (pausedUntil.get(task.installation) ?? 0) - Date.now();
    if (pausedMs > 0) return delay(task, pausedMs);
    pausedUntil.delete(task.installation);

    active.add(key);
    const again = await run(task, async () => {});
    active.delete(key);
    if (again?.pause) pausedUntil.set(task.installation, Date.now() + again.afterMs);

    const next = waiting.get(key);
    if (next) {
      if (again) waiting.set(key, fold(task, next));
      lineUp(next);
    } else if (again) delay({ ...task, tries: again.tries }, again.afterMs);
  }

  function delay(task: Task, ms: number): void {
    delayed.set(keyOf(task), { task, timer: setTimeout(() => putOne(task), ms) });
  }

  return {
    put: async (tasks) => tasks.forEach(putOne),
    count: async () => ({ waiting: waiting.size, active: active.size, delayed: delayed.size }),
    drain,
  };
}
