// A cycle that failed on a pull request counts until it passes or is waived, whatever selection says later.

import type { PullRecord } from "../record/record.ts";

type Failure = PullRecord["failures"][number];

/** A job that was cancelled or never ran, and a check that was skipped, say nothing about the change. */
const FAILURES = ["failed", "timed-out", "script-not-found", "check-failed"];

/** It also counts for the change that settled it, to show how, and whenever the change that it failed on comes back. */
export const stillCounts = ({ change, settled }: Failure, fingerprint: string): boolean =>
  settled === undefined || settled === fingerprint || change === fingerprint;

export function noteFailures(
  failures: Failure[],
  change: string,
  ends: { id: string; kind: string; settled?: boolean }[],
): Failure[] {
  const byId = new Map(failures.map((failure) => [failure.id, failure]));
  for (const { id, kind, settled } of ends) {
    const failure = FAILURES.includes(kind) ? { id, change } : byId.get(id);
    if (failure) byId.set(id, settled ? { ...failure, settled: change } : failure);
  }
  return [...byId.values()];
}
