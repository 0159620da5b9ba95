import { describeDuration } from "../../base/duration.ts";
import { Doubt } from "../../base/problem.ts";
import { maskSecrets } from "../show/secrets.ts";
import { oneLine } from "./answer.ts";
import { type Env, readModel } from "./settings.ts";

export interface Reply {
  text: string;
  /** 0 when the model does not say. */
  inputTokens: number;
  outputTokens: number;
}

/** Sends one prompt about the cycles with these ids. Throws a Doubt on any failure. */
export type Model = (prompt: string, ids: string[]) => Promise<Reply>;

export const timedOut = (timeoutMs: number): Doubt =>
  new Doubt(
    `The model timed out after ${describeDuration(timeoutMs)}.`,
    "Try again, or raise VERIFY_CYCLES_MODEL_TIMEOUT.",
  );

/** In bytes from a server, and characters from a command. An answer takes a few thousand. */
export const MAX_REPLY = 1_000_000;

export const tooLong = (remedy: string): Doubt =>
  new Doubt("The model's reply was cut off at 1 MB, which is far too much.", remedy);

/** A server's or a command's own words, fit for a public comment. Servers do echo the key that they refuse. */
export function quote(text: string, env: Env): string {
  const { key } = readModel(env);
  let safe = text;
  // A dummy key such as "x" counts only as a whole word, or the message would be unreadable.
  if (key !== undefined && key.length >= 8) safe = safe.replaceAll(key, "[key]");
  else if (key !== undefined) safe = safe.replace(/[\w-]+/g, (word) => (word === key ? "[key]" : word));
  return oneLine(maskSecrets(safe.replace(/[\w-]{1,20}\*{3,}[\w-]*/g, "[key]"))).replace(/\.$/, "");
}
