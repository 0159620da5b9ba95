import type { Problem } from "../../../base/problem.ts";
import { findField, firstValue, joinValues, placeholders, valuesOf } from "./fields.ts";
import { outline } from "./outline.ts";
import { stepIdsIn } from "./plan-steps.ts";
import { type ArtifactPlace, at } from "./problems.ts";
import type { Artifact } from "./read-artifacts.ts";
import { type CriticVerdict, VERDICTS } from "./round.ts";
import { bare, oneOf } from "./values.ts";

const STATUSES = ["NOT_STARTED", "IN_PROGRESS", "DONE", "BLOCKED"] as const;
export type StepStatus = (typeof STATUSES)[number];

/** A STEP.md. */
export interface Tracker {
  /** null for one that is about no step, such as `Active Step ID: REPORT`. */
  id: string | null;
  status: StepStatus | null;
  verdict: CriticVerdict | "N/A" | null;
  minimum: number;
  completed: number;
  notes: string;
  problems: Problem[];
  /** Where the field of that name is, or else the top of the file. */
  placeOf(name: string): ArtifactPlace;
}

/** A step's id or, once the steps are over, a word such as REPORT or (none). */
const readId = (value: string): string | null =>
  stepIdsIn(value).length > 0 || /^\W*(report|verification|final|all|done|none|n\/a)\b/i.test(value) ? value : null;

export function readTracker(artifact: Artifact): Tracker {
  const document = outline(artifact);
  const problems = placeholders(document);
  const placeOf = (name: string) => findField(document, name) ?? document;

  function field<Parsed>(name: string, parse: (text: string) => Parsed | null, expected: string): Parsed | null {
    const parsed = parse(firstValue(findField(document, name)));
    if (parsed === null && !problems.some(({ line }) => line === placeOf(name).line && line > 1)) {
      problems.push(at(placeOf(name), `"${name}" is missing or unclear. Write ${expected}.`));
    }
    return parsed;
  }
  const choice = <Choice extends string>(name: string, choices: readonly Choice[]) =>
    field(name, (value) => oneOf(value.replace(/^\((.*)\)$/, "$1"), choices), `one of ${choices.join(", ")}`);
  const count = (name: string) => Number(field(name, (value) => /^\d+/.exec(bare(value))?.[0] ?? null, "a number"));

  const active = field("Active Step ID", readId, "the step's id, such as P01");
  return {
    id: stepIdsIn(active ?? "")[0] ?? null,
    status: choice("Status", STATUSES),
    verdict: choice("Latest Verdict", [...VERDICTS, "N/A"] as const),
    minimum: count("Minimum refinement cycles"),
    completed: count("Cycles completed"),
    notes: joinValues(valuesOf(findField(document, "Blockers / Notes", "Blockers", "Notes"))),
    problems: artifact.problem ? [artifact.problem] : problems,
    placeOf,
  };
}
