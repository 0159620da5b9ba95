import type { Problem } from "../../base/problem.ts";
import type { Rules } from "../../rules/load-rules.ts";
import type { Head, Person, Pull } from "../pull/pull.ts";
import type { Facts, PullRecord } from "../record/record.ts";

/** All that the gate decides from. Each step takes one and returns the next record. */
export interface State {
  pull: Pull;
  head: Head;
  rules: Rules;
  facts: Facts;
  record: PullRecord;
  /** The people whom a waiting checklist names, as far as they were looked up. */
  approvers?: Map<string, Person>;
}

/** Broken rules stop everything, except the pull request that mends them. */
export const brokenRules = ({ rules, facts }: State): Problem[] => (facts.repairs ? [] : rules.errors);

/** Nothing of such a fork runs, whoever owns it or allows it. */
export const neverRuns = ({ pull, rules }: State): boolean => pull.fork && rules.config.forks === "never";

export function isHeld(state: State): boolean {
  const isAllowed = state.record.decisions.some((one) => one.kind === "allow" && !one.refused && !one.withdrawn);
  return neverRuns(state) || (state.facts.outsider && state.rules.config.forks === "hold" && !isAllowed);
}
