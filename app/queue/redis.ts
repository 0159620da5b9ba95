import { DelayedError, type Job, Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { DAY, SECOND } from "../../src/base/duration.ts";
import type { Log } from "../operator/log.ts";
import { type Again, type Backend, type Counts, laneOf, type RunTask, shareOf } from "./backend.ts";
import { type Ask, isSweep, keyOf, type Task } from "./task.ts";

/** Replicas that store tasks in different shapes must not meet, so every key has the version. */
const PREFIX = "verify-cycles:1";
/** How long a dead replica's tasks stay its own. */
const LOCK_MS = 20 * SECOND;
/** The pace at which a lane's overflow comes back. */
const TURN_MS = 100;

const asksKey = (task: Task) => `${PREFIX}:asks:${keyOf(task)}`;
const pauseKey = (task: Task) => `${PREFIX}:paused:${task.installation}`;

/**
 * The queue that replicas share. BullMQ keeps one job for each key, and one more if that is active. It keeps only one
 * job's data, so asks are in a hash of their own until they have been acted on.
 */
export function redisBackend(
  url: string,
  concurrency: number,
  run: RunTask,
  log: Log,
  onReconnect: () => void,
): Backend {
  const lanes = new Map<string, { active: number; nextTurn: number }>();

  const redis = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => SECOND });
  const shared = { connection: redis, prefix: PREFIX };
  const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
  const queue = new Queue<Task>("tasks", { ...shared, defaultJobOptions });
  const working = { concurrency, lockDuration: LOCK_MS, stalledInterval: LOCK_MS / 4, maxStalledCount: 3 };
  const worker = new Worker<Task>("tasks", (job, token) => processJob(job, token ?? ""), { ...shared, ...working });

  let isDown = false;
  const onError = (error: Error) => {
    if (!isDown) log.error({ err: error }, "Redis failed. Tasks are kept here until it takes them.");
    isDown = redis.status !== "ready";
  };
  redis.on("error", onError).on("ready", () => {
    isDown = false;
    log.info("Connected to Redis");
    onReconnect();
  });
  queue.on("error", onError);
  worker.on("error", onError);

  async function put(tasks: Task[]): Promise<void> {
    if (redis.status !== "ready") throw new Error("Redis is down.");
    await Promise.all(tasks.map(keepAsks));
    const jobs = tasks.map((task) => {
      // Jobs with no priority go first.
      const opts = { priority: isSweep(task) ? 1 : 0, deduplication: { id: keyOf(task), keepLastIfActive: true } };
      return { name: "task", data: { ...task, asks: [] }, opts };
    });
    await queue.addBulk(jobs);
  }

  async function claim(name: string, periodMs: number): Promise<boolean> {
    if (redis.status !== "ready") return false;
    return (await redis.set(`${PREFIX}:claim:${name}`, "", "PX", periodMs, "NX").catch(() => null)) === "OK";
  }

  async function count(): Promise<Counts> {
    const counts = redis.status === "ready" ? await queue.getJobCounts() : {};
    const { waiting = 0, prioritized = 0, active = 0, delayed = 0 } = counts;
    return { waiting: waiting + prioritized, active, delayed };
  }

  async function keepAsks(task: Task): Promise<void> {
    if (!task.asks?.length) return;
    const fields = Object.fromEntries(task.asks.map((ask) => [ask.delivery, JSON.stringify(ask)]));
    await Promise.all([redis.hset(asksKey(task), fields), redis.pexpire(asksKey(task), DAY)]);
  }

  async function processJob(job: Job<Task>, token: string): Promise<void> {
    const task = job.data;
    if (job.name === "retry") return put([task]);
    const putOff = async (until: number) => {
      await job.moveToDelayed(until, token);
      throw new DelayedError();
    };
    const pausedMs = await redis.pttl(pauseKey(task));
    if (pausedMs > 0) return putOff(Date.now() + pausedMs);

    const lane = lanes.get(laneOf(task)) ?? { active: 0, nextTurn: 0 };
    lanes.set(laneOf(task), lane);
    if (lane.active >= shareOf(task, concurrency)) {
      lane.nextTurn = Math.max(lane.nextTurn, Date.now()) + TURN_MS;
      return putOff(lane.nextTurn);
    }
    lane.active++;
    await takeTurn(job, token).finally(() => lane.active--);
  }

  async function takeTurn(job: Job<Task>, token: string): Promise<void> {
    const task = job.data;
    const stored = await redis.hvals(asksKey(task));
    const asks = stored.map((text) => JSON.parse(text) as Ask);
    // A replica that was frozen, or cut off from Redis, wakes to find that its lock has run out.
    const stillMine = async () => {
      if (!(await job.extendLock(token, LOCK_MS))) throw new Error("Another replica has taken this task over.");
    };
    const again = await run({ ...task, asks }, stillMine);
    if (again) await retry(task, again);
    else if (asks.length > 0) await redis.hdel(asksKey(task), ...asks.map(({ delivery }) => delivery));
  }

  /** A job of its own brings the task back, so that news does not wait for a retry that is due later. */
  async function retry(task: Task, { afterMs, tries, pause }: Again): Promise<void> {
    const delay = Math.ceil(afterMs);
    if (pause) await redis.set(pauseKey(task), "", "PX", delay);
    const deduplication = { id: `retry ${tries} ${keyOf(task)}` };
    await queue.add("retry", { ...task, tries }, { delay, deduplication });
  }

  // What has not started at a drain stays in Redis, for the other replicas.
  return { put, claim, count, drain: () => worker.close() };
}
