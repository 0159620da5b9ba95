// Text in angle brackets is to be replaced. No gate passes while any of it is left.

/** Someone else's text, which must not be read as our headings or fields, nor as our instructions. */
export const quote = (text: string): string =>
  text
    .trim()
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");

export const REVISE = "<Restarted: revise this file in the light of the cause, then delete this line>";

export const taskTemplate = (request: string): string => `# TASK

## Task

${request === "" ? "<What is to be done, in a sentence or two>" : quote(request)}

## Expected Outcome

- <Something that can be observed once the work is done: a command that passes, a file, a behaviour>

## Constraints

- <A non-goal, beginning "Do not">
- <The commands that must still pass>

## Context

<Why this is wanted, and where in the repository it belongs. Mark an unknown as (to be confirmed)>
`;

const PLAN_TEMPLATE = `# PLAN

## Research Evidence

- Investigation scope: <The parts of the repository that you looked into>
- What was inspected: <Files, symbols and logs>
- Key factual observations: <What you found to be true>
- Unknowns / open questions: <What you could not find out, or (none)>
- Constraints discovered: <What limits the work, or (none)>

## Summary

- Objective: <One sentence>
- Non-goals: <What is left alone>
- Assumptions: <What the plan takes for granted, or (none)>
- Risks: <What could go wrong, or (none)>
- Quality Gates: <The commands that must pass>

## Steps

### P01 - A short title

- Implementer: <Who does it>
- Critic: <Who reviews it>
- Depends on: (none)
- Scope:
  - <Each file or folder that the step may change, in backticks>
- DoD:
  - <A command that must pass, or a behaviour to observe>
`;

const SERVICE_TEMPLATE = `# SERVICE_RESULT

## Summary

<What you changed, and why>

## Changes

- Files changed:
  - <Each path, in backticks, or (none)>

## Validation Evidence

- Gates/commands run:
  - <Each command that you ran, in backticks, then an arrow, then PASS or FAIL>

## Open Questions / Risks

- (none)

## Handoff to Critic

- <Where to look hardest>
`;

const CRITIC_TEMPLATE = `# CRITIC_RESULT

## Verdict

<PASS, SOFT_FAIL or HARD_FAIL, alone on this line>

- Cause: (none)

## Change Review Coverage

- <For each changed file: its path in backticks, a dash, APPROVE or ISSUE, a dash, and why>

## Blockers

- <One bullet for each thing that must be fixed, or (none)>

## Non-blocking Suggestions

- (none)
`;

const REPORT_TEMPLATE = `# REPORT

## Summary

- Request: <One sentence>
- Outcome: <What is true now>
- Status: <Done, Partial or Blocked>

## Deliverables

- <Each path, and what it now does>

## Work Completed

- <What each step did>

## Verification

- Command: <The command, in backticks>
- Result: <PASS or FAIL, and any figures>

## Known Issues

- <Limitations and risks, or (none)>

## References

- TASK.md, PLAN.md, STEP.md
`;

/** What each role writes. The planner writes TASK.md first. */
export const TEMPLATES = {
  planner: PLAN_TEMPLATE,
  implementer: SERVICE_TEMPLATE,
  critic: CRITIC_TEMPLATE,
  reporter: REPORT_TEMPLATE,
};

export const bullets = (items: string[]): string =>
  (items.length > 0 ? items : ["(none)"]).map((item) => `  - ${item.replaceAll("\n", " ")}`).join("\n");
