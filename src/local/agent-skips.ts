// With no model set up, the agent that is already running may skip what a model might have skipped.
import { UserError } from "../base/problem.ts";
import { plain } from "../base/text.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { hasModel } from "../select/model/settings.ts";
import type { SelectionRequest } from "../select/selection.ts";
import { selectWithoutModel } from "../select/without-model.ts";

export interface Skip {
  id: string;
  reason: string;
}

const MAX_REASON = 300;

export const maySkip = (cycle: Cycle, request: SelectionRequest): boolean =>
  !hasModel(request.env) && selectWithoutModel(cycle, request) === null;

export function checkedSkip({ id, reason }: Skip): Skip {
  if (/[\p{L}\p{N}]/u.test(reason)) return { id, reason: plain(reason, MAX_REASON) };
  throw new UserError(
    `The skip of "${id}" gives no reason.`,
    "Say why the change cannot affect it. The user reads that.",
  );
}
