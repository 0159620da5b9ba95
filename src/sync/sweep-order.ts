import { HOUR } from "../base/duration.ts";

/** Steps of this share of a circle spread more evenly than any other, however many of them are taken. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export interface SweepTime {
  now: number;
  everyMs: number;
}

/**
 * A sweep may have to stop before the end, and nothing remembers where. So each starts at another place, which follows
 * from the clock. Together they reach everything in at most twice as many sweeps as if each went on from the last.
 */
export function inTurn<T>(items: T[], { now, everyMs }: SweepTime): T[] {
  const turn = Math.floor(now / Math.max(everyMs, HOUR));
  const start = Math.floor(((turn * GOLDEN_RATIO) % 1) * items.length);
  return [...items.slice(start), ...items.slice(0, start)];
}

/** Those that changed since the last sweep go first, since a lost event is likeliest there. */
export function sweepOrder<T extends { number: number; updatedAt: string }>(pulls: T[], time: SweepTime): T[] {
  const isIdle = ({ updatedAt }: T) => Number(Date.parse(updatedAt) < time.now - time.everyMs);
  const byNumber = pulls.toSorted((a, b) => a.number - b.number);
  return inTurn(byNumber, time).sort((a, b) => isIdle(a) - isIdle(b));
}
