import { HOUR } from "../../base/duration.ts";

/** The phases that a run can restart from, earliest first. */
export const BOUNDARIES = ["task", "plan", "implementation"] as const;
export type Boundary = (typeof BOUNDARIES)[number];

/** Why a run must restart. A critic gives one of the first four with a HARD_FAIL. */
export const CAUSES = [
  "unclear-intent",
  "flawed-plan",
  "wrong-assumption",
  "blocker",
  "no-progress",
  "failed-verification",
  "misplaced-change",
] as const;
export type RestartCause = (typeof CAUSES)[number];

/** The keys under `flow:` in the config. flow-schema.ts describes each. */
export type FlowSettings = typeof FLOW_DEFAULTS;

export const FLOW_DEFAULTS = {
  enforce: false,
  "quality-gates": [] as string[],
  agents: {} as Partial<Record<"planner" | "implementer" | "critic" | "reporter", string>>,
  /** In milliseconds. */
  timeout: HOUR,
  "max-plan-refinements": 3,
  "max-rounds": 5 as number | "unbounded",
  "max-no-progress": 3,
  "max-restarts": 2,
  order: "sequential" as "sequential" | "dependencies",
  "accept-soft-fail": false,
  "stop-on-hard-fail": true,
  "carry-forward": true,
  "restart-from": null as Boundary | null,
  "restart-on": [] as RestartCause[],
};
