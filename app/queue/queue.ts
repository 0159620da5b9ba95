import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../src/base/duration.ts";
import type { Log } from "../operator/log.ts";
import type { Settings } from "../operator/settings.ts";
import type { Counts, RunTask } from "./backend.ts";
import { memoryBackend } from "./memory.ts";
import { fold, keyOf, SWEEP, type Task } from "./task.ts";

/** One act on GitHub, such as a review with comments, is several deliveries within about this long. */
const GATHER_MS = 100;
const MOST_GATHER_MS = SECOND;
/** As many new tasks as this, in one such moment, are a flood. */
const FLOOD = 10;

/** Gathers tasks for a moment, and keeps them for as long as the backend cannot take them. Adds the sweeps. */
export async function openQueue(settings: Settings, log: Log, run: RunTask) {
  const gathered = new Map<string, Task>();
  let added = 0;
  let handing: Promise<void> | undefined;
  const { REDIS_URL: url, VERIFY_CYCLES_CONCURRENCY: concurrency, VERIFY_CYCLES_SWEEP_EVERY: everyMs } = settings;
  // Redis may come back empty.
  const backend = url
    ? (await import("./redis.ts")).redisBackend(url, concurrency, run, log, () => add(SWEEP))
    : memoryBackend(concurrency, run);

  function add(task: Task): void {
    const key = keyOf(task);
    gathered.set(key, fold(gathered.get(key), task));
    added++;
    handing ??= handOver();
  }

  async function sweepIfOurs(): Promise<void> {
    // A little under the period, or a timer that fires early would find its own last claim.
    if ((await backend.claim?.(keyOf(SWEEP), Math.floor(everyMs * 0.9))) ?? true) add(SWEEP);
  }

  async function count(): Promise<Counts> {
    // A task moves between the two while we count, and must not be missed in both.
    const before = gathered.size;
    const counts = await backend.count();
    return { ...counts, waiting: counts.waiting + Math.max(before, gathered.size) };
  }

  async function drain(): Promise<void> {
    do {
      await handing;
      await backend.drain();
    } while (handing);
  }

  /** In a flood, answering comes first: GitHub does not send again, and more of it folds if we wait. */
  async function gather(): Promise<void> {
    for (let waited = 0; waited < MOST_GATHER_MS; waited += GATHER_MS) {
      added = 0;
      await sleep(GATHER_MS);
      if (added < FLOOD) return;
    }
  }

  async function handOver(): Promise<void> {
    do {
      await gather();
      const batch = [...gathered];
      try {
        await backend.put(batch.map(([, task]) => task));
        for (const [key, task] of batch) if (gathered.get(key) === task) gathered.delete(key);
      } catch {
        await sleep(SECOND);
      }
    } while (gathered.size > 0);
    handing = undefined;
  }

  setInterval(() => void sweepIfOurs(), everyMs);
  return { add, count, drain };
}
