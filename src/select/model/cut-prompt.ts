import { Doubt } from "../../base/problem.ts";
import type { Prompt } from "../show/prompt.ts";

/** No server has a smaller context. A lower count is a placeholder, or leaves out what the server had cached. */
const SMALLEST_CONTEXT = 512;
/** Any usual context holds a prompt of this many tokens. */
const ALWAYS_FITS = 1500;

/**
 * Some servers drop what does not fit their context, and answer anyway. Either of two signs gives that away. Neither
 * is required of a reply, since a plain `{"cycles":[…]}` is a valid answer.
 */
export function checkUncut({ text, codes }: Prompt, repeated: string, inputTokens: number): void {
  const hasAllCodes = codes.every((code) => repeated.includes(code));
  // A count can land on a context size by chance, so that is a sign only where the codes do not speak against it.
  const suspect = /\d{4}/.test(repeated) || stopsAtContextSize(text, inputTokens);
  if ((suspect && !hasAllCodes) || countsTooFew(text, inputTokens)) {
    throw new Doubt(
      "The model did not see the whole prompt: its server seems to have cut it.",
      "Raise the server's context size, or lower VERIFY_CYCLES_MODEL_REQUEST_CHARS.",
    );
  }
}

/** Hardly any token holds two words. Some gateways only estimate, at four characters a token, which must pass too. */
function countsTooFew(text: string, inputTokens: number): boolean {
  const words = text.match(/[\p{L}\p{M}]+|\d+/gu)?.length ?? 0;
  const fewest = Math.min(0.9 * words, text.length / 5);
  return fewest > ALWAYS_FITS && inputTokens >= SMALLEST_CONTEXT && inputTokens < fewest;
}

function stopsAtContextSize(text: string, inputTokens: number): boolean {
  const context = 2 ** Math.round(Math.log2(inputTokens));
  return context > ALWAYS_FITS && Math.abs(inputTokens - context) <= 4 && text.length > 4 * inputTokens;
}
