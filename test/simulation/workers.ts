// Spreads a simulation over the cores. A batch's seed follows from its number, so the cores' count changes no history.
import { availableParallelism } from "node:os";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import type { Tally } from "./simulate.ts";

const BATCH = 250;

export interface Settings {
  count: number;
  seed: number;
  shrink: boolean;
  onProgress?: (histories: number) => void;
}

/** `folder` holds the simulation to run, beside the source that it judges. Stops at the first failure. */
export async function simulateOnAllCores(folder: string, settings: Settings): Promise<Tally> {
  const { count, seed, shrink, onProgress } = settings;
  const total: Tally = { histories: 0, reached: {} };
  let batches = 0;
  const work = () =>
    new Promise<void>((resolve, reject) => {
      // The gate makes many short-lived objects, and a larger nursery collects them less often.
      const worker = new Worker(`${folder}/workers.ts`, { resourceLimits: { maxYoungGenerationSizeMb: 128 } });
      const next = () => {
        const size = Math.min(BATCH, count - batches * BATCH);
        if (size <= 0 || total.failure) return void worker.terminate().then(() => resolve());
        worker.postMessage([size, (seed * 100_003 + batches++) | 0, shrink]);
      };
      worker.on("error", reject).on("message", ({ histories, reached, failure }: Tally) => {
        total.histories += histories;
        total.failure ??= failure;
        for (const [state, times] of Object.entries(reached))
          total.reached[state] = (total.reached[state] ?? 0) + times;
        onProgress?.(total.histories);
        next();
      });
      next();
    });
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return total;
}

if (!isMainThread) {
  const { simulate } = await import("./simulate.ts");
  parentPort.on("message", async ([count, seed, shrink]) =>
    parentPort.postMessage(await simulate(count, seed, shrink)),
  );
}
