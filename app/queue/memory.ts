import PQueue from "p-queue";
import { type Backend, type Counts, laneOf, type Run, shareOf } from "./backend.ts";
import { fold, isSweep, keyOf, type Task } from "./task.ts";

/** The queue of a single process. What a crash loses, the sweep at the next start finds again. */
export class MemoryBackend implements Backend {
  readonly #run: Run;
  readonly #slots: PQueue;
  readonly #lanes = new Map<string, PQueue>();
  /** By key. A task that arrives while its like is active waits here for the next turn. */
  readonly #waiting = new Map<string, Task>();
  readonly #active = new Set<string>();
  readonly #delayed = new Map<string, { task: Task; timer: NodeJS.Timeout }>();
  readonly #pausedUntil = new Map<number, number>();
  #draining = false;

  constructor(concurrency: number, run: Run) {
    this.#slots = new PQueue({ concurrency });
    this.#run = run;
  }

  async put(tasks: Task[]): Promise<void> {
    for (const task of tasks) this.#put(task);
  }

  async count(): Promise<Counts> {
    return { waiting: this.#waiting.size, active: this.#active.size, delayed: this.#delayed.size };
  }

  async drain(): Promise<void> {
    this.#draining = true;
    while (this.#lanes.size > 0) await Promise.all([...this.#lanes.values()].map((lane) => lane.onIdle()));
  }

  #put(task: Task): void {
    const key = keyOf(task);
    const isInLine = this.#waiting.has(key) || this.#active.has(key);
    // News does not wait for a retry that is due later.
    this.#waiting.set(key, fold(this.#waiting.get(key) ?? this.#takeDelayed(key), task));
    if (!isInLine) this.#lineUp(task);
  }

  /** Only the first few of a lane compete for the slots, so a long lane delays nobody else. */
  #lineUp(task: Task): void {
    const name = laneOf(task);
    let lane = this.#lanes.get(name);
    if (!lane) {
      lane = new PQueue({ concurrency: shareOf(task, this.#slots.concurrency) });
      lane.once("idle", () => this.#lanes.delete(name));
      this.#lanes.set(name, lane);
    }
    const [key, priority] = [keyOf(task), isSweep(task) ? 0 : 1];
    void lane.add(() => this.#slots.add(() => this.#takeTurn(key), { priority }));
  }

  async #takeTurn(key: string): Promise<void> {
    const task = this.#waiting.get(key);
    this.#waiting.delete(key);
    if (!task || (this.#draining && isSweep(task))) return;
    const pausedMs = (this.#pausedUntil.get(task.installation) ?? 0) - Date.now();
    if (pausedMs > 0) return this.#delay(task, pausedMs);
    this.#pausedUntil.delete(task.installation);

    this.#active.add(key);
    const again = await this.#run(task, async () => {});
    this.#active.delete(key);
    if (again?.pause) this.#pausedUntil.set(task.installation, Date.now() + again.afterMs);

    const next = this.#waiting.get(key);
    if (next) {
      if (again) this.#waiting.set(key, fold(task, next));
      this.#lineUp(next);
    } else if (again) this.#delay({ ...task, tries: again.tries }, again.afterMs);
  }

  #delay(task: Task, ms: number): void {
    this.#delayed.set(keyOf(task), { task, timer: setTimeout(() => this.#put(task), ms) });
  }

  #takeDelayed(key: string): Task | undefined {
    const delayed = this.#delayed.get(key);
    this.#delayed.delete(key);
    clearTimeout(delayed?.timer);
    return delayed?.task;
  }
}
