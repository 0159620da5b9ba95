import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { expandText, expandWord, type Scope } from "./expand.ts";
import { followProgram, pathIn, readIn, type Shell, subshell } from "./follow-program.ts";
import { TooIntricate, UNKNOWN } from "./invocation.ts";

const MAX_NODES = 200_000;

/**
 * Follows shell source without running any of it: every branch is taken once, and variables, folders and written
 * files are tracked on the way. Gives what the source prints, as far as that can be known.
 */
export function createFollower(): Shell["followScript"] {
  const functions = new Map<string, SyntaxNode>();
  const calling = new Set<string>();
  let nodes = 0;

  const scopeOf = (shell: Shell): Scope => ({
    variables: shell.variables,
    substitute: (script) => follow(script, subshell(shell), ""),
  });

  function follow(node: SyntaxNode, shell: Shell, input: string): string {
    if (++nodes > MAX_NODES) throw new TooIntricate();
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
        functions.set(node.name.value, node.body);
        return "";
      case "For": {
        const values = node.wordlist?.flatMap((word) => expandWord(word, scopeOf(shell))) ?? [UNKNOWN];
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
    const scope = scopeOf(shell);
    const words = command.name ? expandWord(command.name, scope) : [];
    for (const item of [...command.prefix, ...command.args]) {
      if (item.type === "Assignment") assign(item, scope);
      if (item.type === "Word") words.push(...expandWord(item, scope));
    }
    const [name, ...args] = words;
    if (name === undefined) return input;
    const body = functions.get(name);
    if (!body || calling.has(name)) return followProgram(words, shell, input);
    calling.add(name);
    shell.variables.set("@", args);
    const output = follow(body, shell, input);
    calling.delete(name);
    return output;
  }

  function redirected(list: readonly Redirection[], shell: Shell, piped: string, run: (input: string) => string) {
    const scope = scopeOf(shell);
    let input = piped;
    let output: { file: string; append: boolean } | undefined;
    for (const item of list) {
      if (item.type === "HereDoc") {
        input = expandText(item.body.parts, item.body.text, scope);
        continue;
      }
      const target = expandText(item.target?.parts, item.target?.value ?? "", scope);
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

  return (source, shell, input) => follow(parse(source), shell, input);
}

function assign({ name, value, append }: Assignment, scope: Scope): void {
  const earlier = append ? (scope.variables.get(name) ?? []) : [];
  const values =
    value.type === "ArrayValue"
      ? [...earlier, ...value.elements.flatMap((word) => expandWord(word, scope))]
      : [earlier.join("") + expandText(value.parts, value.value, scope)];
  scope.variables.set(name, values);
}
