import type { Problem } from "../../../base/problem.ts";
import { findField, firstValue, joinValues, valuesOf } from "./fields.ts";
import { blocksIn, type OutlineNode } from "./outline.ts";
import { at, excerpt } from "./problems.ts";
import { bare, codeSpans, isStated, leadingPaths, plainPath } from "./values.ts";

export interface PlanStep {
  /** P and digits, and so safe as a folder's name. */
  id: string;
  title: string;
  file: string;
  line: number;
  implementer: string;
  critic: string;
  models: { implementer: string; critic: string };
  /** Files, folders and globs. */
  scope: string[];
  done: string[];
  dependsOn: string[];
}

const HEADING = /^(?:step\s+)?P(\d{1,4})\b\s*[-\u2010-\u2015−:.]*\s*(.*)$/i;

const idOf = (digits: string): string => `P${String(Number(digits)).padStart(2, "0")}`;

export const stepIdsIn = (text: string): string[] =>
  [...text.matchAll(/\bP(\d{1,4})\b/gi)].map((match) => idOf(match[1] ?? ""));

function scopePaths(text: string): string[] {
  const quoted = codeSpans(text.replace(/::\s*`[^`]*`(,\s*`[^`]*`)*/g, ""));
  if (quoted.length > 0) return quoted.map(plainPath).filter((path) => isStated(path) || /^[.*]+$/.test(path));
  return leadingPaths(text).filter((path) => /\/|\.\w/.test(path) && !/\s/.test(path) && isStated(path));
}

function readStep(block: OutlineNode, digits: string, title: string): PlanStep {
  const field = (...names: string[]) => findField(block, ...names);
  const text = (name: string) => bare(firstValue(field(name)));
  const dependencies = valuesOf(field("Depends on", "Dependencies")).filter((value) => isStated(value.text));
  return {
    id: idOf(digits),
    title,
    file: block.file,
    line: block.line,
    implementer: text("Implementer"),
    critic: text("Critic"),
    models: { implementer: text("Implementer Model"), critic: text("Critic Model") },
    scope: valuesOf(field("Scope")).flatMap((value) => scopePaths(value.text)),
    done: valuesOf(field("DoD", "Definition of Done")).map((value) => value.text),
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
    if (digits !== undefined && (owned || listed.has(block))) {
      steps.push(readStep(block, digits, title));
    } else if (owned) {
      problems.push(at(block, `${excerpt(block.text)} has no step id. Write the heading as "### P01 - title".`));
    }
  }
  return { steps, problems };
}
