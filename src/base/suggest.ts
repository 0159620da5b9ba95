import { distance } from "fastest-levenshtein";

/** The known word that `word` is probably a slip for. */
export function suggest(word: string, known: string[]): string | undefined {
  const typed = word.toLowerCase();
  const letters = (text: string) => text.split("").sort().join("");
  const gap = (other: string) => {
    const edits = distance(typed, other.toLowerCase());
    // Two letters that changed places are one slip.
    return edits === 2 && letters(typed) === letters(other.toLowerCase()) ? 1 : edits;
  };
  return known.filter((other) => gap(other) <= Math.max(1, other.length / 3)).sort((a, b) => gap(a) - gap(b))[0];
}
