import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { expandText, expandWord } from "./expand.ts";
import { followProgram } from "./follow-program.ts";
import { type Invocation, type Machine, TooIntricate, UNKNOWN } from "./invocation.ts";
import { COST, pathIn, readIn, type Shell, spend, subshell } from "./shell.ts";

/**
 * Every program that shell source could start. Nothing is run: every branch is taken once, and variables, folders and
 * the files in `written` are tracked on the way.
 */
export function findInvocations(
  source: string,
  cwd: string,
  machine: Machine,
  written = new Map<string, string>(),
): Invocation[] {
  const found: Invocation[] = [];
  const state = { variables: new Map([["PWD", [cwd]]]), functions: new Map(), written, work: { done: 0 } };
  try {
    follow(source, { ...state, machine, cwd, found, follow }, "");
  } catch (error) {
    // Source that evaluates itself overflows the stack.
    throw error instanceof RangeError ? new TooIntricate() : error;
  }
  return found;
}

/** Gives what the source prints, as far as that can be known. */
function follow(node: string | SyntaxNode, shell: Shell, input: string): string {
  spend(shell, COST.node);
  if (typeof node === "string") return follow(parse(node), shell, input);
  // The parser reads a substitution's text once more for each that encloses it.
  if (node.type === "Script") spend(shell, (node.end - node.pos) * COST.parsedCharacter);
  switch (node.type) {
    case "Command":
      return redirected(node.redirects, shell, input, (text) => followCommand(node, shell, text));
    case "Redirected":
      return redirected(node.redirects, shell, input, (text) => follow(node.command, shell, text));
    case "Subshell":
      return follow(node.body, subshell(shell), input);
    case "Pipeline": {
      const stage = () => (node.commands.length > 1 ? subshell(shell) : shell);
      return node.commands.reduce((text, command) => follow(command, stage(), text), input);
    }
    case "Function":
      // It may be called where we do not see it: by a trap, by another script or in an agent's next command.
      follow(node.body, subshell(shell), "");
      shell.functions.set(node.name.value, node.body);
      return "";
    case "For": {
      const values = node.wordlist?.flatMap((word) => expandWord(word, shell)) ?? [UNKNOWN];
      const rounds = values.map((value) => {
        shell.variables.set(node.name.value, [value]);
        return follow(node.body, shell, input);
      });
      return rounds.join("");
    }
    default: {
      let output = "";
      forEachChild(node, (child) => (output += follow(child, shell, input)));
      return output;
    }
  }
}

function followCommand(command: Command, shell: Shell, input: string): string {
  const words = command.name ? expandWord(command.name, shell) : [];
  for (const item of [...command.prefix, ...command.args]) {
    if (item.type === "Assignment") assign(item, shell);
    if (item.type === "Word") words.push(...expandWord(item, shell));
  }
  const [name, ...args] = words;
  if (name === undefined) return input;
  const body = shell.functions.get(name);
  if (!body) return followProgram(words, shell, input);
  // A function that calls itself is followed once.
  shell.functions.delete(name);
  shell.variables.set("@", args);
  const output = follow(body, shell, input);
  shell.functions.set(name, body);
  return output;
}

function assign({ name, value, append }: Assignment, shell: Shell): void {
  const earlier = append ? (shell.variables.get(name) ?? []) : [];
  const values =
    value.type === "ArrayValue"
      ? [...earlier, ...value.elements.flatMap((word) => expandWord(word, shell))]
      : [earlier.join("") + expandText(value, shell)];
  shell.variables.set(name, values);
  // Noted like a program's arguments, since any later program may read the variable.
  followProgram(["export", ...values], shell, "");
}

function redirected(list: readonly Redirection[], shell: Shell, piped: string, run: (input: string) => string) {
  let input = piped;
  let output: { file: string; append: boolean } | undefined;
  for (const item of list) {
    if (item.type === "HereDoc") {
      input = expandText({ parts: item.body.parts, value: item.body.text }, shell);
      continue;
    }
    const target = item.target ? expandText(item.target, shell) : "";
    const isStderr = item.descriptor?.type === "FileDescriptor" && item.descriptor.value !== 1;
    if (item.operator === "<<<") input = target;
    else if (item.operator === "<") input = readIn(shell, target);
    else if (/>\|?$/.test(item.operator) && !isStderr) {
      output = { file: pathIn(shell, target), append: item.operator.endsWith(">>") };
    }
  }
  const printed = run(input);
  if (!output) return printed;
  shell.written.set(output.file, (output.append ? readIn(shell, output.file) : "") + printed);
  return "";
}
