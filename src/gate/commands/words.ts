import { suggest } from "../../base/suggest.ts";
import { code, plain } from "../../base/text.ts";

/** Takes one id from the start of a command's words. An id may hold spaces, so the known ids guide the split. */
export function takeId(words: string, known: string[]): { id: string; rest: string } | null {
  const text = words.replace(/^[\s,]+/, "");
  const spellings = known
    .flatMap((id) => [id, `"${id}"`, `'${id}'`, code(id), plain(id)].map((spelling) => ({ id, spelling })))
    .filter(({ spelling }) => /^([\s,:]|$)/.test(text.slice(spelling.length)))
    .sort((a, b) => b.spelling.length - a.spelling.length);
  const found =
    spellings.find(({ spelling }) => text.startsWith(spelling)) ??
    spellings.find(({ spelling }) => text.toLowerCase().startsWith(spelling.toLowerCase()));
  return found ? { id: found.id, rest: text.slice(found.spelling.length).replace(/^[\s,:]+/, "") } : null;
}

/** The ids at the start of some words, and what follows them. */
export type Named = { ids: string[]; rest: string };

export function takeIds(words: string, known: string[]): Named {
  const ids: string[] = [];
  let rest = words.trim();
  for (let next = takeId(rest, known); next; next = takeId(rest, known)) {
    ids.push(next.id);
    rest = next.rest;
  }
  return { ids, rest };
}

/**
 * The words of an `/approve`. A commit's SHA is taken from anywhere among them, so that one named late still binds. A
 * number or a word among others is no SHA, unless one of `heads` starts with it.
 */
export function readApproval(words: string, known: string[], heads: string[]): Named & { sha: string | null } {
  const leading = takeIds(words, known);
  const without = (word = "") => takeIds(leading.rest.replace(word, ""), known);
  const candidates = [...leading.rest.matchAll(/(?<![\w/#-])`?([0-9a-f]{7,64})`?(?![\w/-])/gi)].slice(0, 10);
  const match = candidates.find(
    ([word, hex = ""]) =>
      (/\d/.test(hex) && /\D/.test(hex)) ||
      heads.some((head) => head.startsWith(hex.toLowerCase())) ||
      without(word).rest === "",
  );
  const { ids, rest } = without(match?.[0]);
  return { ids: [...leading.ids, ...ids], sha: match?.[1]?.toLowerCase() ?? null, rest };
}

/** For a refusal: words that name nothing, and what they may have meant. */
export const unknownWords = (words: string, known: string[]): { words: string; nearest?: string } => ({
  words: plain(words),
  nearest: suggest(words.split(/[\s,]/)[0] ?? "", known),
});

/** As in `/approve not yet`. */
export const DECLINES = /^(no|not)\b/i;
