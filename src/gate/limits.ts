import { counted } from "../base/text.ts";
import { rejectionsIn } from "./commands/in-force.ts";
import type { PullRecord } from "./record/record.ts";
import { commandResult } from "./results.ts";
import { selectedCycles, undecidedCycles } from "./selections.ts";
import type { State } from "./state.ts";

const MOST_ROUNDS = 30;

/** Once a change's commands have all ended, notes which failed. A rerun amends its round and starts no new one. */
export function keepRound(state: State): PullRecord {
  const { record, facts } = state;
  const results = selectedCycles(state).map((cycle) => ({ id: cycle.id, state: commandResult(cycle, state)?.state }));
  if (undecidedCycles(state).length > 0 || results.some(({ state }) => state === "running")) return record;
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

/** The limit that a failing pull request has reached, if any. */
export function whyBlocked({ record, rules }: State): string | null {
  const { limits } = rules.config;
  const iterations = Math.max(0, ...rejectionsIn(record).map(({ iteration }) => iteration ?? 0));
  if (iterations >= limits.iterations) return counted(iterations, "rejected iteration");
  const stalled = roundsWithoutProgress(record);
  return stalled >= limits["no-progress"] ? `${counted(stalled, "change")} without progress` : null;
}
