import { Doubt, messageOf } from "../base/problem.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Answer } from "./add-up.ts";
import { readAnswer } from "./model/answer.ts";
import { checkUncut } from "./model/cut-prompt.ts";
import type { Model } from "./model/model.ts";
import { type Env, readLimits, readModel } from "./model/settings.ts";
import type { SelectionRequest, Usage } from "./selection.ts";
import type { Prompt } from "./show/prompt.ts";
import { writePrompts } from "./write-prompts.ts";

/** `gaps` say what the look-up could not read. */
type Asked = { answers: Answer[]; gaps: string[] };

/** One answer for each request, with what they cost added to `usage`. Any failure is an answer too. */
export async function askModel(cycles: Cycle[], request: SelectionRequest, usage: Usage): Promise<Asked> {
  const asked = cycles.map(({ id }) => id);
  const known = request.cycles.map(({ id }) => id);

  async function ask(model: Model, prompt: Prompt): Promise<Answer> {
    usage.requests++;
    const reply = await model(prompt.text, asked);
    usage.inputTokens += reply.inputTokens;
    usage.outputTokens += reply.outputTokens;
    const answer = readAnswer(reply.text, known);
    checkUncut(prompt, answer.codes, reply.inputTokens);
    return answer.cycles;
  }

  try {
    const limits = readLimits(request.env);
    const { prompts, gaps } = await writePrompts(cycles, request, limits);
    const model = await connect(request.env, limits.timeoutMs);
    const started = Date.now();
    const answers = await Promise.all(prompts.map((prompt) => ask(model, prompt).catch(asDoubt)));
    usage.ms = Date.now() - started;
    return { answers, gaps };
  } catch (error) {
    return { answers: [asDoubt(error)], gaps: [] };
  }
}

async function connect(env: Env, timeoutMs: number): Promise<Model> {
  const { command } = readModel(env);
  if (command !== undefined) return (await import("./model/command.ts")).commandModel(command, env, timeoutMs);
  return (await import("./model/endpoint.ts")).endpointModel(env, timeoutMs);
}

const asDoubt = (error: unknown): Doubt =>
  error instanceof Doubt ? error : new Doubt(`The model could not be asked: ${messageOf(error)}.`, "Try again.");
