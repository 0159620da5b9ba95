import { Doubt } from "../../base/problem.ts";
import { runCommand } from "../../run/run-command.ts";
import { MAX_REPLY, type Model, quote, timedOut, tooLong } from "./model.ts";
import type { Env } from "./settings.ts";

const REMEDY = "Run VERIFY_CYCLES_MODEL_COMMAND by hand. It must read a prompt from its input and print the answer.";

/** Pipes each prompt to the user's own command, such as `claude -p`. */
export function commandModel(command: string, env: Env, timeoutMs: number): Model {
  // Unlike a cycle's command, this one is the model, and may need the model's settings.
  const settings = Object.entries(env).filter(([name, value]) => value && /^OPENAI_|^VERIFY_CYCLES_MODEL$/.test(name));

  return async (prompt) => {
    const flood = new AbortController();
    let text = "";
    const result = await runCommand(command, {
      cwd: process.cwd(),
      timeoutMs,
      input: prompt,
      // If the command is a coding agent, this tells our own stop hook to let it finish.
      env: { ...Object.fromEntries(settings), VERIFY_CYCLES_SELECTING: "1" },
      signal: flood.signal,
      onOutput(output, stream) {
        if (stream === "stdout" && !flood.signal.aborted) text += output;
        if (text.length > MAX_REPLY) flood.abort();
      },
    });
    if (flood.signal.aborted) throw tooLong(REMEDY);
    if (result.timedOut) throw timedOut(timeoutMs);
    if (result.code !== 0) {
      const how = result.code === null ? "was ended by a signal" : `failed with exit code ${result.code}`;
      const said = quote(result.tail.trim().split("\n").at(-1) ?? "", env);
      throw new Doubt(`The model command ${how}${said && `: ${said}`}.`, REMEDY);
    }
    return { text, inputTokens: 0, outputTokens: 0 };
  };
}
