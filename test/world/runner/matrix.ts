import { isDeepStrictEqual } from "node:util";

const MOST_LEGS = 256;

const leavesOf = (value) => (typeof value === "object" ? Object.values(value ?? {}).flatMap(leavesOf) : [value]);

/**
 * A matrix's legs, or none if GitHub would refuse it. `shown` is what a leg adds to its job's name, which leaves out
 * the values that `include` added to it.
 */
export function legsOf({ include = [], exclude = [], ...axes }) {
  const has = (row, entries) => entries.every(([key, value]) => isDeepStrictEqual(row[key], value));
  const extend = (rows, [key, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [key]: value })));
  const product = Object.entries(axes)
    .reduce(extend, Object.keys(axes).length > 0 ? [{}] : [])
    .filter((row) => !exclude.some((unwanted) => has(row, Object.entries(unwanted))));
  const toLeg = (row) => ({ matrix: { ...row }, shown: leavesOf(row).filter((leaf) => leaf !== "") });
  const [legs, added] = [product.map(toLeg), []];
  for (const extra of include) {
    const onAxes = Object.entries(extra).filter(([key]) => key in axes);
    const fitting = legs.filter(({ matrix }) => has(matrix, onAxes));
    for (const { matrix } of fitting) Object.assign(matrix, extra);
    if (fitting.length === 0) added.push(toLeg(extra));
  }
  return legs.length + added.length > MOST_LEGS ? [] : [...legs, ...added];
}
