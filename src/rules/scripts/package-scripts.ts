import { programName } from "../../base/shell/invocation.ts";
import { type Call, readArguments, resolvePath } from "./calls.ts";

/** What a call such as `pnpm --filter web test` asks of package.json. */
export interface PackageCall {
  folder: string;
  /** Script names. npm-run-all allows `*` in them. */
  names: string[];
  /** Names or folders of workspace packages; "*" is any. Empty means the package in `folder`. */
  workspaces: string[];
  /** For `yarn tsx x.ts`: what is started if no script has that name. */
  otherwise: string[];
}

const FOLDER = /^(?:--prefix|-C|--dir|--cwd)$/;
const FILTER = /^(?:--workspace|--filter|-F|--scope)$/;
const EVERY_PACKAGE = /^(?:--workspaces|-ws|--ws|-r|--recursive)$/;
const OTHER_VALUES = /^--(?:loglevel|reporter|workspace-concurrency|include|exclude|from|jobs)$/;
const INSTALL = ["install", "prepare"];
const ALIASES: Record<string, string[]> = { t: ["test"], tst: ["test"], ci: INSTALL, i: INSTALL, install: INSTALL };

export function readPackageCall({ words, folder }: Call): PackageCall | null {
  const [path = "", ...rest] = words;
  const program = programName(path);
  if (folder === null) return null;
  const here = (names: string[], workspaces: string[] = []) => ({ folder, names, workspaces, otherwise: [] });
  const plainWords = rest.filter((word) => !word.startsWith("-"));

  if (/^(?:npm-run-all2?|run-s|run-p)$/.test(program)) return here(plainWords.map((word) => word.replace(/ .*/, "")));
  if (program === "concurrently")
    return here(rest.flatMap((word) => /^(?:p?npm|yarn|bun):(\S+)/.exec(word)?.[1] ?? []));
  if (program === "node" && rest[0] === "--run") return here(rest.slice(1, 2));
  if (/^(?:turbo|lerna|nx)$/.test(program)) {
    const targets = rest.flatMap((word) => [word, ...word.split(/[=,:#]/)]);
    return here(targets, ["*"]);
  }
  return /^(?:npm|pnpm|yarn|bun)$/.test(program) ? readManagerCall(program, rest, folder) : null;
}

function readManagerCall(program: string, words: string[], start: string): PackageCall | null {
  // To pnpm, -w is the workspace's root and takes no value.
  const filter = program === "npm" ? /^(?:-w|--workspace)$/ : FILTER;
  const { operands, valuesOf } = readArguments(words, FOLDER, filter, OTHER_VALUES);
  const folder = resolvePath(start, valuesOf(FOLDER)[0] ?? ".");
  const workspaces = [...valuesOf(filter), ...valuesOf(EVERY_PACKAGE).map(() => "*")];

  if (operands[0] === "workspace") workspaces.push(operands.splice(0, 2)[1] ?? "*");
  if (operands[0] === "workspaces" || operands[0] === "recursive") {
    operands.splice(0, operands[1] === "foreach" ? 2 : 1);
    workspaces.push("*");
  }
  // As in `for d in packages/*; do npm test --prefix $d; done`.
  if (folder?.includes("*")) workspaces.push("*");
  const explicit = /^run(?:-script)?$/.test(operands[0] ?? "");
  const otherwise = operands.slice(explicit ? 1 : 0);
  const [name = "install"] = otherwise;
  // `bun test` is bun's own test runner.
  if (folder === null || (program === "bun" && !explicit && name === "test")) return null;
  const names = (!explicit && Object.hasOwn(ALIASES, name) && ALIASES[name]) || [name];
  return { folder, names, workspaces, otherwise: program === "npm" ? [] : otherwise };
}

/** The scripts of a package.json, or none if `workspaces` names other packages. */
export function scriptsIn(text: string | null, folder: string, workspaces: string[]): Map<string, string> {
  try {
    const { name, scripts } = JSON.parse(text ?? "") as { name?: unknown; scripts?: object };
    // A filter with a glob or dots, such as `web...`, may reach any package.
    const reaches = (filter: string) =>
      /[*![{]|\.\.\./.test(filter) ||
      `/${String(name)}`.endsWith(`/${filter}`) ||
      `/${folder}/`.includes(`/${filter.replace(/^\.\/|\/$/g, "")}/`);
    if (workspaces.length > 0 && !workspaces.some(reaches)) return new Map();
    return new Map(Object.entries(scripts ?? {}).map(([key, value]) => [key, String(value)]));
  } catch {
    // Missing or not JSON: the package manager finds no script either.
    return new Map();
  }
}

/** Whether running `wanted` runs the script `name`, as itself or as its pre or post script. */
export function isRunBy(name: string, wanted: string): boolean {
  const stem = wanted.split("*")[0] ?? "";
  return ["", "pre", "post"].some((hook) => (wanted === stem ? name === hook + wanted : name.startsWith(hook + stem)));
}
