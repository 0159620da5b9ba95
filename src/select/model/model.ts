import { type Env, readModel } from "./settings.ts";

export interface Reply {
  text: string;
  /** 0 when the model does not say. */
  inputTokens: number;
  outputTokens: number;
}

/** Sends one prompt about the cycles with these ids. Throws a Doubt on any failure. */
export type Model = (prompt: string, ids: string[]) => Promise<Reply>;

export async function connect(env: Env, timeoutMs: number): Promise<Model> {
  const { command } = readModel(env);
  if (command !== undefined) return (await import("./command.ts")).commandModel(command, env, timeoutMs);
  return (await import("./endpoint.ts")).endpointModel(env, timeoutMs);
}
