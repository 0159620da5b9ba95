import type { Problem } from "../../../base/problem.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import type { PlanStep } from "../artifacts/plan-steps.ts";
import { at } from "../artifacts/problems.ts";

function idProblems(steps: PlanStep[]): Problem[] {
  const number = ({ id }: PlanStep) => Number(id.slice(1));
  return steps.flatMap((step, index) => {
    const before = steps[index - 1];
    if (!before) return step.id === "P01" ? [] : at(step, `The first step is ${step.id}. Number the steps from P01.`);
    if (steps.slice(0, index).some(({ id }) => id === step.id)) {
      return at(step, `${step.id} is used twice. Give each step an id of its own.`);
    }
    return number(step) > number(before) ? [] : at(step, `${step.id} comes after ${before.id}. Let the ids rise.`);
  });
}

function dependencyProblems(steps: PlanStep[], order: FlowSettings["order"]): Problem[] {
  const ids = steps.map(({ id }) => id);
  return steps.flatMap((step, index) =>
    step.dependsOn.flatMap((id) => {
      if (!ids.includes(id)) return at(step, `${step.id} depends on ${id}, which is not a step. Correct the id.`);
      if (order === "dependencies" || ids.indexOf(id) < index) return [];
      const remedy = 'Reorder the steps, or set "order: dependencies" under flow in the config.';
      return at(step, `${step.id} depends on ${id}, which does not come before it. ${remedy}`);
    }),
  );
}

/** The steps in the order in which they are taken: always the first one whose dependencies are done. */
export function orderSteps(
  steps: PlanStep[],
  order: FlowSettings["order"],
): { steps: PlanStep[]; problems: Problem[] } {
  const problems = [...idProblems(steps), ...dependencyProblems(steps, order)];
  if (problems.length > 0) return { steps, problems };
  const taken = new Map<string, PlanStep>();
  while (taken.size < steps.length) {
    const waiting = steps.filter(({ id }) => !taken.has(id));
    const ready = waiting.find(({ dependsOn }) => dependsOn.every((id) => taken.has(id)));
    if (!ready) {
      const message = (id: string) => `${id} waits on a circle of dependencies. Remove a "Depends on" from the circle.`;
      return { steps, problems: waiting.map((step) => at(step, message(step.id))) };
    }
    taken.set(ready.id, ready);
  }
  return { steps: [...taken.values()], problems };
}
