import { DAY, HOUR } from "../../base/duration.ts";
import type { Bar, Card, Charts } from "./board.ts";

type Bands = [label: string, below: number][];

const WAITS: Bands = [
  ["Under 1 h", HOUR],
  ["1 to 4 h", 4 * HOUR],
  ["4 to 24 h", DAY],
  ["1 to 3 days", 3 * DAY],
  ["Longer", Number.POSITIVE_INFINITY],
];

const ITERATIONS: Bands = [
  ["First", 2],
  ["Second", 3],
  ["Third", 4],
  ["Fourth", 5],
  ["Later", Number.POSITIVE_INFINITY],
];

const MOST_CYCLES = 5;

const inBands = (values: number[], bands: Bands): Bar[] =>
  bands.map(([label, below], n) => ({
    label,
    count: values.filter((value) => value < below && (n === 0 || value >= (bands[n - 1]?.[1] ?? 0))).length,
  }));

function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const [low, high] = [sorted[Math.floor(middle)], sorted[Math.ceil(middle)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

function mostFrequent(ids: string[]): Bar[] {
  const counts = new Map<string, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts]
    .map(([label, count]) => ({ label, count }))
    .sort((a, b) => b.count - a.count || a.label.localeCompare(b.label))
    .slice(0, MOST_CYCLES);
}

/** A card without a record, or that never reached Check, is left out rather than counted as zero. */
export function chartsOf(cards: Card[]): Charts {
  const waits = cards.flatMap(({ msInCheck }) => msInCheck ?? []);
  const iterations = cards.flatMap(({ iteration }) => iteration ?? []);
  return {
    medianMsInCheck: median(waits),
    timeInCheck: inBands(waits, WAITS),
    iterations: inBands(iterations, ITERATIONS),
    failingCycles: mostFrequent(cards.flatMap(({ failures }) => failures)),
  };
}
