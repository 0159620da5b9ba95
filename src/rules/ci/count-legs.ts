import { isDeepStrictEqual } from "node:util";
import { fieldOf } from "./check-names.ts";

/** GitHub refuses a larger matrix. */
const MOST_LEGS = 256;

const entriesOf = (value: unknown): [string, unknown][] => (value instanceof Object ? Object.entries(value) : []);
const listAt = (value: unknown, key: string): unknown[] => [fieldOf(value, key)].filter(Array.isArray).flat();

const holds = (value: unknown, part: unknown): boolean =>
  part instanceof Object && !Array.isArray(part)
    ? entriesOf(part).every(([key, inner]) => holds(fieldOf(value, key), inner))
    : isDeepStrictEqual(value, part);

/** How many jobs a matrix makes. Whatever an expression gives counts as one value. */
export function countLegs(matrix: unknown): number {
  const axes = entriesOf(matrix).filter(([key]) => key !== "include" && key !== "exclude");
  let legs: object[] = axes.length > 0 ? [{}] : [];
  for (const [key, given] of axes) {
    const values: unknown[] = Array.isArray(given) ? given : [given];
    if (legs.length * values.length > 4 * MOST_LEGS) return MOST_LEGS;
    legs = legs.flatMap((leg) => values.map((value) => ({ ...leg, [key]: value })));
  }
  const [excluded, included] = [listAt(matrix, "exclude"), listAt(matrix, "include")];
  if (excluded.length + included.length > 4 * MOST_LEGS) return MOST_LEGS;
  legs = legs.filter((leg) => !excluded.some((part) => holds(leg, part)));
  // An entry of `include` is a leg of its own only if it would change every other.
  const fitsIn = (extra: unknown, leg: object) =>
    entriesOf(leg).every(([key, value]) => isDeepStrictEqual(fieldOf(extra, key) ?? value, value));
  const added = included.filter((extra) => !legs.some((leg) => fitsIn(extra, leg)));
  return Math.min(MOST_LEGS, Math.max(1, legs.length + added.length));
}
