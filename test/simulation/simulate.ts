import fc from "fast-check";
import { play } from "./play.ts";
import type { Tally } from "./tally.ts";
import { histories } from "./world/history.ts";

export { play };

export async function simulate(count: number, seed: number): Promise<Tally> {
  const reached: Tally["reached"] = {};
  const holds = fc.asyncProperty(histories, async (history) => {
    for (const state of await play(history)) reached[state] = (reached[state] ?? 0) + 1;
  });
  const result = await fc.check(holds, { numRuns: count, seed, unbiased: true });
  const error = result.errorInstance as Error;
  const failure = result.failed ? { message: error.message, history: result.counterexample[0] } : undefined;
  return { histories: result.numRuns, reached, failure };
}
