import { programName } from "../../base/shell/invocation.ts";
import { type Call, readArguments, resolvePath } from "./calls.ts";

/** What a call of make, just, task or rake reads. */
export interface TaskCall {
  folder: string;
  /** Every file that it could read; adding one can hide another. */
  files: string[];
  /** Empty means the default. */
  targets: string[];
}

const MAX_TARGETS = 200;
const TASKFILES = ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"];

/** The program, its options that name a file and a folder, and the files that it looks for by itself. */
const TOOLS: [program: RegExp, file: RegExp, folder: RegExp, names: string[]][] = [
  [/^g?make$/, /^(?:-f|--file|--makefile)$/, /^(?:-C|--directory)$/, ["Makefile", "makefile", "GNUmakefile"]],
  [/^just$/, /^(?:-f|--justfile)$/, /^(?:-d|--working-directory)$/, ["justfile", "Justfile", ".justfile"]],
  [/^(?:go-)?task$/, /^(?:-t|--taskfile)$/, /^(?:-d|--dir)$/, TASKFILES.flatMap((n) => [`${n}.yml`, `${n}.yaml`])],
  [/^rake$/, /^(?:-f|--rakefile)$/, /^(?:-C|--directory)$/, ["Rakefile", "rakefile", "Rakefile.rb"]],
];

export function readTaskCall({ words, folder: start }: Call): TaskCall | null {
  const tool = TOOLS.find(([program]) => program.test(programName(words[0])));
  if (!tool) return null;
  const [, fileOption, folderOption, usualNames] = tool;
  const { operands, valuesOf } = readArguments(words.slice(1), fileOption, folderOption);
  const folder = valuesOf(folderOption).reduce(resolvePath, start);
  if (folder === null) return null;
  const named = valuesOf(fileOption);
  const files = (named.length > 0 ? named : usualNames).flatMap((name) => resolvePath(folder, name) ?? []);
  return { folder, files, targets: operands.filter((word) => !/=|^\d+$/.test(word)) };
}

/** The files that a Makefile or a justfile takes in. */
export const includesOf = (text: string): string[] =>
  [...text.matchAll(/^(?:[-s]?include|import\??) +(.+)$/gm)].flatMap(([, names = ""]) =>
    names.replace(/["']/g, "").trim().split(/\s+/),
  );

/** The command lines behind some targets and all that they depend on, as far as the text shows without running it. */
export function commandsFor(text: string, targets: string[]): string[] {
  const rules = rulesOf(withVariables(text.replaceAll("\\\n", " ")));
  const first = rules.find(({ names }) => !/^\.|%/.test(names[0] ?? ""))?.names ?? [];
  const goal = /^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(text)?.[1];
  const wanted = new Set(targets.length > 0 ? targets : [...first, goal ?? "default"]);
  const commands: string[] = [];
  for (const target of wanted) {
    for (const rule of rules) {
      const [stem] = rule.names.flatMap((name) => stemOf(name, target) ?? []);
      if (stem === undefined) continue;
      // A rule such as `%: %.in` would lead on for ever.
      const needs = rule.needs.map((need) => (wanted.size < MAX_TARGETS ? need.replace("%", stem) : need));
      for (const need of needs) wanted.add(need);
      commands.push(...rule.commands.map((line) => line.replaceAll("$*", stem).replaceAll("$<", needs[0] ?? "")));
    }
  }
  return commands;
}

/** What the `%` of a rule's name stands for in a target, or undefined if the rule is for other targets. */
function stemOf(name: string, target: string): string | undefined {
  const [start = "", end] = name.split("%");
  if (end === undefined) return name === target ? "$*" : undefined;
  return target.startsWith(start) && target.endsWith(end)
    ? target.slice(start.length, -end.length || undefined)
    : undefined;
}

function withVariables(text: string): string {
  const values = new Map(Object.entries({ MAKE: "make", CURDIR: "." }));
  for (const [, name = "", value = ""] of text.matchAll(/^(\w+) *[:?]?= *(.*)$/gm)) values.set(name, value);
  return text.replace(/\$(?:\$|[({](\w+)[)}])/g, (_, name = "") => values.get(name) ?? `$${name}`);
}

/** make, just and task all write a name and a colon, with the commands indented below. */
function rulesOf(text: string) {
  const indent = /^tasks:\s*\n(?:\s*#.*\n)*( +)/m.exec(text)?.[1];
  const header = indent ? new RegExp(`^${indent}(\\S+):(.*)$`) : /^@?([^\s#:][^:]*)::?(?!=)(.*)$/;
  const wordsOf = (line: string) => line.match(/[\w./%:-]+/g) ?? [];
  const rules: { names: string[]; needs: string[]; commands: string[] }[] = [];
  for (const line of text.split("\n")) {
    const [, names, needs = ""] = header.exec(line) ?? [];
    const rule = rules.at(-1);
    if (names)
      rules.push({ names: wordsOf(names), needs: wordsOf(needs), commands: needs.split(";").slice(indent ? 0 : 1) });
    else if (rule && /^\s/.test(line)) {
      // In a Taskfile a dependency may be any item of a list.
      if (indent) rule.needs.push(...wordsOf(/^\s*(?:- task:|deps:|- (?=\S+$))(.*)/.exec(line)?.[1] ?? ""));
      rule.commands.push(line.replace(/^[\s@+-]+(?:cmd: )?/, ""));
    }
  }
  return rules;
}
