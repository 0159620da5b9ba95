import { definitionAt, isPlainWord } from "../show/definitions.ts";

/** A name is looked for in the languages that can share code with the file which defines it. */
const LANGUAGES = [
  /\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|mm?|inl|inc|def|cu)$/,
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|html)$/,
  /\.(?:java|kts?|scala|groovy|gradle)$/,
  /\.(?:pyi?|pyx|jinja2?|html)$/,
  /\.(?:rb|rake|erb)$/,
  /\.(?:p[lm]|t)$/,
  /\.exs?$/,
  /\.cmake(?:\.in)?$|(?:^|\/)CMakeLists\.txt$/,
  /\.(?:m4|ac)$/,
  /\.(?:mk|am)$|(?:^|\/)(?:GNUm|[Mm])akefile[^/]*$/,
  /\.(?:ba|z)?sh$/,
  /\.(?:tf|tftpl|tpl)$/,
  ...["go", "rs", "cs", "swift", "php", "dart", "lua", "tcl", "zig", "ps1", "proto"].map((end) => RegExp(`\\.${end}$`)),
];

/** One bit for each language that a file may be written in. None if it is not code. */
export const languagesOf = (path: string): number =>
  LANGUAGES.reduce((bits, pattern, index) => (pattern.test(path) ? bits | (1 << index) : bits), 0);

const IN_COMMENT = /^\s*(?:\* |# (?!\s*(?:if|elif|define)))|(?:^|\s)(?:\/\/|\/\*(?!.*\*\/))/;
const REACH = 200;

/** Finds which of some names a text uses. A comment is no use, and nor is a plain word that the text defines for itself. */
export function findUses(names: string[]): (text: string) => Set<string> {
  const pattern = new RegExp(String.raw`\b(?:${names.join("|")})\b`, "g");
  return (text) => {
    const [seen, used] = [new Set<string>(), new Set<string>()];
    for (const { 0: name, index } of text.matchAll(pattern)) {
      if (seen.has(name)) continue;
      const before = text.slice(Math.max(0, index - REACH), index);
      const start = before.slice(before.lastIndexOf("\n") + 1);
      if (IN_COMMENT.test(start)) continue;
      seen.add(name);
      const line = (start + text.slice(index, index + REACH)).split("\n", 1);
      if (!isPlainWord(name) || definitionAt(line, 0)?.name !== name) used.add(name);
    }
    return used;
  };
}
