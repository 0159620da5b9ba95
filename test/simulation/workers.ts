// Spreads a simulation over the cores. A batch's seed follows from its number, so the cores' count changes no history.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { addTally, type Tally } from "./tally.ts";

const BATCH = 100;

/** Stops at the first failure. */
async function playSeed(workers: Worker[], count: number, seed: number): Promise<Tally> {
  const total: Tally = { histories: 0, reached: {} };
  let batches = 0;
  async function work(worker: Worker) {
    while (batches * BATCH < count && !total.failure) {
      worker.postMessage([Math.min(BATCH, count - batches * BATCH), (seed * 100_003 + batches++) | 0]);
      const [tally] = await once(worker, "message");
      addTally(total, tally);
    }
  }
  await Promise.all(workers.map(work));
  return total;
}

/** Gives each seed's tally as it ends. The workers last from seed to seed, since compiled code runs much faster. */
export async function* simulateOnAllCores(bundle: string, counts: Map<number, number>) {
  const start = () => new Worker(import.meta.filename, { workerData: bundle });
  const workers = Array.from({ length: availableParallelism() }, start);
  try {
    for (const [seed, count] of counts) yield { seed, ...(await playSeed(workers, count, seed)) };
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

if (!isMainThread) {
  const { simulate } = await import(workerData);
  parentPort.on("message", async ([count, seed]) => parentPort.postMessage(await simulate(count, seed)));
}
