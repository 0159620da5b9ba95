import { Doubt } from "../base/problem.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Choice } from "./model/answer.ts";
import type { Selected, Selection } from "./selection.ts";

export const UNDECIDED_SELECTED = "Every undecided cycle was selected.";

const LEFT_OUT = new Doubt("The model left a cycle out of its answer.", "If that repeats, use a more capable model.");

/** What came of one request. */
export type Answer = Choice[] | Doubt;

/** Selections add up over the requests: one "run" selects, and a skip needs a skip from every request. */
export function addUp(cycles: Cycle[], answers: Answer[], paths: string[]): Omit<Selected, "usage"> {
  const warnings = new Set<string>();
  const selections = cycles.map(({ id }): Selection => {
    const said = answers.flatMap((answer): (Choice | Doubt)[] => {
      if (answer instanceof Doubt) return [answer];
      const own = answer.filter((decision) => decision.id === id);
      return own.length > 0 ? own : [LEFT_OUT];
    });
    const saying = (word: Choice["decision"]) =>
      said.find((item): item is Choice => !(item instanceof Doubt) && item.decision === word);
    const doubt = said.find((item) => item instanceof Doubt);
    const deciding = saying("run") ?? saying("unsure") ?? doubt ?? saying("skip") ?? LEFT_OUT;

    if (deciding instanceof Doubt) {
      warnings.add(`${deciding.message} ${UNDECIDED_SELECTED} ${deciding.remedy}`);
      return { id, selected: true, by: "fallback", reason: deciding.message, file: "" };
    }
    const selected = deciding.decision !== "skip";
    const file = selected && paths.includes(deciding.file) ? deciding.file : "";
    return { id, selected, by: "model", reason: describe(deciding, answers.length), file };
  });
  return { selections, warnings: [...warnings] };
}

function describe({ decision, reason }: Choice, requests: number): string {
  const text = reason || "The model gave no reason.";
  if (decision === "unsure") return `Unsure: ${text}`;
  return decision === "skip" && requests > 1 ? `${text} (The whole change was shown, in ${requests} requests.)` : text;
}
