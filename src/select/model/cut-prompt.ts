import { Doubt } from "../doubt.ts";
import type { Prompt } from "../show/prompt.ts";

/** No server has a smaller context. A lower count is a placeholder, or leaves out what the server had cached. */
const SMALLEST_CONTEXT = 512;
/** Any usual context holds a prompt of this many tokens. */
const ALWAYS_FITS = 1500;

/**
 * Some servers drop what does not fit their context, and answer anyway. Either of two signs gives that away. Neither
 * is required of a reply, since a plain `{"cycles":[…]}` is a valid answer.
 */
export function checkUncut(prompt: Prompt, codes: string, inputTokens: number): void {
  const missedACode = /\d{4}/.test(codes) && prompt.codes.some((code) => !codes.includes(code));
  if (missedACode || countsTooFew(prompt.text, inputTokens)) {
    throw new Doubt(
      "The model did not see the whole prompt: its server seems to have cut it.",
      "Raise the server's context size, or lower VERIFY_CYCLES_MODEL_REQUEST_CHARS.",
    );
  }
}

function countsTooFew(text: string, inputTokens: number): boolean {
  if (inputTokens < SMALLEST_CONTEXT) return false;
  // Tokenizers split between words before they merge letters, so hardly any token holds two words.
  const fewest = 0.9 * (text.match(/[a-z]+|\d+/gi)?.length ?? 0);
  if (fewest > ALWAYS_FITS && inputTokens < fewest) return true;
  // A prompt that lost only a little shows in a count that stops right at a context size.
  const context = 2 ** Math.round(Math.log2(inputTokens));
  return context > ALWAYS_FITS && Math.abs(inputTokens - context) <= 4 && text.length > 3 * inputTokens;
}
