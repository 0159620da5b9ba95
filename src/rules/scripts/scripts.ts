import { type Call, callsOf, resolvePath } from "./shell.ts";

interface Interpreter {
  program: RegExp;
  /** What its scripts are called. `node test` may mean test.js, so that names no file for certain. */
  script: RegExp;
  /** Options that take a value, and those with which no script is run. */
  valued?: RegExp;
  noScript?: RegExp;
}

const INTERPRETERS: Interpreter[] = [
  { program: /^(?:(?:ba|z|da|k|fi)?sh)$/, script: /./, valued: /^[-+]\w*[oO]$/, noScript: /^-\w*[ns]$/ },
  { program: /^(?:source|\.)$/, script: /\/|\.\w*sh$/ },
  {
    program: /^(?:node|tsx|ts-node|zx|bun|deno)$/,
    script: /\.[cm]?[jt]sx?$/,
    valued: /^(?:-[rC]|--(?:require|import|loader|env-file|config|tsconfig|project|conditions)|-P)$/,
    noScript: /^(?:-[epc]|--(?:eval|print|check|test|run|cwd))$/,
  },
  { program: /^(?:python[\d.]*|py)$/, script: /\.py$/, valued: /^-[WX]$/, noScript: /^-\w*[cm]/ },
  { program: /^ruby$/, script: /\.rb$|\//, valued: /^-[Ir]$/, noScript: /^-[ecSC]$/ },
  { program: /^perl$/, script: /\.(?:pl|t)$/, noScript: /^-\w*[eE]$/ },
  { program: /^php$/, script: /\.php$|^artisan$/, valued: /^-d$/, noScript: /^-[rlS]$/ },
  { program: /^(?:pwsh|powershell)$/, script: /\.ps1$/, valued: /^-ExecutionPolicy$/i },
  { program: /^(?:go|Rscript|lua|elixir|groovy)$/, script: /\.(?:go|[rR]|lua|exs|groovy)$/ },
];

/** Installed or built, so not a file of the repository. */
const NOT_OURS = /(?:^|\/)(?:node_modules|\.?venv|\.tox|vendor\/bin|target\/(?:debug|release))\//;

/** The repository paths of the script files that a command starts. */
export const scriptsOf = (command: string): string[] => [...new Set(callsOf(command).flatMap(scriptsStartedBy))];

export function scriptsStartedBy({ words, folder }: Call): string[] {
  const [program = "", ...rest] = words;
  const name = program.slice(program.lastIndexOf("/") + 1);
  const interpreter = INTERPRETERS.find((one) => one.program.test(name));
  return [program.includes("/") ? program : undefined, interpreter && scriptAmong(rest, interpreter)]
    .flatMap((word) => (word && resolvePath(folder, word)) || [])
    .filter((path) => !NOT_OURS.test(path));
}

function scriptAmong(words: string[], { script, valued, noScript }: Interpreter): string | undefined {
  // As in `deno run`, `bun run` and `go run`.
  for (let at = words[0] === "run" ? 1 : 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (noScript?.test(word)) return undefined;
    if (valued?.test(word)) at++;
    else if (!word.startsWith("-")) return script.test(word) && !/^\w+:/.test(word) ? word : undefined;
  }
  return undefined;
}
