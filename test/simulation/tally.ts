import type { History } from "./world/history.ts";

export interface Tally {
  histories: number;
  /** How many histories reached each interesting state. */
  reached: Record<string, number>;
  /** The first broken property, with the smallest history found that breaks one. */
  failure?: { message: string; history: History };
}

/** How many of a thousand histories must reach each state, so that the simulation cannot go vacuous unnoticed. */
const AT_LEAST = {
  "a failed call": 120,
  "a race": 120,
  "a plan that died": 60,
  "a read that lagged": 80,
  "two reconciles at once": 20,
  "a fallback": 4,
  "a job that we cancelled": 10,
  "a rerun of the team's jobs": 20,
  "a rerun that was refused": 4,
  "an approval that had to stay": 4,
  "an approval that had to be carried": 8,
  "green by a carried pass": 10,
  "green by a carried check": 10,
  "green by a carried signature": 10,
  "green by approval": 40,
  "green by an approval of another head": 2,
  "green by the team's jobs": 40,
  "green with a job left out": 40,
  "green against advice": 30,
  "green by waiver": 0.5,
  "green by override": 5,
  "green by the timer": 0.3,
  "green after a rejection": 5,
  "green after a rejection elsewhere": 0.8,
  "green after record loss": 3,
  "green after a deletion": 2,
  "green after a change to the rules": 2,
  "green after an incomplete file list": 0.2,
  "green in a stack": 10,
  "green on a fork": 10,
  "green on a merge group": 8,
  "green on a merge group that ran the team's jobs": 5,
  "green on a shared head": 10,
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
