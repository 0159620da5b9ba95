import { DAY, parseDuration, SECOND } from "../../base/duration.ts";
import { Doubt } from "../../base/problem.ts";

export type Env = Record<string, string | undefined>;

export const NO_MODEL = new Doubt(
  "No model is set up.",
  "Set OPENAI_API_KEY or VERIFY_CYCLES_MODEL_COMMAND, or give the cycles Paths: and set model.send: nothing.",
);

// An Action's unset input, or a secret that does not exist, arrives as "".
const setting = (env: Env, name: string) => env[name]?.trim() || undefined;

export const readModel = (env: Env) => ({
  command: setting(env, "VERIFY_CYCLES_MODEL_COMMAND"),
  key: setting(env, "OPENAI_API_KEY"),
  baseUrl: setting(env, "OPENAI_BASE_URL") ?? "https://api.openai.com/v1",
  name: setting(env, "VERIFY_CYCLES_MODEL") ?? "gpt-6-luna",
});

export const hasModel = (env: Env): boolean => Boolean(readModel(env).command ?? readModel(env).key);

/** An address without a key is not tried: in a workflow, that is what a secret which was withheld looks like. */
export function whyNoModel(env: Env): Doubt {
  if (setting(env, "OPENAI_BASE_URL") === undefined) return NO_MODEL;
  return new Doubt(
    "No model was asked: OPENAI_BASE_URL is set, but OPENAI_API_KEY is not.",
    "Set the key or, for a server that needs none, any word.",
  );
}

export const readLimits = (env: Env) => ({
  timeoutMs: readTimeout(setting(env, "VERIFY_CYCLES_MODEL_TIMEOUT") ?? "60"),
  maxRequests: readCount(env, "VERIFY_CYCLES_MODEL_MAX_REQUESTS", { usual: 8, least: 1 }),
  requestChars: readCount(env, "VERIFY_CYCLES_MODEL_REQUEST_CHARS", { usual: 48_000, least: 6000 }),
});

function readTimeout(text: string): number {
  const ms = parseDuration(text) ?? Number(text) * SECOND;
  if (ms > 0) return Math.ceil(Math.min(ms, DAY));
  throw new Doubt("VERIFY_CYCLES_MODEL_TIMEOUT is not a number of seconds.", "Set it to a number such as 60.");
}

function readCount(env: Env, name: string, { usual, least }: { usual: number; least: number }): number {
  const count = Number(setting(env, name) ?? usual);
  if (Number.isInteger(count) && count >= least) return count;
  throw new Doubt(`${name} is not a whole number of at least ${least}.`, `Set it to a number such as ${usual}.`);
}
