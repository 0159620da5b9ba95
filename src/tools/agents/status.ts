import { describeProblem } from "../../base/problem.ts";
import { diskTree } from "../../change/local-trees.ts";
import { loadCycles } from "../../rules/cycles/load-cycles.ts";
import { type ReceiptStatus, readReceiptStatus } from "./receipt-status.ts";

export interface Status extends ReceiptStatus {
  /** Malformed cycles, for which no receipt speaks. Hooks leave these out, so that they need parse no cycle. */
  warnings: string[];
}

/** The report of `status`. */
export async function readStatus(root: string, base?: string): Promise<Status> {
  const [status, { problems }] = await Promise.all([readReceiptStatus(root, base), loadCycles(diskTree(root))]);
  return { ...status, warnings: problems.map(describeProblem) };
}
