import { plain } from "../../base/text.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Selected } from "../../select/selection.ts";
import type { KeptSelection, PullRecord } from "../record/record.ts";
import { lookUpStamp, selectionStamp } from "./stamps.ts";
import { brokenRules, isHeld, type State } from "./state.ts";

/** While a fork is held or the rules are broken, no cycle is selected or run. */
export const activeCycles = (state: State): Cycle[] =>
  isHeld(state) || brokenRules(state).length > 0 ? [] : state.rules.cycles;

type Failure = PullRecord["failures"][number];

/** It also counts for the change that settled it, to show how, and whenever the change that it failed on comes back. */
const stillCounts = ({ change, settled }: Failure, fingerprint: string): boolean =>
  settled === undefined || settled === fingerprint || change === fingerprint;

/** Why selection cannot leave a cycle out: it has failed here, or its job may be about to. */
export function whyHeld(id: string, { record, facts }: State): "failed" | "running" | null {
  if (record.failures.some((failure) => failure.id === id && stillCounts(failure, facts.fingerprint))) return "failed";
  return record.runs.some((run) => run.id === id && run.state === "running") ? "running" : null;
}

export function selectionOf(cycle: Cycle, state: State): KeptSelection | undefined {
  const kept = state.record.selections.find(({ id }) => id === cycle.id);
  if (kept?.stamp !== selectionStamp(cycle, state)) return undefined;
  if (kept.lookedUp !== undefined && kept.lookedUp !== lookUpStamp(cycle, state)) return undefined;
  const isForced = state.record.forced.some(({ id }) => id === cycle.id);
  // A job with a path filter of its own does not come for a change that no longer touches those paths.
  const cannotCome =
    kept.by === "paths" &&
    cycle.jobs.some(({ filtered }) => filtered) &&
    !state.record.failures.some(({ id, change }) => id === cycle.id && change === state.facts.fingerprint);
  return isForced || (!kept.selected && !cannotCome && whyHeld(cycle.id, state))
    ? { ...kept, selected: true, by: "forced" }
    : kept;
}

export const undecidedCycles = (state: State): Cycle[] =>
  activeCycles(state).filter((cycle) => !selectionOf(cycle, state));

export const selectedCycles = (state: State): Cycle[] =>
  activeCycles(state).filter((cycle) => selectionOf(cycle, state)?.selected);

/** A fallback is no answer. It is asked again on `/verify` or a push, and not on every event during an outage. */
export const forgetFallbacks = (record: PullRecord): PullRecord => ({
  ...record,
  selections: record.selections.filter(({ by }) => by !== "fallback"),
  selectionWarnings: [],
});

export type Chosen = Pick<Selected, "selections" | "warnings">;

export function keepSelections(state: State, { selections, warnings }: Chosen): PullRecord {
  const kept = state.rules.cycles.flatMap((cycle) => {
    const fresh = selections.find(({ id }) => id === cycle.id);
    if (!fresh) return state.record.selections.filter(({ id }) => id === cycle.id);
    const shown = { title: plain(cycle.title, 80), reason: plain(fresh.reason, 300) };
    const restsOnLookUp = fresh.by === "model" && !fresh.selected && state.rules.config.model.send === "diff";
    return {
      ...fresh,
      ...shown,
      stamp: selectionStamp(cycle, state),
      ...(restsOnLookUp && { lookedUp: lookUpStamp(cycle, state) }),
    };
  });
  const stillFallsBack = kept.some(({ id, by }) => by === "fallback" && !selections.some((fresh) => fresh.id === id));
  const all = [...(stillFallsBack ? state.record.selectionWarnings : []), ...warnings.map((text) => plain(text, 400))];
  return { ...state.record, selections: kept, selectionWarnings: [...new Set(all)].slice(-5) };
}

/** A job that was cancelled or never ran, and a check that was skipped, say nothing about the change. */
const FAILURES = ["failed", "timed-out", "script-not-found", "check-failed"];

/** A cycle that failed on a pull request counts until it passes or is waived, whatever selection says later. */
export function noteFailures(kept: Failure[], change: string, ends: { id: string; kind: string; settled?: boolean }[]) {
  const byId = new Map(kept.map((failure) => [failure.id, failure]));
  for (const { id, kind, settled } of ends) {
    const failure = FAILURES.includes(kind) ? { id, change } : byId.get(id);
    if (failure) byId.set(id, settled ? { ...failure, settled: change } : failure);
  }
  return [...byId.values()];
}
