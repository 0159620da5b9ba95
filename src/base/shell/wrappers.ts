import { findSubcommand, programName, UNKNOWN } from "./invocation.ts";

/** Programs that start the command which follows their own options. */
const WRAPPERS = new Set(
  `builtin command exec env sudo doas nice nohup setsid stdbuf time timeout watch xargs caffeinate cross-env dotenv
   npx pnpx bunx uvx npm pnpm yarn bun corepack uv poetry pipenv pdm hatch bundle mise direnv op xvfb-run c8 nyc`.split(
    /\s+/,
  ),
);
/** A wrapper's own word that is no option: a verb, a duration, a variable or a folder. */
const OWN_WORD = /^(exec|run|dlx|x|\d[\d.]*[smhd]?|\w+=.*|\.)$/s;

/**
 * The places in `words` where a wrapped command may begin. We do not know which options take a value, so the word
 * after an option may be either the value or the command, and both readings are followed.
 */
export function wrappedAt(words: string[]): number[] {
  if (programName(words[0]) === "find") return words.flatMap((word, at) => (/^-exec(dir)?$/.test(word) ? at + 1 : []));
  if (words[0] !== UNKNOWN && !WRAPPERS.has(programName(words[0]))) return [];
  // `command -v gh` only looks a program up.
  if (words[0] === "command" && /^-[vV]$/.test(words[1] ?? "")) return [];
  const starts: number[] = [];
  for (const [index, word] of words.entries()) {
    if (index === 0 || word.startsWith("-") || OWN_WORD.test(word)) continue;
    starts.push(index);
    if (!/^--?[^-=][^=]*$/.test(words[index - 1] ?? "")) break;
  }
  return starts;
}

/** The command after `verify-cycles done`. */
export function afterDone(words: string[]): string[] | undefined {
  const at = findSubcommand(words, "done");
  return at < 0 ? undefined : words.slice(words[at + 1] === "--" ? at + 2 : at + 1);
}

/** Where `env -C` or `sudo -D` would run its command. */
export function wrapperFolder(words: string[]): string | undefined {
  const at = words.findIndex((word) => /^(-C$|-D$|--chdir\b)/.test(word));
  return at < 0 ? undefined : (/^--chdir=(.*)/s.exec(words[at] ?? "")?.[1] ?? words[at + 1]);
}

/** What `xargs` makes of its command and its input, and `find` of its command and what it finds. */
export function withInput(options: string[], command: string[], input: string): string[] {
  const name = programName(options[0]);
  if (name !== "xargs" && name !== "find") return command;
  const placeholder = name === "find" ? "{}" : /(?:^| )-I ?(\S+)/.exec(options.join(" "))?.[1];
  if (placeholder) return command.map((word) => word.split(placeholder).join(input.trim()));
  return [...command, ...input.split(/\s+/).filter(Boolean)];
}
