import { describeProblem } from "../../base/problem.ts";
import { diskTree } from "../../change/local-trees.ts";
import { loadCycles } from "../../rules/cycles/load-cycles.ts";
import { readStanding, type Standing } from "./standing.ts";

export interface Status extends Standing {
  /** Malformed cycles, for which no receipt speaks. Hooks leave these out, so that they need parse no cycle. */
  warnings: string[];
}

/** The report of `status`. */
export async function readStatus(root: string, base?: string): Promise<Status> {
  const [standing, { problems }] = await Promise.all([readStanding(root, base), loadCycles(diskTree(root))]);
  return { ...standing, warnings: problems.map(describeProblem) };
}
