import { HOUR } from "../../base/duration.ts";

type Role = "planner" | "implementer" | "critic" | "reporter";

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

/** The keys under `flow:` in the config. settings-schema.ts describes each. */
export interface FlowSettings {
  enforce: boolean;
  "quality-gates": string[];
  agents: Partial<Record<Role, string>>;
  /** In milliseconds. */
  timeout: number;
  "max-plan-refinements": number;
  "max-rounds": number | "unbounded";
  "max-no-progress": number;
  "max-restarts": number;
  order: "sequential" | "dependencies";
  "accept-soft-fail": boolean;
  "stop-on-hard-fail": boolean;
  "carry-forward": boolean;
  "restart-from": Boundary | null;
  "restart-on": RestartCause[];
}

export const FLOW_DEFAULTS: FlowSettings = {
  enforce: false,
  "quality-gates": [],
  agents: {},
  timeout: HOUR,
  "max-plan-refinements": 3,
  "max-rounds": 5,
  "max-no-progress": 3,
  "max-restarts": 2,
  order: "sequential",
  "accept-soft-fail": false,
  "stop-on-hard-fail": true,
  "carry-forward": true,
  "restart-from": null,
  "restart-on": [],
};
