import { digest } from "../../base/digest.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import { hasModel } from "../../select/model/settings.ts";
import { countRequests, selectCycles } from "../../select/select-cycles.ts";
import type { Selection, SelectionRequest } from "../../select/selection.ts";
import { selectWithoutModel } from "../../select/without-model.ts";

interface Replayed extends Selection {
  /** What the model said, where it and the cycle's `Paths:` differ. */
  disagreement?: { paths: "run" | "skip"; model: "run" | "skip"; reason: string };
}

const PATHS_LINE = /^\W*paths\W*:.*$/gim;

/**
 * Real selection never asks about a cycle whose `Paths:` match. Here the model is asked too, in the same request and
 * without the globs, to find those that match more than they need to. Its opinion changes no selection.
 */
function withSecondOpinions(request: SelectionRequest): SelectionRequest {
  if (!hasModel(request.env) || request.send === "nothing") return request;
  const cycles = request.cycles.map((cycle): Cycle => {
    if (cycle.when === null || selectWithoutModel(cycle, request)?.by !== "paths") return cycle;
    return { ...cycle, paths: [], text: cycle.text.replace(PATHS_LINE, ""), hash: digest(cycle.hash, "without paths") };
  });
  return { ...request, cycles };
}

export const requestsToReplay = (request: SelectionRequest): Promise<number> =>
  countRequests(withSecondOpinions(request));

export async function replayCommit(request: SelectionRequest) {
  const { selections: asked, warnings, usage } = await selectCycles(withSecondOpinions(request));
  const selections = request.cycles.flatMap((cycle, index): Replayed[] => {
    const opinion = asked[index];
    if (!opinion) return [];
    const selection = selectWithoutModel(cycle, request) ?? opinion;
    const matched = selection.by === "paths";
    if (cycle.paths.length === 0 || opinion.by !== "model" || opinion.selected === matched) return [selection];
    const word = (selected: boolean) => (selected ? "run" : "skip");
    return [{ ...selection, disagreement: { paths: word(matched), model: word(!matched), reason: opinion.reason } }];
  });
  return { selections, warnings, usage };
}
