import { posix } from "node:path";
import { parse } from "shell-quote";

/** One program that a command line starts, with wrappers such as `env` and `npx` taken off. */
export interface Call {
  words: string[];
  /** From the repository's root; null if only running it would tell. */
  folder: string | null;
}

const ROOT = "\0root";
const ROOT_NAMES = /\$\(git rev-parse --show-toplevel\)|\$\{?GITHUB_WORKSPACE\b\}?/g;
const HEREDOC = /<<-?\s*(["']?)(\w+)\1(.*\n)(?:.*\n)*?\s*\2$/gm;
const QUOTED_OR_BREAK = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<=^|\s)#[^\n]*|\n/gs;

const KEYWORDS = /^(?:[!{}]|if|then|elif|else|do|while|until|\w+=.*)$/s;
const WRAPPERS = /^(?:env|exec|time|nice|nohup|sudo|timeout|cross-env|dotenv|xvfb-run|npx|pnpx|bunx|c8|nyc|corepack)$/;
const RUNNERS =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|coverage) run|(?:bundle|npm|pnpm|yarn|mise) exec|(?:pnpm|yarn) dlx)$/;
const WRAPPER_VALUES = /^(?:-[uepsk]|--(?:package|with|group|extra|python|env-file|signal))$/;

/** A path from the repository's root, or null if it is outside or depends on a variable. */
export function resolvePath(folder: string | null, word: string): string | null {
  const fromRoot = word.startsWith(ROOT);
  const path = fromRoot ? `.${word.slice(ROOT.length)}` : word.replace(/^\$PWD\//, "./");
  if ((folder === null && !fromRoot) || /^[/~]|[$`*?]/.test(path)) return null;
  const joined = posix.join(fromRoot ? "" : (folder ?? ""), path).replace(/^\.(?:\/|$)|\/$/, "");
  return /^\.\.(?:\/|$)/.test(joined) ? null : joined;
}

/** Spells a path so that `resolvePath` finds it from any folder. */
export const fromRoot = (path: string): string => `${ROOT}/${path}`;

export function callsOf(command: string, start: string | null = ""): Call[] {
  const calls: Call[] = [];
  const outer: (string | null)[] = [];
  let folder = start;
  let words: string[] = [];
  let redirected = false;

  const finish = () => {
    const call = unwrap(words);
    const [program = "", ...rest] = call;
    const inline = /^(?:ba|z|da)?sh$/.test(program) ? rest.findIndex((word) => /^-\w*c$/.test(word)) : -1;
    if (program === "pushd") outer.push(folder);
    if (program === "cd" || program === "pushd")
      folder = rest[0] && rest[0] !== "-" ? resolvePath(folder, rest[0]) : null;
    else if (program === "popd") folder = outer.pop() ?? null;
    else if (inline !== -1) calls.push(...callsOf(rest[inline + 1] ?? "", folder));
    else if (program) calls.push({ words: call, folder });
    words = [];
  };

  for (const token of tokensOf(command)) {
    if (typeof token === "string" || "pattern" in token) {
      if (!redirected) words.push(typeof token === "string" ? token : token.pattern);
      redirected = false;
    } else if ("op" in token && /^[<>][^(]*$/.test(token.op)) {
      redirected = true;
    } else if ("op" in token) {
      finish();
      if (token.op.endsWith("(")) outer.push(folder);
      if (token.op === ")" && outer.length > 0) folder = outer.pop() ?? null;
    }
  }
  finish();
  return calls;
}

function tokensOf(command: string): ReturnType<typeof parse> {
  const oneLine = command
    .replace(HEREDOC, "$3")
    .replace(ROOT_NAMES, ROOT)
    .replace(QUOTED_OR_BREAK, (text) => {
      if (text === "\\\n" || text.startsWith("#")) return "";
      return text === "\n" ? " ; " : text;
    });
  try {
    return parse(oneLine, (name) => `$${name}`);
  } catch {
    // The shell will report the same fault when it runs the command.
    return [];
  }
}

function unwrap(words: string[]): string[] {
  let at = 0;
  for (;;) {
    const word = words[at] ?? "";
    const runner = RUNNERS.test(`${word} ${words[at + 1]}`);
    if (KEYWORDS.test(word)) {
      at++;
      continue;
    }
    if (!runner && !WRAPPERS.test(word.replace(/^\/usr\/bin\//, ""))) return words.slice(at);
    at += runner ? 2 : 1;
    while (/^-|^[\d.]+[smh]?$/.test(words[at] ?? "")) at += WRAPPER_VALUES.test(words[at] ?? "") ? 2 : 1;
    // `uv run check.py` needs no ./ before the file.
    if (runner && words[at]?.endsWith(".py")) return ["python", ...words.slice(at)];
  }
}

/** Splits a call's arguments into its options and the rest. `valued` matches the options that take a value. */
export function readArguments(words: string[], valued: RegExp): { options: [string, string][]; operands: string[] } {
  const options: [string, string][] = [];
  const operands: string[] = [];
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const word = words[at] ?? "";
    const [, name = word, value] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? /^(-[Cf])=?(.+)$/s.exec(word) ?? [];
    if (!word.startsWith("-")) operands.push(word);
    else options.push([name, value ?? (valued.test(name) ? (words[++at] ?? "") : "")]);
  }
  return { options, operands };
}
