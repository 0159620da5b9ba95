import { describeProblem } from "../../../base/problem.ts";
import { bullets } from "../artifacts/templates.ts";
import type { StepStanding } from "../gates/implementation-gate.ts";

/** The STEP.md that says where a step stands, after that many whole rounds. */
export function stepTracker({ step, failure, verdict, folder }: StepStanding, rounds: number): string {
  const stopped = failure !== null && failure.outcome !== "IN_PROGRESS";
  const status = failure === null ? "DONE" : stopped ? "BLOCKED" : "IN_PROGRESS";
  const notes = stopped ? failure.problems.slice(0, 10).map(describeProblem) : [];
  return `# STEP

- Status: ${status}
- Active Step ID: ${step.id}
- Step Title: ${step.title}
- Microtask: ${step.title}, as PLAN.md describes it
- Implementer: ${step.implementer}
- Critic: ${step.critic}
- Definition of Done:
${bullets(step.done)}
- Cycle Policy:
  - Minimum refinement cycles: 1
  - Cycles completed: ${rounds}
- Latest Verdict: ${verdict ?? "N/A"}
- Execution Artifacts:
  - Rounds: \`${folder}/\`
- Blockers / Notes:
${bullets(notes)}
`;
}
