import { PLAN, REPORT, roundFile, TASK } from "../artifacts/layout.ts";
import type { Judgement } from "../gates/check-flow.ts";
import type { StepStanding } from "../gates/implementation-gate.ts";
import type { FlowPhase } from "../gates/outcome.ts";

/** One artifact for one agent to write. */
export type Assignment = { phase: FlowPhase; output: string } & (
  | { role: "planner" | "reporter" }
  | { role: "implementer" | "critic"; standing: StepStanding; round: number }
);

/** What is to be written next, or null when writing more would not help. */
export function nextAssignment({ phase, failure, steps, verification }: Judgement): Assignment | null {
  if (!failure) return null;
  // A gate that fails on how its artifact is written can be put right within its own phase.
  if (failure.outcome === "RESTART_REQUIRED" && !["flawed-plan", "failed-verification"].includes(failure.cause))
    return null;
  if (phase === "task") return failure.problems[0]?.file === TASK ? { phase, role: "planner", output: TASK } : null;
  if (phase === "plan") return { phase, role: "planner", output: PLAN };
  if (phase === "verification") return verification?.repairable ? { phase, role: "reporter", output: REPORT } : null;

  const standing = steps.at(-1);
  if (!standing?.turn || failure.outcome !== "IN_PROGRESS") return null;
  const { role, round } = standing.turn;
  const output = roundFile(standing.folder, round, role === "critic" ? "critic" : "service");
  return { phase, role, standing, round, output };
}
