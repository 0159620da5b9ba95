import { Doubt } from "../base/problem.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { fallBack, noUsage } from "./add-up.ts";
import { hasModel, readLimits, whyNoModel } from "./model/settings.ts";
import type { Selected, SelectionRequest } from "./selection.ts";
import { selectWithoutModel, TOO_MANY_FILES } from "./without-model.ts";

/** Decides every cycle. A failure of the model, or of reading the change for it, selects and never throws. */
export async function selectCycles(request: SelectionRequest): Promise<Selected> {
  const ruled = request.cycles.map((cycle) => selectWithoutModel(cycle, request));
  const open = request.cycles.filter((_, index) => ruled[index] === null);
  const { selections, warnings, usage } = await decideByModel(open, request);

  if (!request.change.complete && ruled.some((selection) => selection?.by === "fallback")) {
    warnings.push(`${TOO_MANY_FILES} No cycle was skipped. Split the change to get a selection.`);
  }
  const answers = selections.values();
  return { selections: ruled.flatMap((selection) => selection ?? answers.next().value ?? []), warnings, usage };
}

async function decideByModel(open: Cycle[], request: SelectionRequest): Promise<Selected> {
  if (open.length === 0) return { selections: [], warnings: [], usage: noUsage() };
  if (!hasModel(request.env)) return fallBack(open, whyNoModel(request.env));
  const { askModel } = await import("./ask-model.ts");
  return askModel(open, request);
}

const leftToModel = (request: SelectionRequest) =>
  request.cycles.filter((cycle) => !selectWithoutModel(cycle, request));

/** What a model would be sent, one text for each request, whether or not one is set up or its answer is kept. */
export const showPrompts = (request: SelectionRequest): Promise<string[]> => promptsFor(leftToModel(request), request);

/** How many requests `selectCycles` would make now. */
export async function countRequests(request: SelectionRequest): Promise<number> {
  if (!hasModel(request.env)) return 0;
  const kept = (await import("./kept-answers.ts")).openKeptAnswers(request);
  const unasked = leftToModel(request).filter((cycle) => !kept.find(cycle));
  return (await promptsFor(unasked, request)).length;
}

async function promptsFor(cycles: Cycle[], request: SelectionRequest): Promise<string[]> {
  if (cycles.length === 0) return [];
  const { writePrompts } = await import("./show/prompt.ts");
  try {
    return (await writePrompts(cycles, request, readLimits(request.env))).map((prompt) => prompt.text);
  } catch (error) {
    if (error instanceof Doubt) return [];
    throw error;
  }
}
