import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../src/base/duration.ts";
import type { Log } from "../operator/log.ts";
import type { Settings } from "../operator/settings.ts";
import type { Backend, Counts, Run } from "./backend.ts";
import { MemoryBackend } from "./memory.ts";
import { fold, keyOf, SWEEP, type Task } from "./task.ts";

/** One act on GitHub, such as a review with comments, is several deliveries within about this long. */
const GATHER_MS = 100;
const MOST_GATHER_MS = SECOND;
/** As many new tasks as this, in one such moment, are a flood. */
const FLOOD = 10;

/** Gathers tasks for a moment, and keeps them for as long as the backend cannot take them. */
export class Queue {
  readonly #backend: Backend;
  readonly #gathered = new Map<string, Task>();
  #added = 0;
  #handing: Promise<void> | undefined;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  add(task: Task): void {
    const key = keyOf(task);
    this.#gathered.set(key, fold(this.#gathered.get(key), task));
    this.#added++;
    this.#handing ??= this.#handOver();
  }

  repeat(task: Task, everyMs: number): void {
    const addIfOurs = async () => {
      // A little under the period, or a timer that fires early would find its own last claim.
      if ((await this.#backend.claim?.(keyOf(task), Math.floor(everyMs * 0.9))) ?? true) this.add(task);
    };
    setInterval(() => void addIfOurs(), everyMs);
  }

  async count(): Promise<Counts> {
    // A task moves between the two while we count, and must not be missed in both.
    const before = this.#gathered.size;
    const counts = await this.#backend.count();
    return { ...counts, waiting: counts.waiting + Math.max(before, this.#gathered.size) };
  }

  async drain(): Promise<void> {
    do {
      await this.#handing;
      await this.#backend.drain();
    } while (this.#handing);
  }

  /** In a flood, answering comes first: GitHub does not send again, and more of it folds if we wait. */
  async #gather(): Promise<void> {
    for (let waited = 0; waited < MOST_GATHER_MS; waited += GATHER_MS) {
      this.#added = 0;
      await sleep(GATHER_MS);
      if (this.#added < FLOOD) return;
    }
  }

  async #handOver(): Promise<void> {
    do {
      await this.#gather();
      const batch = [...this.#gathered];
      try {
        await this.#backend.put(batch.map(([, task]) => task));
        for (const [key, task] of batch) if (this.#gathered.get(key) === task) this.#gathered.delete(key);
      } catch {
        await sleep(SECOND);
      }
    } while (this.#gathered.size > 0);
    this.#handing = undefined;
  }
}

export async function openQueue(settings: Settings, log: Log, run: Run): Promise<Queue> {
  const { REDIS_URL: url, VERIFY_CYCLES_CONCURRENCY: concurrency } = settings;
  if (!url) return new Queue(new MemoryBackend(concurrency, run));
  const { RedisBackend } = await import("./redis.ts");
  // Redis may come back empty.
  const queue: Queue = new Queue(new RedisBackend({ url, concurrency, log, run, onReconnect: () => queue.add(SWEEP) }));
  return queue;
}
