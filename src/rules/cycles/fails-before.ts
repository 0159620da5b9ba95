import { matchPaths } from "../globs/match-paths.ts";
import type { Cycle } from "./cycle.ts";

/** A change is held to `Fails-before:` if it touches files that match, and other files too. */
export function mustFailBefore({ failsBefore }: Cycle, changed: string[]): boolean {
  const isTest = matchPaths(failsBefore);
  return changed.some(isTest) && !changed.every(isTest);
}
