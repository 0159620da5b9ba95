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

export function takeIds(words: string, known: string[]): { ids: string[]; rest: string } {
  const ids: string[] = [];
  let rest = words.trim();
  for (let next = takeId(rest, known); next; next = takeId(rest, known)) {
    ids.push(next.id);
    rest = next.rest;
  }
  return { ids, rest };
}

/** Takes a commit's SHA from anywhere among the words, so that one named late still binds. */
export function takeSha(words: string): { sha: string | null; rest: string } {
  const match = /(?<![\w/-])`?([0-9a-f]{7,64})`?(?![\w/-])/i.exec(words);
  return { sha: match?.[1]?.toLowerCase() ?? null, rest: match ? words.replace(match[0], "").trim() : words };
}

/** " Did you mean `x`?", or nothing. */
export function suggestId(words: string, known: string[]): string {
  const [typed = ""] = words.split(/[\s,]/);
  const nearest = suggest(typed, known);
  return nearest === undefined ? "" : ` Did you mean ${code(nearest)}?`;
}
