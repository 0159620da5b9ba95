import type { Problem } from "../../base/problem.ts";
import type { Rules } from "../../rules/load-rules.ts";
import type { Head, Pull } from "../pull/pull.ts";
import type { Facts, PullRecord } from "../record/record.ts";

/** All that the gate decides from. Each step takes one and returns the next record. */
export interface State {
  pull: Pull;
  head: Head;
  rules: Rules;
  facts: Facts;
  record: PullRecord;
}

/** Broken rules stop everything, except the pull request that mends them. */
export const brokenRules = ({ rules, facts }: State): Problem[] => (facts.repairs ? [] : rules.errors);

export const isHeld = ({ rules, facts, record }: State): boolean =>
  facts.outsider &&
  rules.config.forks === "hold" &&
  !record.decisions.some(({ kind, refused }) => kind === "allow" && refused === undefined);
