import type { Problem } from "../../../base/problem.ts";
import type { Boundary, FlowSettings, RestartCause } from "../../../rules/config/flow-settings.ts";

export const FLOW_PHASES = ["task", "plan", "implementation", "verification"] as const;
export type FlowPhase = (typeof FLOW_PHASES)[number];

/** What every flow command answers, and what `--json` prints. */
export interface FlowReport {
  outcome: "SUCCESS" | "IN_PROGRESS" | "RESTART_REQUIRED" | "BLOCKED";
  /** The first phase whose gate has not passed, or the last one on success. */
  phase: "preflight" | FlowPhase;
  restartFrom: Boundary | null;
  problems: Problem[];
  warnings: string[];
}

/** Why a gate does not pass. */
export type GateFailure =
  | { outcome: "IN_PROGRESS" | "BLOCKED"; problems: Problem[] }
  | { outcome: "RESTART_REQUIRED"; cause: RestartCause; problems: Problem[]; from?: Boundary };

export const unfinished = (problems: Problem[]): GateFailure => ({ outcome: "IN_PROGRESS", problems });
export const blocked = (problems: Problem[]): GateFailure => ({ outcome: "BLOCKED", problems });
export function mustRestart(cause: RestartCause, problems: Problem[], from?: Boundary): GateFailure {
  return { outcome: "RESTART_REQUIRED", cause, problems, from };
}

export const notWritten = (file: string): GateFailure =>
  unfinished([{ file, line: 1, message: `${file} is missing. Write it; "verify-cycles flow next" shows how.` }]);

/** Any other cause restarts from the implementation. */
const PLAN_CAUSES: RestartCause[] = ["flawed-plan", "wrong-assumption", "no-progress"];
const boundaryOf = (cause: RestartCause): Boundary =>
  cause === "unclear-intent" ? "task" : PLAN_CAUSES.includes(cause) ? "plan" : "implementation";

/** A restart never skips ahead of the phase that failed. */
export const noLaterThan = (boundary: Boundary, phase: FlowPhase): Boundary =>
  phase !== "verification" && FLOW_PHASES.indexOf(phase) < FLOW_PHASES.indexOf(boundary) ? phase : boundary;

/** Where a failure leaves a run. */
export function outcomeOf(phase: FlowPhase, failure: GateFailure | null, settings: FlowSettings) {
  const restart = failure?.outcome === "RESTART_REQUIRED" ? failure : null;
  const from = restart && (restart.from ?? settings["restart-from"] ?? boundaryOf(restart.cause));
  const restartFrom = from && noLaterThan(from, phase);
  return { outcome: failure?.outcome ?? "SUCCESS", phase, restartFrom, problems: failure?.problems ?? [] } as const;
}
