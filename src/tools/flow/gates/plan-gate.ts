import type { Problem } from "../../../base/problem.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { findField, findSection, firstValue, missingSections, placeholders, valuesOf } from "../artifacts/fields.ts";
import { PLAN, REVISE } from "../artifacts/layout.ts";
import { at, type OutlineNode, outline } from "../artifacts/outline.ts";
import { orderSteps, type PlanStep, readSteps } from "../artifacts/plan-steps.ts";
import type { Artifact } from "../artifacts/read-artifacts.ts";
import { isObservable, isOpinion, isStated, isUnknown } from "../artifacts/values.ts";
import { type GateFailure, mustRestart, notWritten, unfinished } from "./outcome.ts";

const MAX_STEPS = 200;

/** Each field by its spellings. These must say something. */
const FINDINGS = [
  ["Investigation scope"],
  ["What was inspected", "Inspected"],
  ["Key factual observations", "Key observations", "Observations"],
];
/** These may be (none) or (missing). */
const OPEN_POINTS = [
  ["Unknowns / open questions", "Unknowns and open questions", "Unknowns", "Open questions"],
  ["Constraints discovered", "Constraints"],
];
/** The gate is about the research and the steps, so leaving one of these out is a warning. */
const SUMMARY = [["Non-goals", "Non-goal"], ["Assumptions"], ["Risks"], ["Quality Gates"]];

function fieldProblems(document: OutlineNode, title: string, fields: string[][], { stated = false } = {}): Problem[] {
  const section = findSection(document, title);
  if (!section?.children.length) return [];
  return fields.flatMap((names) => {
    const field = findField(section, ...names);
    if (!field) return at(section, `${title} has no "${names[0]}". Add "- ${names[0]}: …".`);
    if (valuesOf(field).some(({ text }) => !stated || isStated(text))) return [];
    return at(field, `"${names[0]}" says nothing. Fill it in${stated ? "" : ", or write (none)"}.`);
  });
}

function stepProblems(step: PlanStep): Problem[] {
  const { id, title, implementer, critic, scope, done } = step;
  const rules: [holds: boolean, message: string][] = [
    [title !== "", `has no title. Write "### ${id} - title".`],
    [isStated(implementer), 'has no implementer. Add "- Implementer: NAME".'],
    [isStated(critic), 'has no critic. Add "- Critic: NAME".'],
    [scope.length > 0, 'has no concrete scope. Under "Scope", list the paths that it may change, in backticks.'],
    [
      done.some((text) => isStated(text) && !isOpinion(text)),
      'has no testable definition of done. Under "DoD", name a command that must pass or a behaviour to observe.',
    ],
  ];
  return rules.filter(([holds]) => !holds).map(([, message]) => at(step, `${id} ${message}`));
}

export function planGate(plan: Artifact | undefined, settings: FlowSettings, warnings: Problem[]) {
  const fail = (failure: GateFailure) => ({ steps: [], failure });
  if (!plan) return fail(notWritten(PLAN));
  if (plan.problem) return fail(mustRestart("flawed-plan", [plan.problem]));
  const document = outline(plan);
  // A planner says that it cannot tell what is wanted by marking the objective unknown.
  // A plan that awaits revising still holds the question that caused the restart.
  const objective = findField(findSection(document, "Summary"), "Objective");
  if (objective && isUnknown(firstValue(objective)) && !plan.text.includes(REVISE)) {
    const message = `The objective is ${firstValue(objective)}, so the intent is unclear. Settle it in TASK.md.`;
    return fail(mustRestart("unclear-intent", [at(objective, message)]));
  }
  const unfilled = placeholders(document);
  if (unfilled.length > 0) return fail(unfinished(unfilled));

  const section = findSection(document, "Steps");
  const written = section ? readSteps(document, section) : { steps: [], problems: [] };
  if (written.steps.length > MAX_STEPS) {
    const message = `There are more than ${MAX_STEPS} steps. Split the work into several runs.`;
    return fail(mustRestart("flawed-plan", [at(section ?? document, message)]));
  }
  const ordered = orderSteps(written.steps, settings.order);
  const problems = [
    ...missingSections(document, ["Research Evidence", "Summary"]),
    ...fieldProblems(document, "Research Evidence", FINDINGS, { stated: true }),
    ...fieldProblems(document, "Research Evidence", OPEN_POINTS),
    ...fieldProblems(document, "Summary", [["Objective"]], { stated: true }),
    ...written.problems,
    ...ordered.problems,
    ...written.steps.flatMap(stepProblems),
  ];
  if (written.steps.length + written.problems.length === 0) {
    problems.push(at(section ?? document, 'There are no steps. Under "## Steps", add "### P01 - title".'));
  }
  if (problems.length > 0) return fail(mustRestart("flawed-plan", problems));

  warnings.push(...fieldProblems(document, "Summary", SUMMARY));
  for (const step of written.steps.filter(({ done }) => !done.some(isObservable))) {
    warnings.push(at(step, `The DoD of ${step.id} may not be testable. Name a command or a behaviour.`));
  }
  return { steps: ordered.steps, failure: null };
}
