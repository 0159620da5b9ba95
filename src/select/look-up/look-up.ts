import { describeDuration, SECOND } from "../../base/duration.ts";
import { messageOf } from "../../base/problem.ts";
import { plain } from "../../base/text.ts";
import type { BaseFiles } from "../../change/base-files.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { ShownFile } from "../show/show-change.ts";
import { searchBase } from "./search-base.ts";
import { showRuns } from "./show-runs.ts";
import { showUsers } from "./show-users.ts";

const MAX_MS = 20 * SECOND;

export interface LookedUp {
  /** For the start of every request. */
  opening: string;
  /** By the path of the changed file that they stand under. */
  notes: Map<string, string[]>;
  /** What could not be read, in sentences for users. */
  gaps: string[];
}

export const NOTHING: LookedUp = { opening: "", notes: new Map(), gaps: [] };

/** What a reviewer would look up at the merge base. It ends in time and never throws: selection goes on without it. */
export async function lookUp(cycles: Cycle[], files: ShownFile[], base: BaseFiles, share: number): Promise<LookedUp> {
  const deadline = new AbortController();
  const { signal } = deadline;
  const timer = setTimeout(() => deadline.abort(), MAX_MS);
  const late = new Promise<never>((_, reject) => signal.addEventListener("abort", reject));
  const why = (error: unknown) =>
    signal.aborted ? `That took over ${describeDuration(MAX_MS)}.` : plain(messageOf(error), 160);

  const [runs, search] = await Promise.all([
    Promise.race([showRuns(cycles, base.tree, share), late]).then(
      (text) => ({ text, gaps: [] }),
      (error: unknown) => ({ text: "", gaps: [`The cycles' scripts could not be read. ${why(error)}`] }),
    ),
    Promise.race([searchBase(files, base, signal), late]).catch((error: unknown) => ({
      found: [],
      gaps: [`The untouched files could not be searched. ${why(error)}`],
    })),
  ]);
  clearTimeout(timer);

  // The cause differs from one reader to another, and may name a host, so the model is told only the effect.
  const warning =
    search.gaps.length > 0 ? "# Not every untouched file was searched, so others may depend on the change.\n" : "";
  return { opening: runs.text + warning, notes: showUsers(search.found, share), gaps: [...runs.gaps, ...search.gaps] };
}
