// On which pull requests a job runs, as long as nothing fails.

import { matchPaths } from "../../../rules/globs/match-paths.ts";

export type Reach =
  | { kind: "always" | "never" }
  /** It runs for each change to these paths. It may run for others too, which leaves nobody waiting. */
  | { kind: "paths"; globs: string[] }
  | { kind: "unknown"; why: string };

export const ALWAYS: Reach = { kind: "always" };
export const NEVER: Reach = { kind: "never" };
export const unknown = (why: string): Reach => ({ kind: "unknown", why });

const isExclusion = (glob: string) => glob.startsWith("!");
const fixedStart = (glob: string) => glob.replace(/^!?\/?/, "").replace(/[*?[{(+@].*/s, "");
const mayOverlap = (a: string, b: string) =>
  fixedStart(a).startsWith(fixedStart(b)) || fixedStart(b).startsWith(fixedStart(a));

/** The paths of `inner` that `outer` has too. Null if globs cannot say so. */
function within(inner: string[], outer: string[]): string[] | null {
  const isPlain = outer.every((glob, n) => isExclusion(glob) || !outer.slice(0, n).some(isExclusion));
  const covers = (glob: string) =>
    outer.some((wide) => wide === glob || (/^[^!*?[{(]*\*\*$/.test(wide) && matchPaths([wide])(glob)));
  const included = inner.filter((glob) => !isExclusion(glob));
  if (!isPlain || !included.every(covers)) return null;
  const excluded = outer.filter((glob) => isExclusion(glob) && included.some((one) => mayOverlap(one, glob)));
  return [...inner, ...excluded];
}

export function both(a: Reach, b: Reach): Reach {
  if (a.kind === "never" || b.kind === "never") return NEVER;
  if (a.kind === "unknown" || b.kind === "always") return a;
  if (a.kind !== "paths" || b.kind !== "paths") return b;
  if (a.globs.join() === b.globs.join()) return a;
  const globs = within(b.globs, a.globs) ?? within(a.globs, b.globs);
  return globs
    ? { kind: "paths", globs }
    : unknown('Two path filters must both match, and one "Paths:" cannot say that.');
}

export function either(a: Reach, b: Reach): Reach {
  if (a.kind === "paths" && b.kind === "paths")
    return {
      kind: "paths",
      globs: [...a.globs, ...b.globs.filter((glob) => isExclusion(glob) || !a.globs.includes(glob))],
    };
  const widestFirst = ["always", "paths", "unknown", "never"];
  return widestFirst.indexOf(a.kind) <= widestFirst.indexOf(b.kind) ? a : b;
}
