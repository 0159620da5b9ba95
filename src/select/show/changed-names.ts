import { type Definition, definitionAt, definitionsAround, indentOf, isPlainWord } from "./definitions.ts";
import type { Edit } from "./hunks.ts";

/** Bounds the work on a file that was rewritten. */
const MAX_EDITS = 200;
const MAX_LINES = 2000;
const MAX_DEFINITIONS = 500;

/** Every class or program has its own, so a use of one of these says nothing. */
const EVERYWHERE =
  /^(?:__\w+__|constructor|main|init|setup|teardown|render|tostring|equals|hashcode|test_\w+|.{0,3})$/i;

const isCode = (line: string) => !/^\s*(?:$|\/[/*]|\*(?:[\s/]|$)|#(?:\s(?!\s*define)|$))/.test(line);

/** The names that a file defined, for others to use, and that these edits alter or remove. A new one has no users yet. */
export function changedNames(path: string, before: string[], after: string[], edits: Edit[]): string[] {
  const changed: Definition[] = [];
  for (const { removed, added } of edits.slice(0, MAX_EDITS)) {
    const gone = before.slice(removed.from, Math.min(removed.to, removed.from + MAX_LINES));
    const first = gone.find(isCode) ?? after.slice(added.from, added.to).find(isCode);
    if (first === undefined) continue;
    // Where C's `#if` stands at the margin, the line after it says how deep it is.
    const depth = indentOf(first.startsWith("#") && !first.includes("define") ? (before[removed.to] ?? "") : first);
    const around = definitionsAround(before, removed.from, depth);
    const outermostFunction = around.findLast(({ kind }) => kind === "function");
    const own = outermostFunction ? [] : gone.flatMap((_, line) => definitionAt(before, removed.from + line) ?? []);
    changed.push(...own, ...(outermostFunction ? [outermostFunction] : around.slice(0, 1)));
  }
  const shared = changed.filter(sharedBy(path, before)).slice(0, MAX_DEFINITIONS);
  const names = new Set(shared.flatMap((definition) => nameToSeek(definition, before) ?? []));
  // A slice of a string keeps the whole file in memory, and a copy does not.
  return [...names].map((name) => Buffer.from(name).toString());
}

/** A method whose own name says little is found through its class. */
function nameToSeek({ name, at }: Definition, lines: string[]): string | undefined {
  const line = lines[at] ?? "";
  const isMember = /^\s+[^\s#]/.test(line);
  if (!EVERYWHERE.test(name) && !(isMember && isPlainWord(name))) return name;
  const owner = definitionsAround(lines, at, indentOf(line)).find(({ kind }) => kind === "type");
  return owner && !EVERYWHERE.test(owner.name) ? owner.name : undefined;
}

function sharedBy(path: string, lines: string[]): (definition: Definition) => boolean {
  const isModule = /\.[cm]?[jt]sx?$/.test(path) && lines.some((line) => line.startsWith("export "));
  const exported = new Set(
    isModule
      ? lines
          .join("\n")
          .match(/^export (?:default .*|\{[^}]{0,5000})/gm)
          ?.join()
          .match(/\w+/g)
      : [],
  );
  return ({ name, at }) => {
    const line = lines[at] ?? "";
    if (/^\s*private /.test(line)) return false;
    if (/\.(?:c|cc|cpp)$/.test(path))
      return !/^static |^\s*#/.test(line) && !/^static [^(;]*$/.test(lines[at - 1] ?? "");
    return !isModule || /^export |^\s/.test(line) || exported.has(name);
  };
}
