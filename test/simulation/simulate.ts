import fc from "fast-check";
import { type History, histories } from "./history.ts";
import { play } from "./play.ts";

export interface Tally {
  histories: number;
  /** How many histories reached each interesting state. */
  reached: Record<string, number>;
  /** The first broken property, with the smallest history found that breaks one. */
  failure?: { message: string; history: History };
}

/** How many of a thousand histories must reach each state, so that the simulation cannot go vacuous unnoticed. */
const AT_LEAST = {
  "a failed call": 200,
  "a race": 200,
  "a plan that died": 80,
  "a fallback": 15,
  "green by approval": 120,
  "green by an approval of another head": 12,
  "green by waiver": 3,
  "green by override": 12,
  "green by the timer": 2,
  "green after a rejection": 40,
  "green after record loss": 20,
  "green after a deletion": 10,
  "green after a change to the rules": 10,
  "green after an incomplete file list": 2,
  "green on a fork": 20,
  "green on a shared head": 20,
};

export const tooRare = ({ histories, reached }: Tally): string[] =>
  Object.entries(AT_LEAST)
    .filter(([state, share]) => (reached[state] ?? 0) < Math.floor((histories * share) / 1000))
    .map(([state]) => state);

export async function simulate(count: number, seed: number, shrink = true): Promise<Tally> {
  const reached: Tally["reached"] = {};
  const holds = fc.asyncProperty(histories, async (history) => {
    for (const state of await play(history)) reached[state] = (reached[state] ?? 0) + 1;
  });
  const result = await fc.check(holds, { numRuns: count, seed, unbiased: true, endOnFailure: !shrink });
  const error = result.errorInstance as Error;
  const failure = result.failed ? { message: error.message, history: result.counterexample[0] } : undefined;
  return { histories: result.numRuns, reached, failure };
}
