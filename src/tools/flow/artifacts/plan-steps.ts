import type { Problem } from "../../../base/problem.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { findField, firstValue, joinValues, valuesOf } from "./fields.ts";
import { at, blocksIn, excerpt, type OutlineNode } from "./outline.ts";
import { bare, codeSpans, isStated, leadingPaths, plainPath } from "./values.ts";

export type PlanStep = ReturnType<typeof readStep>;

const HEADING = /^(?:step\s+)?P(\d{1,4})\b\s*[-\u2010-\u2015−:.]*\s*(.*)$/i;

const idOf = (digits: string): string => `P${String(Number(digits)).padStart(2, "0")}`;

export const stepIdsIn = (text: string): string[] =>
  [...text.matchAll(/\bP(\d{1,4})\b/gi)].map((match) => idOf(match[1] ?? ""));

/** Files, folders and globs. */
function scopePaths(text: string): string[] {
  const quoted = codeSpans(text.replace(/::\s*`[^`]*`(,\s*`[^`]*`)*/g, ""));
  if (quoted.length > 0) return quoted.map(plainPath).filter((path) => isStated(path) || /^[.*]+$/.test(path));
  return leadingPaths(text).filter((path) => /\/|\.\w/.test(path) && !/\s/.test(path) && isStated(path));
}

const COMMAND = /^(\w+=\S* |! |\()*([\w./-]+ (?!=)|\.\/|[a-z]+$|[\w./-]+\.sh$)/;
const MUST_PASS =
  /^((,|,? and) `[^`]+`)*\W*((?!not|no |never|fail)\w+ ){0,3}(pass(es|ing)?\b(?! (the|an?|its) )|succe|green|clean|(exits?|code|status)( with)?:? `?(0|zero)\b)/i;
const ONLY_NAMED = /^(\W*|\[.\] |.*\b(pass|passes|succeeds?):\W*|\W*run\W+)`[^`]+`\.?$/i;

/** The commands that a line of a definition of done says must pass. Other code is a name, a path or an example. */
function commandsIn(text: string): string[] {
  return [...text.matchAll(/(`{1,9})(.+?)\1/g)].flatMap(({ 0: span, 2: code = "", index }) => {
    const mustPass = MUST_PASS.test(text.slice(index + span.length, index + span.length + 500));
    const isAll = index + span.length >= text.length - 1 && ONLY_NAMED.test(text.slice(Math.max(0, index - 100)));
    const command = code.trim().replace(/^\$ /, "");
    return (mustPass || isAll) && COMMAND.test(command) ? command : [];
  });
}

function readStep(block: OutlineNode, digits: string, title: string) {
  const field = (...names: string[]) => findField(block, ...names);
  const text = (name: string) => bare(firstValue(field(name)));
  const dependencies = valuesOf(field("Depends on", "Dependencies")).filter((value) => isStated(value.text));
  const done = valuesOf(field("DoD", "Definition of Done")).map((value) => value.text);
  return {
    /** P and digits, and so safe as a folder's name. */
    id: idOf(digits),
    title,
    file: block.file,
    line: block.line,
    implementer: text("Implementer"),
    critic: text("Critic"),
    models: { implementer: text("Implementer Model"), critic: text("Critic Model") },
    scope: valuesOf(field("Scope")).flatMap((value) => scopePaths(value.text)),
    done,
    commands: done.flatMap(commandsIn),
    dependsOn: stepIdsIn(joinValues(dependencies)),
  };
}

/** The steps as written. A heading that looks like a step but has no id is a problem, so that no work goes unjudged. */
export function readSteps(document: OutlineNode, section: OutlineNode): { steps: PlanStep[]; problems: Problem[] } {
  const steps: PlanStep[] = [];
  const problems: Problem[] = [];
  const listed = new Set(blocksIn(section));
  for (const block of blocksIn(document).filter(({ depth, line }) => depth > 0 && line > section.line)) {
    const [, digits, title = ""] = HEADING.exec(block.text.replace(/\*\*/g, "").replace(/^\W+/, "")) ?? [];
    const fields = { ...block, children: block.children.filter(({ depth }) => depth === 0) };
    const owned = findField(fields, "Implementer", "DoD") !== undefined;
    const remedy = 'Write the heading as "### P01 - title".';
    if (digits !== undefined && (owned || listed.has(block))) steps.push(readStep(block, digits, title));
    else if (owned) problems.push(at(block, `${excerpt(block.text)} has no step id. ${remedy}`));
  }
  return { steps, problems };
}

function idProblem(step: PlanStep, index: number, steps: PlanStep[]): string | false {
  const [{ id }, before] = [step, steps[index - 1]?.id];
  if (!before) return id !== "P01" && `The first step is ${id}. Number the steps from P01.`;
  if (steps.find((other) => other.id === id) !== step) return `${id} is used twice. Give each step an id of its own.`;
  return Number(id.slice(1)) < Number(before.slice(1)) && `${id} comes after ${before}. Let the ids rise.`;
}

/** The steps in the order in which they are taken: always the first one whose dependencies are done. */
export function orderSteps(steps: PlanStep[], order: FlowSettings["order"]) {
  const ids = steps.map(({ id }) => id);
  const problems: Problem[] = [];
  for (const [index, step] of steps.entries()) {
    const fault = (message: string | false) => message && problems.push(at(step, message));
    fault(idProblem(step, index, steps));
    for (const id of step.dependsOn) {
      const remedy = 'Reorder the steps, or set "order: dependencies" under flow in the config.';
      if (!ids.includes(id)) fault(`${step.id} depends on ${id}, which is not a step. Correct the id.`);
      else if (order === "sequential" && ids.indexOf(id) >= index)
        fault(`${step.id} depends on ${id}, which does not come before it. ${remedy}`);
    }
  }
  const taken = new Map<string, PlanStep>();
  const isReady = ({ id, dependsOn }: PlanStep) => !taken.has(id) && dependsOn.every((other) => taken.has(other));
  for (let ready = steps.find(isReady); ready; ready = steps.find(isReady)) taken.set(ready.id, ready);
  const circle = 'waits on a circle of dependencies. Remove a "Depends on" from the circle.';
  const waiting = steps.filter(({ id }) => !taken.has(id)).map((step) => at(step, `${step.id} ${circle}`));
  return { steps: [...taken.values()], problems: problems.length > 0 ? problems : waiting };
}
