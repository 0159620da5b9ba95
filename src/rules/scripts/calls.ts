import { posix } from "node:path";
import { findInvocations } from "../../base/shell/find-invocations.ts";
import { type Invocation, type Machine, TooIntricate, UNKNOWN } from "../../base/shell/invocation.ts";

/** One program that a cycle's command starts. */
export interface Call extends Pick<Invocation, "words" | "input" | "guessed"> {
  /** As `resolvePath` gives it. */
  folder: string | null;
}

/** The commands are read as if the repository were checked out here. */
const ROOT = "/\uFFFDrepository";

function resolve(cwd: string, path: string): string {
  const full = /^[/~]/.test(path) ? `/${path}` : `${path.startsWith(UNKNOWN) ? ROOT : cwd}/${path}`;
  // What is above an unknown folder is unknown too.
  const up = full.includes(UNKNOWN) ? `${full}/`.lastIndexOf("/../") : -1;
  return posix.resolve(up > full.indexOf(UNKNOWN) ? `${ROOT}/${UNKNOWN}${full.slice(up + 3)}` : full);
}

/** Any folder may exist, but for one so deep that only a script which starts itself leads there. */
const exists = (path: string) => path.length < 500;

const absolute = (folder: string | null) => (folder === null ? "/" : `${ROOT}/${folder.replaceAll("**", UNKNOWN)}`);

/** A path from the repository's root, with `**` for what only running would tell, or null if it is outside. */
export function resolvePath(folder: string | null, word: string): string | null {
  const path = resolve(absolute(folder), word);
  return `${path}/`.startsWith(`${ROOT}/`) ? path.slice(ROOT.length + 1).replaceAll(UNKNOWN, "**") : null;
}

/** A program that lists files prints a pattern for them. Any other is taken to pass its input on, as a filter does. */
function outputOf({ words, input }: Invocation): string {
  const line = words.join(" ");
  if (/^git .*--show-toplevel/.test(line)) return ROOT;
  if (!/^(?:find|ls|git ls-files)(?: |$)/.test(line)) return input || UNKNOWN;
  const [first = "."] = words
    .slice(words[0] === "git" ? 2 : 1)
    .filter((word) => /^(?:[^-]|-i?name$|-type$)/.test(word));
  const place = first.startsWith("-") ? "." : first;
  const name = /\s-i?name (\S+)/.exec(line)?.[1] ?? "*";
  return /\*|\.\w+$/.test(place) ? place.replace(/^\*/, `${UNKNOWN}/*`) : `${place}/${UNKNOWN}/${name}`;
}

/** `script` is the file that the text comes from. */
export function callsOf(text: string, folder: string | null = "", script?: string): Call[] {
  const own = script && absolute(script);
  const env = { GITHUB_WORKSPACE: ROOT, HOME: "/home", 0: own, BASH_SOURCE: own };
  // A file reads as its own path, so that to run its text, as `sh < a.sh` does, is to start the file.
  const machine: Machine = { env, resolve, exists, readFile: (path) => `${path}\n`, outputOf };
  try {
    const found = findInvocations(text, resolve("/", absolute(folder)), machine);
    return found.map(({ words, input, guessed, cwd }) => ({ words, input, guessed, folder: resolvePath("", cwd) }));
  } catch (error) {
    if (!(error instanceof TooIntricate)) throw error;
    // It could start any script, and whatever its bare words name.
    const parts = [...new Set(text.replace(/["']/g, "").split(/[\n;&|()`]/))];
    const guesses = parts.map((part) => ({ words: part.trim().split(/\s+/), input: "", folder, guessed: true }));
    return [{ words: [`./${UNKNOWN}`], input: "", folder: "" }, ...guesses];
  }
}

/** Splits a call's arguments into its options and the rest. `valued` match the options that take a value. */
export function readArguments(words: string[], ...valued: RegExp[]) {
  const options: { name: string; value: string }[] = [];
  const operands: string[] = [];
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const word = words[at] ?? "";
    const [, name = word, value] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? /^(-[Cf])=?(.+)$/s.exec(word) ?? [];
    if (!word.startsWith("-")) operands.push(word);
    else options.push({ name, value: value ?? (valued.some((one) => one.test(name)) ? (words[++at] ?? "") : "") });
  }
  const valuesOf = (option: RegExp) => options.filter(({ name }) => option.test(name)).map(({ value }) => value);
  return { operands, valuesOf };
}
