import type { ParameterExpansionPart, Word, WordPart } from "unbash";
import { UNKNOWN } from "./invocation.ts";
import { paid, type Shell, subshell } from "./shell.ts";

/** Marks where the shell would end one argument and begin the next. No argument can hold this character. */
const BREAK = "\0";

/** The arguments that a word becomes. Globs and braces stay as they are written. */
export function expandWord(word: Word, shell: Shell): string[] {
  if (!word.parts) return [word.value];
  const text = join(word.parts, shell, false);
  return text.includes(BREAK) ? text.split(BREAK).filter(Boolean) : [text];
}

/** Where the shell does not split: assignments, redirections and here-documents. */
export const expandText = ({ parts, value }: Pick<Word, "parts" | "value">, shell: Shell): string =>
  parts ? join(parts, shell, true).replaceAll(BREAK, " ") : paid(shell, value);

const join = (parts: readonly WordPart[], shell: Shell, quoted: boolean): string =>
  parts.map((part) => paid(shell, expandPart(part, shell, quoted))).join("");

function expandPart(part: WordPart, shell: Shell, quoted: boolean): string {
  const split = (text: string) => (quoted ? text : text.replace(/\s+/g, BREAK) || BREAK);
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return join(part.parts, shell, true);
    case "SimpleExpansion":
      return split(lookUp(part.text.slice(1), shell).join(BREAK));
    case "ParameterExpansion":
      return split(expandParameter(part, shell));
    case "CommandExpansion":
      return split(shell.follow(part.script ?? UNKNOWN, subshell(shell), "").replace(/(?<!\n)\n+$/, ""));
    case "ProcessSubstitution": {
      const pipe = `/dev/fd/${shell.work.done}`;
      shell.written.set(pipe, shell.follow(part.script ?? UNKNOWN, subshell(shell), ""));
      return pipe;
    }
    case "ArithmeticExpansion":
      if (part.expression) shell.follow(part.expression, shell, "");
      return UNKNOWN;
    default:
      return part.text;
  }
}

function expandParameter({ parameter, prefix, index, operation }: ParameterExpansionPart, shell: Shell): string {
  const values = lookUp(parameter, shell);
  const value = index && /^\d+$/.test(index.value) ? (values[Number(index.value)] ?? "") : values.join(BREAK);
  if (!operation) return prefix ? UNKNOWN : value;
  if (operation.type === "Default" && /[-=]$/.test(operation.operator)) {
    return value === UNKNOWN || value === "" ? expandText(operation.operand, shell) : value;
  }
  // `${0%/*}` is how a script finds its own folder.
  if (operation.type === "Remove" && operation.operand.text === "/*") return value.replace(/\/[^/]*$/, "");
  shell.follow(operation, shell, "");
  return UNKNOWN;
}

function lookUp(name: string, { variables, machine }: Shell): string[] {
  if (/^[1-9]\d*$/.test(name)) return [variables.has("@") ? (variables.get("@")?.[Number(name) - 1] ?? "") : UNKNOWN];
  const inherited = Object.hasOwn(machine.env, name) ? machine.env[name] : undefined;
  return variables.get(name === "*" ? "@" : name) ?? [inherited ?? UNKNOWN];
}
