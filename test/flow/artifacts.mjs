// The artifacts of a run that passes every gate. Step P01 adds src/p01.js, and so on.

export const stepId = (number) => `P${String(number).padStart(2, "0")}`;
export const fileOf = (id) => `src/${id.toLowerCase()}.js`;
const bullets = (items, indent = "") =>
  (items.length ? items : ["(none)"]).map((item) => `${indent}- ${item}`).join("\n");

export const TASK = `# TASK

## Task
Add a module for each part of the greeting.

## Expected Outcome
- \`node src/p01.js\` exits 0.

## Constraints
- Do not add a dependency.

## Context
The greeting is printed by hand today.
`;

export const planStep = (id, dependsOn = "(none)") => `### ${id} - Add ${fileOf(id)}
- **Implementer**: builder
- **Implementer Model**: small-model
- **Critic**: checker
- **Depends on**: ${dependsOn}
- **Scope**:
  - \`${fileOf(id)}\`
- **DoD**:
  - \`node ${fileOf(id)}\` exits 0
`;

export const plan = (steps = [planStep("P01")]) => `# PLAN

## Research Evidence
- **Investigation scope**: the source folder
- **What was inspected**:
  - \`src/\`
- **Key factual observations**:
  - It has no greeting module
- **Unknowns / open questions**: (none)
- **Constraints discovered**: (none identified)

## Summary
- **Objective**: Add the greeting modules
- **Non-goals**: Translation
- **Assumptions**: (none)
- **Risks**: (none)
- **Quality Gates**: the modules load

## Steps

${steps.join("\n")}`;

export const tracker = (id) => `# STEP

- Status: DONE
- Active Step ID: ${id}
- Step Title: Add ${fileOf(id)}
- Microtask: Write the module.
- Implementer: builder
- Critic: checker
- Definition of Done:
  - \`node ${fileOf(id)}\` exits 0
- Cycle Policy:
  - Minimum refinement cycles: 1
  - Cycles completed: 1
- Latest Verdict: PASS
- Execution Artifacts:
  - Patch file: (none)
- Blockers / Notes:
  - (none)
`;

export const service = (id) => `# SERVICE_RESULT

## Summary
- Wrote the module.

## Changes
- Files changed:
  - \`${fileOf(id)}\`

## Validation Evidence
- Gates/commands run:
  - \`node ${fileOf(id)}\` -> PASS

## Open Questions / Risks
- (none)

## Handoff to Critic
- Look at the export.
`;

export const critic = (files, { verdict = "PASS", blockers = [], cause = "(none)" } = {}) => `# CRITIC_RESULT

## Verdict

${verdict}

- Cause: ${cause}

## Change Review Coverage (mandatory)
${bullets(files.map((file) => `\`${file}\` - APPROVE - does what the step asks`))}

## Blockers
${bullets(blockers)}

## Non-blocking Suggestions
- (none)
`;

export const report = (commands = ["node src/p01.js"]) => `# Report

## Summary
- **Request / goal:** Add the greeting modules
- **Status:** ✅ Done

## Deliverables
- \`src/p01.js\`

## Work Completed
- Every step of PLAN.md, for TASK.md; see STEP.md.

## Verification
- **Automated checks:**
${commands.map((command) => `  - Command: \`${command}\`\n  - Result: ✅ passed`).join("\n")}

## Known Issues
- (none)
`;

export const STEPS = ".github/agent-state/runs/first/steps";

/** Every file of a finished run, the work included. */
export function completeRun(count = 1) {
  const ids = Array.from({ length: count }, (_, index) => stepId(index + 1));
  const steps = ids.flatMap((id) => [
    [fileOf(id), "export {};\n"],
    [`${STEPS}/${id}/cycle-01-service.md`, service(id)],
    [`${STEPS}/${id}/cycle-01-critic.md`, critic([fileOf(id)])],
    [id === ids.at(-1) ? "STEP.md" : `${STEPS}/${id}/STEP.md`, tracker(id)],
  ]);
  const planned = plan(ids.map((id) => planStep(id)));
  return { "TASK.md": TASK, "PLAN.md": planned, "REPORT.md": report(), ...Object.fromEntries(steps) };
}
