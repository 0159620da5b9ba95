// Whether a merge group or the loop cycles need a reconcile, found by one that writes and starts nothing.

import type { Door } from "./host/door.ts";
import type { Host, LoopHost, Loops } from "./host/host.ts";
import { reconcileLoops } from "./loop/reconcile-loops.ts";
import { type MergeGroup, reconcileGroup } from "./merge-group.ts";

function stage() {
  const seen = { needed: false };
  const act = async () => void (seen.needed = true);
  // GitHub may refuse a reaction, or not show ours, and then no run would ever mend it.
  const apply: Host["apply"] = async (_, { kind }) => (kind === "react" ? undefined : act());
  const door: Door = { start: () => act().then(() => ({ run: 0, attempt: 1 })) };
  return { seen, door, writes: { apply, publish: act, openIssue: act, closeIssue: act } };
}

export async function rehearseGroup(host: Host, group: MergeGroup) {
  const { seen, door, writes } = stage();
  const result = await reconcileGroup({ ...host, ...writes }, group, { ...door, recheck: true });
  return { ...seen, waits: result?.waits };
}

export async function rehearseLoops(host: LoopHost, loops: Loops): Promise<boolean> {
  const { seen, door, writes } = stage();
  await reconcileLoops({ ...host, ...writes, readLoops: async () => structuredClone(loops) }, door);
  return seen.needed;
}
