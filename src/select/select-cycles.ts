import { Doubt } from "../base/problem.ts";
import { changedPaths } from "../change/change.ts";
import { addUp } from "./add-up.ts";
import { hasModel, readLimits, whyNoModel } from "./model/settings.ts";
import type { Selected, SelectionRequest } from "./selection.ts";
import { selectWithoutModel, TOO_MANY_FILES } from "./without-model.ts";

/** Decides every cycle. A failure of the model, or of reading the change for it, selects and never throws. */
export async function selectCycles(request: SelectionRequest): Promise<Selected> {
  const { settled, unasked, kept } = await settleWithoutRequest(request);
  const usage = { requests: 0, inputTokens: 0, outputTokens: 0, ms: 0 };
  const canAsk = unasked.length > 0 && hasModel(request.env);
  const { answers, gaps } = canAsk
    ? await (await import("./ask-model.ts")).askModel(unasked, request, usage)
    : { answers: [whyNoModel(request.env)], gaps: [] };
  const { selections, warnings } = addUp(unasked, answers, changedPaths(request.change.files));
  kept?.add(unasked, selections);

  // What the look-up missed can only matter to a cycle that was skipped.
  if (selections.some(({ selected }) => !selected)) warnings.push(...gaps.map(describeGap));
  if (!request.change.complete && settled.some((selection) => selection?.by === "fallback")) {
    warnings.push(`${TOO_MANY_FILES} No cycle was skipped. Split the change to get a selection.`);
  }
  return { selections: settled.flatMap((selection) => selection ?? selections.shift() ?? []), warnings, usage };
}

const describeGap = (gap: string) =>
  `The model chose without a full look-up. ${gap} If a skipped cycle matters here, ask for it by its id.`;

/** By the rules, and then by the model's kept answers. */
async function settleWithoutRequest(request: SelectionRequest) {
  const { cycles, keepIn, env } = request;
  const ruled = cycles.map((cycle) => selectWithoutModel(cycle, request));
  const useKept = keepIn !== undefined && hasModel(env) && ruled.includes(null);
  const kept = useKept ? (await import("./kept-answers.ts")).openKeptAnswers(keepIn, request) : undefined;
  const settled = cycles.map((cycle, index) => ruled[index] ?? kept?.find(cycle));
  return { settled, unasked: cycles.filter((_, index) => !settled[index]), kept };
}

/** How many requests `selectCycles` would make now. */
export const countRequests = async (request: SelectionRequest): Promise<number> =>
  hasModel(request.env) ? (await showPrompts(request, request.keepIn)).length : 0;

/** What a model would be sent, one text for each request, whether or not one is set up. Only `keepIn` spares any. */
export async function showPrompts(request: SelectionRequest, keepIn?: string): Promise<string[]> {
  const { unasked } = await settleWithoutRequest({ ...request, keepIn });
  if (unasked.length === 0) return [];
  const { writePrompts } = await import("./write-prompts.ts");
  try {
    const { prompts } = await writePrompts(unasked, request, readLimits(request.env));
    return prompts.map(({ text }) => text);
  } catch (error) {
    if (error instanceof Doubt) return [];
    throw error;
  }
}
