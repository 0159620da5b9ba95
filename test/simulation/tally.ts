import type { History } from "./history.ts";

export interface Tally {
  histories: number;
  /** How many histories reached each interesting state. */
  reached: Record<string, number>;
  /** The first broken property, with the smallest history found that breaks one. */
  failure?: { message: string; history: History };
}

/** How many of a thousand histories must reach each state, so that the simulation cannot go vacuous unnoticed. */
const AT_LEAST = {
  "a failed call": 80,
  "a race": 80,
  "a plan that died": 32,
  "a fallback": 6,
  "green by approval": 48,
  "green by an approval of another head": 4,
  "green by waiver": 1,
  "green by override": 4,
  "green by the timer": 1,
  "green after a rejection": 16,
  "green after record loss": 8,
  "green after a deletion": 4,
  "green after a change to the rules": 4,
  "green after an incomplete file list": 0.2,
  "green on a fork": 8,
  "green on a shared head": 8,
};

export const tooRare = ({ histories, reached }: Tally): string[] =>
  Object.entries(AT_LEAST)
    .filter(([state, share]) => (reached[state] ?? 0) < Math.floor((histories * share) / 1000))
    .map(([state]) => state);

export function addTally(total: Tally, { histories, reached, failure }: Tally): void {
  total.histories += histories;
  total.failure ??= failure;
  for (const [state, times] of Object.entries(reached)) total.reached[state] = (total.reached[state] ?? 0) + times;
}
