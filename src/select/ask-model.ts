import { Doubt, messageOf } from "../base/problem.ts";
import { changedPaths } from "../change/change.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { addUp, fallBack, noUsage } from "./add-up.ts";
import { openKeptAnswers } from "./kept-answers.ts";
import { readAnswer } from "./model/answer.ts";
import { checkUncut } from "./model/cut-prompt.ts";
import { connect } from "./model/model.ts";
import { readLimits } from "./model/settings.ts";
import type { Selected, SelectionRequest } from "./selection.ts";
import { writePrompts } from "./show/prompt.ts";

/** Rules 4 and 5, for the cycles that the other rules left open. The selections are in the order of `open`. */
export async function askModel(open: Cycle[], request: SelectionRequest): Promise<Selected> {
  const kept = openKeptAnswers(request);
  const unasked = open.filter((cycle) => !kept.find(cycle));
  const fresh = await ask(unasked, request).catch((error: unknown) => fallBack(unasked, asDoubt(error)));
  kept.add(unasked, fresh.selections);

  const selections = open.flatMap(
    (cycle) => fresh.selections.find(({ id }) => id === cycle.id) ?? kept.find(cycle) ?? [],
  );
  return { ...fresh, selections };
}

async function ask(cycles: Cycle[], request: SelectionRequest): Promise<Selected> {
  const usage = noUsage();
  if (cycles.length === 0) return { selections: [], warnings: [], usage };
  const limits = readLimits(request.env);
  const prompts = await writePrompts(cycles, request, limits);
  const asked = cycles.map(({ id }) => id);
  const known = request.cycles.map(({ id }) => id);

  const model = await connect(request.env, limits.timeoutMs);
  const started = Date.now();
  const answers = await Promise.all(
    prompts.map(async (prompt) => {
      try {
        usage.requests++;
        const reply = await model(prompt.text, asked);
        usage.inputTokens += reply.inputTokens;
        usage.outputTokens += reply.outputTokens;
        const answer = readAnswer(reply.text, known);
        checkUncut(prompt, answer.codes, reply.inputTokens);
        return answer.cycles;
      } catch (error) {
        return asDoubt(error);
      }
    }),
  );
  usage.ms = Date.now() - started;
  return { ...addUp(cycles, answers, changedPaths(request.change.files)), usage };
}

const asDoubt = (error: unknown): Doubt =>
  error instanceof Doubt ? error : new Doubt(`The model could not be asked: ${messageOf(error)}.`, "Try again.");
