import { Doubt } from "../base/problem.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Choice } from "./model/answer.ts";
import type { Selected, Selection, Usage } from "./selection.ts";

export const noUsage = (): Usage => ({ requests: 0, inputTokens: 0, outputTokens: 0, ms: 0 });

export const UNDECIDED_SELECTED = "Every undecided cycle was selected.";

const warningOf = (doubt: Doubt) => `${doubt.message} ${UNDECIDED_SELECTED} ${doubt.remedy}`;

const fallback = (id: string, { message }: Doubt): Selection => ({
  id,
  selected: true,
  by: "fallback",
  reason: message,
  file: "",
});

export function fallBack(cycles: Cycle[], doubt: Doubt): Selected {
  return { selections: cycles.map(({ id }) => fallback(id, doubt)), warnings: [warningOf(doubt)], usage: noUsage() };
}

const LEFT_OUT = new Doubt("The model left a cycle out of its answer.", "If that repeats, use a more capable model.");

/** Selections add up over the requests: one "run" selects, and a skip needs a skip from every request. */
export function addUp(cycles: Cycle[], answers: (Choice[] | Doubt)[], paths: string[]): Omit<Selected, "usage"> {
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
      warnings.add(warningOf(deciding));
      return fallback(id, deciding);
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
