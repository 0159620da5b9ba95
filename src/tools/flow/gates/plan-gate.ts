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
  const lacks = [
    step.title === "" && `title. Write "### ${step.id} - title".`,
    !isStated(step.implementer) && 'implementer. Add "- Implementer: NAME".',
    !isStated(step.critic) && 'critic. Add "- Critic: NAME".',
    step.scope.length === 0 && 'concrete scope. Under "Scope", list the paths that it may change, in backticks.',
    !step.done.some((text) => isStated(text) && !isOpinion(text)) &&
      'testable definition of done. Under "DoD", name a command that must pass or a behaviour to observe.',
  ];
  return lacks.filter(Boolean).map((what) => at(step, `${step.id} has no ${what}`));
}

export function planGate(plan: Artifact | undefined, settings: FlowSettings, warnings: Problem[]) {
  const fail = (failure: GateFailure) => ({ steps: [], failure });
  const flawed = (problems: Problem[]) => fail(mustRestart("flawed-plan", problems));
  if (!plan) return fail(notWritten(PLAN));
  if (plan.problem) return flawed([plan.problem]);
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
  const { steps, problems: unnamed } = section ? readSteps(document, section) : { steps: [], problems: [] };
  const say = (message: string) => [at(section ?? document, `There are ${message}`)];
  if (steps.length > MAX_STEPS) return flawed(say(`more than ${MAX_STEPS} steps. Split the work into several runs.`));
  const ordered = orderSteps(steps, settings.order);
  const problems = [
    ...missingSections(document, ["Research Evidence", "Summary"]),
    ...fieldProblems(document, "Research Evidence", FINDINGS, { stated: true }),
    ...fieldProblems(document, "Research Evidence", OPEN_POINTS),
    ...fieldProblems(document, "Summary", [["Objective"]], { stated: true }),
    ...unnamed,
    ...ordered.problems,
    ...steps.flatMap(stepProblems),
    ...(steps.length + unnamed.length === 0 ? say('no steps. Under "## Steps", add "### P01 - title".') : []),
  ];
  if (problems.length > 0) return flawed(problems);

  warnings.push(...fieldProblems(document, "Summary", SUMMARY));
  for (const step of steps.filter(({ done }) => !done.some(isObservable)))
    warnings.push(at(step, `The DoD of ${step.id} may not be testable. Name a command or a behaviour.`));
  return { steps: ordered.steps, failure: null };
}
