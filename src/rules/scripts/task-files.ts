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

const TASKFILES = ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);

const TOOLS = [
  {
    program: /^g?make$/,
    names: ["Makefile", "makefile", "GNUmakefile"],
    file: /^(?:-f|--file|--makefile)$/,
    folder: /^(?:-C|--directory)$/,
  },
  {
    program: /^just$/,
    names: ["justfile", "Justfile", ".justfile"],
    file: /^(?:-f|--justfile)$/,
    folder: /^(?:-d|--working-directory)$/,
  },
  { program: /^(?:go-)?task$/, names: TASKFILES, file: /^(?:-t|--taskfile)$/, folder: /^(?:-d|--dir)$/ },
  {
    program: /^rake$/,
    names: ["Rakefile", "rakefile", "Rakefile.rb"],
    file: /^(?:-f|--rakefile)$/,
    folder: /^(?:-C|--directory)$/,
  },
];

export function readTaskCall({ words, folder: start }: Call): TaskCall | null {
  const [program = "", ...rest] = words;
  const tool = TOOLS.find((one) => one.program.test(programName(program)));
  if (!tool) return null;
  const { options, operands } = readArguments(rest, new RegExp(`${tool.file.source}|${tool.folder.source}`));
  const valuesOf = (option: RegExp) => options.filter(([name]) => option.test(name)).map(([, value]) => value);
  const folder = valuesOf(tool.folder).reduce(resolvePath, start);
  if (folder === null) return null;
  const named = valuesOf(tool.file);
  const files = (named.length > 0 ? named : tool.names).flatMap((name) => resolvePath(folder, name) ?? []);
  return { folder, files, targets: operands.filter((word) => !/=|^\d+$/.test(word)) };
}

/** The files that a Makefile or a justfile takes in. */
export const includesOf = (text: string): string[] =>
  [...text.matchAll(/^(?:[-s]?include|import\??) +(.+)$/gm)].flatMap(([, names = ""]) =>
    names.replace(/["']/g, "").trim().split(/\s+/),
  );

interface Rule {
  names: string[];
  needs: string[];
  commands: string[];
}

/** The command lines behind some targets and all that they depend on, as far as the text shows without running it. */
export function commandsFor(text: string, targets: string[]): string[] {
  const rules = rulesOf(withVariables(text.replaceAll("\\\n", " ")));
  const first = rules.find(({ names }) => !names[0]?.startsWith("."))?.names ?? [];
  const goal = /^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(text)?.[1];
  const wanted = new Set(targets.length > 0 ? targets : [...first, goal ?? "default"]);
  const commands: string[] = [];
  for (const target of wanted) {
    for (const rule of rules.filter(({ names }) => names.includes(target))) {
      for (const need of rule.needs) wanted.add(need);
      commands.push(...rule.commands);
    }
  }
  return commands;
}

function withVariables(text: string): string {
  const values = new Map([
    ["MAKE", "make"],
    ["CURDIR", "."],
  ]);
  for (const [, name = "", value = ""] of text.matchAll(/^(\w+) *[:?]?= *(.*)$/gm)) values.set(name, value);
  return text.replace(/\$(?:\$|[({](\w+)[)}])/g, (_, name = "") => values.get(name) ?? `$${name}`);
}

/** make, just and task all write a name and a colon, with the commands indented below. */
function rulesOf(text: string): Rule[] {
  const indent = /^tasks:\s*\n(?:\s*#.*\n)*( +)/m.exec(text)?.[1];
  const header = indent ? new RegExp(`^${indent}(\\S+):(.*)$`) : /^@?([^\s#:][^:]*)::?(?!=)(.*)$/;
  const wordsOf = (line: string) => line.match(/[\w./%:-]+/g) ?? [];
  const rules: Rule[] = [];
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
