import type { Problem } from "../../../base/problem.ts";
import { findField, firstValue, joinValues, placeholders, valuesOf } from "./fields.ts";
import { outline } from "./outline.ts";
import { stepIdsIn } from "./plan-steps.ts";
import type { Artifact } from "./read-artifacts.ts";
import { type CriticVerdict, VERDICTS } from "./round.ts";
import { bare, oneOf } from "./values.ts";

const STATUSES = ["NOT_STARTED", "IN_PROGRESS", "DONE", "BLOCKED"] as const;
export type StepStatus = (typeof STATUSES)[number];

/** A STEP.md. */
export interface Tracker {
  file: string;
  /** null for one that is about no step, such as `Active Step ID: REPORT`. */
  id: string | null;
  status: StepStatus | null;
  line: number;
  verdict: CriticVerdict | "N/A" | null;
  verdictLine: number;
  minimum: number;
  completed: number;
  completedLine: number;
  notes: string;
  problems: Problem[];
}

/** A step's id or, once the steps are over, a word such as REPORT or (none). */
const readId = (value: string): string | null =>
  stepIdsIn(value).length > 0 || /^\W*(report|verification|final|all|done|none|n\/a)\b/i.test(value) ? value : null;

export function readTracker({ file, text, problem }: Artifact): Tracker {
  const document = outline(text);
  const problems = placeholders(file, document);
  const lineOf = (name: string) => findField(document, name)?.line ?? 1;

  function field<Parsed>(name: string, parse: (text: string) => Parsed | null, expected: string): Parsed | null {
    const parsed = parse(firstValue(findField(document, name)));
    if (parsed === null && !problems.some(({ line }) => line === lineOf(name) && line > 1)) {
      problems.push({ file, line: lineOf(name), message: `"${name}" is missing or unclear. Write ${expected}.` });
    }
    return parsed;
  }
  const choice = <Choice extends string>(name: string, choices: readonly Choice[]) =>
    field(name, (value) => oneOf(value.replace(/^\((.*)\)$/, "$1"), choices), `one of ${choices.join(", ")}`);
  const count = (name: string) => Number(field(name, (value) => /^\d+/.exec(bare(value))?.[0] ?? null, "a number"));

  const active = field("Active Step ID", readId, "the step's id, such as P01");
  const fields = {
    id: stepIdsIn(active ?? "")[0] ?? null,
    status: choice("Status", STATUSES),
    line: lineOf("Status"),
    verdict: choice("Latest Verdict", [...VERDICTS, "N/A"] as const),
    verdictLine: lineOf("Latest Verdict"),
    minimum: count("Minimum refinement cycles"),
    completed: count("Cycles completed"),
    completedLine: lineOf("Cycles completed"),
    notes: joinValues(valuesOf(findField(document, "Blockers / Notes", "Blockers", "Notes"))),
  };
  return { file, ...fields, problems: problem ? [problem] : problems };
}
