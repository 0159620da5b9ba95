import { programName, UNKNOWN } from "../../base/shell/invocation.ts";
import { type Call, callsOf, resolvePath } from "./calls.ts";

/**
 * `script` is what its scripts are called: `node test` may mean test.js, so that names no file for certain. `valued` are
 * options whose value looks like a script, and `noScript` those with which no script is run. `endings` are what it tries
 * after a bare name, and with `modules` it takes `-m a.b` for a/b.py.
 */
const INTERPRETERS = [
  { program: /^(?:(?:ba|z|da|k|fi)?sh|run-parts)$/, script: /./, valued: /^[-+]\w*[oO]$/, noScript: /^-\w*[cns]$/ },
  { program: /^(?:source|\.)$/, script: /\/|\.\w*sh$/ },
  {
    program: /^(?:node|tsx|ts-node|zx|bun|deno)$/,
    script: /\.[cm]?[jt]sx?$/,
    valued: /^(?:-r|--(?:require|import|loader|config))$/,
    noScript: /^(?:-[epc]|--(?:eval|print|check|test|run|cwd))$/,
    endings: "{,.js,.ts,/index.js,/index.ts}",
  },
  {
    program: /^(?:python[\d.]*|py|uv|poetry|pipenv|pdm|hatch|coverage)$/,
    script: /\.py$/,
    noScript: /^-[A-Za-z]*[cm]/,
    modules: true,
  },
  { program: /^ruby$/, script: /\.rb$|\//, valued: /^-[Ir]$/, noScript: /^-[ecSC]$/ },
  { program: /^perl$/, script: /\.(?:pl|t)$/, noScript: /^-\w*[eE]$/ },
  { program: /^php$/, script: /\.php$|^artisan$/, noScript: /^-[rlS]$/ },
  { program: /^(?:pwsh|powershell)$/, script: /\.ps1$/ },
  // As in `$PYTHON check.py`.
  { program: new RegExp(`^${UNKNOWN}$`), script: /\.(?:py|[cm]?[jt]s|rb|pl|php)$/, modules: true },
  { program: /^(?:go|Rscript|lua|elixir|groovy)$/, script: /\.(?:go|[rR]|lua|exs|groovy)$/ },
];

/** Installed or built, so not a file of the repository. */
const NOT_OURS = /(?:^|\/)(?:node_modules|\.?venv|\.tox|vendor\/bin|target\/(?:debug|release))\//;

/** These read the files that they are given, and start none. */
const ONLY_READS =
  /^(?:echo|printf|cat|head|tail|wc|grep|rg|diff|cmp|ls|ls-files|find|stat|chmod|dirname|\[|shellcheck|shfmt|checkbashisms)$/;
const MAX_WORDS = 40;

/** The script files that a command starts for certain, by their paths in the repository. */
export const scriptsOf = (command: string): string[] =>
  [...new Set(callsOf(command).flatMap(scriptsStartedBy))].filter((path) => !/[*?{\uFFFD]/.test(path));

/** Paths and patterns. */
export function scriptsStartedBy({ words, input, folder, guessed }: Call): string[] {
  const [program = "", ...rest] = words;
  const interpreter = INTERPRETERS.find((one) => one.program.test(programName(program)));
  const isFile = guessed ? /\.(?:ba|z)?sh$/.test(program) : program.includes("/");
  // As in `node < check.js`.
  const piped = /^\/\S+\n$/.test(input) ? [input.trim()] : [];
  return [isFile ? program : undefined, ...(interpreter ? scriptsAmong([...rest, ...piped], interpreter) : [])]
    .flatMap((word) => (word && word !== UNKNOWN && resolvePath(folder, word)) || [])
    .filter((path) => !NOT_OURS.test(path));
}

function scriptsAmong(words: string[], interpreter: (typeof INTERPRETERS)[number]): string[] {
  const { script, valued, noScript, endings, modules } = interpreter;
  const possible: string[] = [];
  // As in `deno run`, `uv run` and `go run`.
  for (let at = words[0] === "run" ? 1 : 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const module = modules && /^-[A-Za-z]*?m ?([\w.]+)(?: |$)/.exec(`${word} ${words[at + 1] ?? ""}`)?.[1];
    if (module) return [`{,src/}${module.replaceAll(".", "/")}{,/__main__}.py`];
    if (noScript?.test(word)) return [];
    if (word.startsWith("-") || valued?.test(words[at - 1] ?? "")) continue;
    if (script.test(word) && !/^\w+:/.test(word)) return [...possible, word];
    if (endings && /^[\w./-]+$/.test(word)) possible.push(word + endings);
    // After an option it may be that option's value.
    if (!/^-[^=]*$/.test(words[at - 1] ?? "")) break;
  }
  return possible;
}

/** Any program may be a wrapper that we do not know, so a command may begin at each of its arguments. */
export function guessesIn({ words, input, folder }: Call): Call[] {
  const onlyChecks = (at: number) => /^(?:ba|z)?sh -n$/.test(words.slice(at, at + 2).join(" "));
  const reader = words.findIndex((word, at) => ONLY_READS.test(programName(word).replace(/:.*/, "")) || onlyChecks(at));
  return words.slice(0, reader < 0 ? undefined : reader).flatMap((word, at) => {
    // To most programs a dot is this folder, and not `source`.
    if (word === ".") return [];
    const rest = words.slice(at + 1, at + MAX_WORDS);
    return [{ words: [word.replace(/^[\w-]+=/, ""), ...rest], input, folder, guessed: true }];
  });
}
