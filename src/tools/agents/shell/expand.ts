import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import { TooIntricate, UNKNOWN } from "./invocation.ts";

const MAX_WORD_LENGTH = 4_000_000;

export interface Scope {
  /** Every variable is a list, which also covers arrays and `$@`. */
  variables: Map<string, string[]>;
  /** Follows a substitution's commands, and gives what they print. */
  substitute(script: SyntaxNode): string;
}

/** Marks where the shell would end one argument and begin the next. No argument can hold this character. */
const BREAK = "\0";

/** The arguments that a word becomes. */
export function expandWord(word: Word, scope: Scope): string[] {
  if (!word.parts) return [word.value];
  const text = join(word.parts, scope, false);
  return text.includes(BREAK) ? text.split(BREAK).filter(Boolean) : [text];
}

/** Where the shell does not split: assignments, redirections and here-documents. */
export function expandText(parts: readonly WordPart[] | undefined, literal: string, scope: Scope): string {
  return parts ? join(parts, scope, true).replaceAll(BREAK, " ") : literal;
}

function join(parts: readonly WordPart[], scope: Scope, quoted: boolean): string {
  let text = "";
  for (const part of parts) {
    text += expandPart(part, scope, quoted);
    if (text.length > MAX_WORD_LENGTH) throw new TooIntricate();
  }
  return text;
}

function expandPart(part: WordPart, scope: Scope, quoted: boolean): string {
  const split = (text: string) => (quoted ? text : text.replace(/\s+/g, BREAK) || BREAK);
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return join(part.parts, scope, true);
    case "SimpleExpansion":
      return split(lookUp(part.text.slice(1), scope).join(BREAK));
    case "ParameterExpansion":
      return split(expandParameter(part, scope));
    case "CommandExpansion":
      return split(part.script ? scope.substitute(part.script).replace(/\n+$/, "") : UNKNOWN);
    case "ProcessSubstitution":
      if (part.script) scope.substitute(part.script);
      return UNKNOWN;
    default:
      return part.text;
  }
}

function expandParameter({ parameter, prefix, index, operation }: ParameterExpansionPart, scope: Scope): string {
  const values = lookUp(parameter, scope);
  const value = index && /^\d+$/.test(index.value) ? (values[Number(index.value)] ?? "") : values.join(BREAK);
  if (prefix) return UNKNOWN;
  if (!operation) return value;
  if (operation.type !== "Default" || !/[-=]$/.test(operation.operator)) return UNKNOWN;
  const { parts, value: literal } = operation.operand;
  return value === UNKNOWN || value === "" ? expandText(parts, literal, scope) : value;
}

function lookUp(name: string, { variables }: Scope): string[] {
  if (/^[1-9]\d*$/.test(name)) return [variables.get("@")?.[Number(name) - 1] ?? ""];
  return variables.get(name === "*" ? "@" : name) ?? [process.env[name] ?? UNKNOWN];
}
