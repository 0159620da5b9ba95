import type { Config } from "../rules/config/config.ts";
import type { PullRecord } from "./record/record.ts";
import { standingOf } from "./requirements/result.ts";
import { automatedResult } from "./requirements/rows.ts";
import { rejectionsIn } from "./state/in-force.ts";
import { activeCycles, selectedCycles, undecidedCycles } from "./state/selections.ts";
import type { State } from "./state/state.ts";

export interface Limit {
  kind: keyof Config["limits"];
  count: number;
}

const MOST_ROUNDS = 30;

/** Once a change's commands have all ended, notes which failed. A rerun amends its round and starts no new one. */
export function keepRound(state: State): PullRecord {
  const { record, facts } = state;
  const results = selectedCycles(state).flatMap((cycle) => {
    const result = cycle.required && automatedResult(cycle, state);
    return result ? [{ id: cycle.id, state: standingOf(result) }] : [];
  });
  const nothingRan = activeCycles(state).length === 0 || undecidedCycles(state).length > 0;
  if (nothingRan || results.some(({ state }) => state === "running")) return record;
  const failed = results.filter(({ state }) => state === "failed").map(({ id }) => id);
  const earlier = record.rounds.at(-1)?.change === facts.fingerprint ? record.rounds.slice(0, -1) : record.rounds;
  return { ...record, rounds: [...earlier, { change: facts.fingerprint, failed }].slice(-MOST_ROUNDS) };
}

/** Progress is fewer failures, not a different change. */
function roundsWithoutProgress({ rounds }: PullRecord): number {
  const lastProgress = rounds.findLastIndex(
    ({ failed }, n) => failed.length === 0 || failed.length < (rounds[n - 1]?.failed.length ?? 0),
  );
  return rounds.length - 1 - lastProgress;
}

export function limitReached({ record, rules }: State): Limit | null {
  const { limits } = rules.config;
  const iterations = Math.max(0, ...rejectionsIn(record).map(({ iteration }) => iteration ?? 0));
  if (iterations >= limits.iterations) return { kind: "iterations", count: iterations };
  const stalled = roundsWithoutProgress(record);
  return stalled >= limits["no-progress"] ? { kind: "no-progress", count: stalled } : null;
}
