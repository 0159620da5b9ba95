import { posix } from "node:path";

const JSON_KEY =
  /^\s{1,40}"(?!(?:\w*[dD]ependencies\w*|requires|engines|bin|funding|packages|locked|original|inputs)")(?:[^"\n]*node_modules\/)?(?<name>[^"\n]*)": \{\r?$/gm;
const TOML_NAME = /^name = "(?<name>[^"\n]+)"/gm;
const all = (pattern: RegExp, ...names: string[]) => Object.fromEntries(names.map((name) => [name, pattern]));

/** For each lockfile, the line that starts a package's entry. Whatever an entry holds is compared, known or not. */
const ENTRY_STARTS: Record<string, RegExp> = {
  ...all(JSON_KEY, "package-lock.json", "npm-shrinkwrap.json", "packages.lock.json"),
  ...all(JSON_KEY, "Pipfile.lock", "flake.lock", "deno.lock"),
  ...all(TOML_NAME, "Cargo.lock", "poetry.lock", "pdm.lock", "uv.lock"),
  "yarn.lock": /^"?(?<name>@?[^@\s"#]+)@.*:\r?$/gm,
  "pnpm-lock.yaml": /^ {2}'?\/?(?<name>@?[^@\s']+)@(?<version>[^:('\s]+)/gm,
  "bun.lock": /^ {4}"[^"\n]+": \["(?<name>@?[^@"\n]+)@(?<version>[^"\n]+)"/gm,
  "composer.lock": /^ {12}"name": "(?<name>[^"\n]+)"/gm,
  "go.sum": /^(?<name>\S+) (?<version>v[^\s/]+)/gm,
  "Gemfile.lock": /^ {4}(?<name>\S+) \((?<version>[^)\n]+)\)/gm,
  "Podfile.lock": /^ {2}- "?(?<name>\S+) \((?<version>\d[^)\n]*)\)/gm,
  "gradle.lockfile": /^(?<name>[^:\s#]+:[^:\s]+):(?<version>[^=\s]+)=/gm,
  "pubspec.lock": /^ {2}(?<name>\w+):\r?$/gm,
  "mix.lock": /^ {2}"(?<name>\w+)": \{(?::hex, :\w+, "(?<version>[^"\n]+)")?/gm,
  "Package.resolved": /^ +"(?:identity|package)" ?: "(?<name>[^"\n]+)"/gm,
  ".terraform.lock.hcl": /^provider "(?<name>[^"\n]+)"/gm,
};

export const isLockfile = (path: string): boolean => Object.hasOwn(ENTRY_STARTS, posix.basename(path));

export interface Entry {
  version: string;
  text: string;
}

const VERSION = /^\s{0,40}"?version"? ?[:= ] ?"?([^"\s,]{1,80})/m;
const TOP = "(top of the file)";

/**
 * A lockfile's entries by package. Every character of the file is in exactly one. Only their offsets are held, since
 * there can be a hundred thousand.
 */
export function indexLockfile(path: string, text: string) {
  const pattern = ENTRY_STARTS[posix.basename(path)] ?? JSON_KEY;
  const startOf = new RegExp(pattern.source, "my");
  const starts = [0];
  const positions = new Map([[TOP, [0]]]);
  for (const match of text.matchAll(pattern)) {
    const name = match.groups?.name || "(this project)";
    const known = positions.get(name);
    if (known) known.push(starts.length);
    else positions.set(name, [starts.length]);
    starts.push(match.index);
  }

  function entryAt(position: number): Entry {
    const own = text.slice(starts[position], starts[position + 1]);
    startOf.lastIndex = 0;
    const version = position === 0 ? "" : (startOf.exec(own)?.groups?.version ?? VERSION.exec(own)?.[1] ?? "");
    return { version, text: own };
  }
  return { names: () => positions.keys(), entriesOf: (name: string) => positions.get(name)?.map(entryAt) ?? [] };
}
