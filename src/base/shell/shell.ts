import type { SyntaxNode } from "unbash";
import { type Invocation, type Machine, TooIntricate } from "./invocation.ts";

/** Loops and variables let a short line mean an endless one. All work is counted, in about characters copied. */
const MAX_WORK = 20_000_000;
export const COST = { parsedCharacter: 10, variable: 20, node: 100, program: 4000 };

/** A shell part way through a command line. A subshell is a copy, with a folder and variables of its own. */
export interface Shell {
  machine: Machine;
  cwd: string;
  /** Every variable is a list, which also covers arrays and `$@`. */
  variables: Map<string, string[]>;
  functions: Map<string, SyntaxNode>;
  /** Text that the line has written so far, by absolute path. */
  written: Map<string, string>;
  verifiedIn?: string;
  found: Invocation[];
  work: { done: number };
  /** Follows nested source, and gives what it prints. */
  follow(source: string | SyntaxNode, shell: Shell, input: string): string;
}

export function spend({ work }: Shell, cost: number): void {
  work.done += cost;
  if (work.done > MAX_WORK) throw new TooIntricate();
}

/** The text, once its length is paid for. */
export function paid(shell: Shell, text: string): string {
  spend(shell, text.length);
  return text;
}

export function subshell(shell: Shell): Shell {
  spend(shell, shell.variables.size * COST.variable);
  return { ...shell, variables: new Map(shell.variables) };
}

export const pathIn = ({ machine, cwd }: Shell, path: string): string => machine.resolve(cwd, path);

export const readIn = (shell: Shell, path: string): string =>
  paid(shell, shell.written.get(pathIn(shell, path)) ?? shell.machine.readFile(pathIn(shell, path)));
