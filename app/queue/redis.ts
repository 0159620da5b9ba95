import { DelayedError, type Job, Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { DAY, SECOND } from "../../src/base/duration.ts";
import type { Log } from "../operator/log.ts";
import { type Again, type Backend, type Counts, laneOf, type Run, shareOf } from "./backend.ts";
import { type Ask, isSweep, keyOf, type Task } from "./task.ts";

/** Replicas that store tasks in different shapes must not meet, so every key has the version. */
const PREFIX = "verify-cycles:1";
/** How long a dead replica's tasks stay its own. */
const LOCK_MS = 20 * SECOND;
/** The pace at which a lane's overflow comes back. */
const TURN_MS = 100;

const asksKey = (task: Task) => `${PREFIX}:asks:${keyOf(task)}`;
const pauseKey = (task: Task) => `${PREFIX}:paused:${task.installation}`;

interface Options {
  url: string;
  concurrency: number;
  log: Log;
  run: Run;
  onReconnect: () => void;
}

/**
 * The queue that replicas share. BullMQ keeps one job for each key, and one more if that is active. It keeps only one
 * job's data, so asks are in a hash of their own until they have been acted on.
 */
export class RedisBackend implements Backend {
  readonly #options: Options;
  readonly #redis: Redis;
  readonly #queue: Queue<Task>;
  readonly #worker: Worker<Task>;
  readonly #lanes = new Map<string, { active: number; nextTurn: number }>();

  constructor(options: Options) {
    const { url, concurrency, log, onReconnect } = options;
    this.#options = options;
    this.#redis = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => SECOND });
    const shared = { connection: this.#redis, prefix: PREFIX };
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.#queue = new Queue<Task>("tasks", { ...shared, defaultJobOptions });
    const working = { concurrency, lockDuration: LOCK_MS, stalledInterval: LOCK_MS / 4, maxStalledCount: 3 };
    this.#worker = new Worker("tasks", (job, token) => this.#process(job, token ?? ""), { ...shared, ...working });

    let isDown = false;
    const onError = (error: Error) => {
      if (!isDown) log.error({ err: error }, "Redis failed. Tasks are kept here until it takes them.");
      isDown = this.#redis.status !== "ready";
    };
    this.#redis.on("error", onError).on("ready", () => {
      isDown = false;
      log.info("Connected to Redis");
      onReconnect();
    });
    this.#queue.on("error", onError);
    this.#worker.on("error", onError);
  }

  async put(tasks: Task[]): Promise<void> {
    if (this.#redis.status !== "ready") throw new Error("Redis is down.");
    await Promise.all(tasks.map((task) => this.#keepAsks(task)));
    await this.#queue.addBulk(
      tasks.map((task) => ({
        name: "task",
        data: { ...task, asks: [] },
        // Jobs with no priority go first.
        opts: { priority: isSweep(task) ? 1 : 0, deduplication: { id: keyOf(task), keepLastIfActive: true } },
      })),
    );
  }

  async claim(name: string, periodMs: number): Promise<boolean> {
    if (this.#redis.status !== "ready") return false;
    return (await this.#redis.set(`${PREFIX}:claim:${name}`, "", "PX", periodMs, "NX").catch(() => null)) === "OK";
  }

  async count(): Promise<Counts> {
    const counts = this.#redis.status === "ready" ? await this.#queue.getJobCounts() : {};
    const { waiting = 0, prioritized = 0, active = 0, delayed = 0 } = counts;
    return { waiting: waiting + prioritized, active, delayed };
  }

  /** What has not started stays in Redis, for the other replicas. */
  drain(): Promise<void> {
    return this.#worker.close();
  }

  async #keepAsks(task: Task): Promise<void> {
    if (!task.asks?.length) return;
    const fields = Object.fromEntries(task.asks.map((ask) => [ask.delivery, JSON.stringify(ask)]));
    await Promise.all([this.#redis.hset(asksKey(task), fields), this.#redis.pexpire(asksKey(task), DAY)]);
  }

  async #process(job: Job<Task>, token: string): Promise<void> {
    const task = job.data;
    if (job.name === "retry") return this.put([task]);
    const putOff = async (until: number) => {
      await job.moveToDelayed(until, token);
      throw new DelayedError();
    };
    const pausedMs = await this.#redis.pttl(pauseKey(task));
    if (pausedMs > 0) return putOff(Date.now() + pausedMs);

    const lane = this.#lanes.get(laneOf(task)) ?? { active: 0, nextTurn: 0 };
    this.#lanes.set(laneOf(task), lane);
    if (lane.active >= shareOf(task, this.#options.concurrency)) {
      lane.nextTurn = Math.max(lane.nextTurn, Date.now()) + TURN_MS;
      return putOff(lane.nextTurn);
    }
    lane.active++;
    try {
      await this.#takeTurn(job, token);
    } finally {
      lane.active--;
    }
  }

  async #takeTurn(job: Job<Task>, token: string): Promise<void> {
    const task = job.data;
    const stored = await this.#redis.hvals(asksKey(task));
    const asks = stored.map((text) => JSON.parse(text) as Ask);
    // A replica that was frozen, or cut off from Redis, wakes to find that its lock has run out.
    const stillMine = async () => {
      if (!(await job.extendLock(token, LOCK_MS))) throw new Error("Another replica has taken this task over.");
    };
    const again = await this.#options.run({ ...task, asks }, stillMine);
    if (again) await this.#retry(task, again);
    else if (asks.length > 0) await this.#redis.hdel(asksKey(task), ...asks.map(({ delivery }) => delivery));
  }

  /** A job of its own brings the task back, so that news does not wait for a retry that is due later. */
  async #retry(task: Task, { afterMs, tries, pause }: Again): Promise<void> {
    const delay = Math.ceil(afterMs);
    if (pause) await this.#redis.set(pauseKey(task), "", "PX", delay);
    const deduplication = { id: `retry ${tries} ${keyOf(task)}` };
    await this.#queue.add("retry", { ...task, tries }, { delay, deduplication });
  }
}
