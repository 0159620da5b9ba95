import { DAY, HOUR } from "../../base/duration.ts";
import type { Card } from "./board.ts";

/** Each band's label, and the value that it stays below. */
const WAITS = { "Under 1 h": HOUR, "1 to 4 h": 4 * HOUR, "4 to 24 h": DAY, "1 to 3 days": 3 * DAY, Longer: Infinity };
const ITERATIONS = { First: 2, Second: 3, Third: 4, Fourth: 5, Later: Infinity };

const MOST_CYCLES = 5;

/** A bar for each label, as long as the number of times that it is found. */
const tally = (labels: string[], found: (string | undefined)[]) =>
  labels.map((label) => ({ label, count: found.filter((one) => one === label).length }));

function inBands(values: number[], bands: Record<string, number>) {
  const bandOf = (value: number) => Object.entries(bands).find(([, below]) => value < below)?.[0];
  return tally(Object.keys(bands), values.map(bandOf));
}

function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const [low, high] = [sorted[Math.floor(middle)], sorted[Math.ceil(middle)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

const mostFrequent = (ids: string[]) =>
  tally([...new Set(ids)], ids)
    .sort((a, b) => b.count - a.count || a.label.localeCompare(b.label))
    .slice(0, MOST_CYCLES);

export type Charts = ReturnType<typeof chartsOf>;

/** A card without a record, or that never reached Check, is left out rather than counted as zero. */
export function chartsOf(cards: Card[]) {
  const waits = cards.flatMap(({ msInCheck }) => msInCheck ?? []);
  const iterations = cards.flatMap(({ iteration }) => iteration ?? []);
  return {
    medianMsInCheck: median(waits),
    timeInCheck: inBands(waits, WAITS),
    iterations: inBands(iterations, ITERATIONS),
    failingCycles: mostFrequent(cards.flatMap(({ failures }) => failures)),
  };
}
