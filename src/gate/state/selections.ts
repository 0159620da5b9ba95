import { plain } from "../../base/text.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Selected } from "../../select/selection.ts";
import type { KeptSelection, PullRecord } from "../record/record.ts";
import { stillCounts } from "./failures.ts";
import { selectionStamp } from "./stamps.ts";
import { brokenRules, isHeld, type State } from "./state.ts";

/** While a fork is held or the rules are broken, no cycle is selected or run. */
export const activeCycles = (state: State): Cycle[] =>
  isHeld(state) || brokenRules(state).length > 0 ? [] : state.rules.cycles;

/** Why selection cannot leave a cycle out: it has failed here, or its job may be about to. */
export function whyHeld(id: string, { record, facts }: State): "failed" | "running" | null {
  if (record.failures.some((failure) => failure.id === id && stillCounts(failure, facts.fingerprint))) return "failed";
  return record.runs.some((run) => run.id === id && run.state === "running") ? "running" : null;
}

export function selectionOf(cycle: Cycle, state: State): KeptSelection | undefined {
  const kept = state.record.selections.find(({ id }) => id === cycle.id);
  if (kept?.stamp !== selectionStamp(cycle, state)) return undefined;
  const isForced = state.record.forced.some(({ id }) => id === cycle.id);
  return isForced || (!kept.selected && whyHeld(cycle.id, state)) ? { ...kept, selected: true, by: "forced" } : kept;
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

export function keepSelections(
  state: State,
  { selections, warnings }: Pick<Selected, "selections" | "warnings">,
): PullRecord {
  const kept = state.rules.cycles.flatMap((cycle) => {
    const fresh = selections.find(({ id }) => id === cycle.id);
    if (!fresh) return state.record.selections.filter(({ id }) => id === cycle.id);
    return [
      {
        ...fresh,
        title: plain(cycle.title, 80),
        reason: plain(fresh.reason, 300),
        stamp: selectionStamp(cycle, state),
      },
    ];
  });
  const stillFallsBack = kept.some(({ id, by }) => by === "fallback" && !selections.some((fresh) => fresh.id === id));
  const all = [...(stillFallsBack ? state.record.selectionWarnings : []), ...warnings.map((text) => plain(text, 400))];
  return { ...state.record, selections: kept, selectionWarnings: [...new Set(all)].slice(-5) };
}
