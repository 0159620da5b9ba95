import { followProgram, type Shell } from "./follow-program.ts";
import { type Invocation, TooIntricate } from "./invocation.ts";

/** Words with no quoting, expansion, assignment or operator. Most commands are such, and need not load the parser. */
const PLAIN = /^[\w./-]+( [\w./:=@,+-]+)*$/;
const STARTS_SOURCE = /\b(eval|coproc)\b| -([a-z]*c|Command)/;

/** Every program that a command line could start. Nothing is run. */
export async function findInvocations(source: string, cwd: string): Promise<Invocation[]> {
  const plain = PLAIN.test(source) && !STARTS_SOURCE.test(source);
  const shell: Shell = {
    cwd,
    variables: new Map([["PWD", [cwd]]]),
    found: [],
    written: new Map(),
    followScript: plain ? () => "" : (await import("./follow-script.ts")).createFollower(),
  };
  try {
    if (plain) followProgram(source.split(" "), shell, "");
    // PowerShell may put its call operator first, where bash would see an error.
    else shell.followScript(source.replace(/^\s*& /, ""), shell, "");
  } catch (error) {
    // Source that evaluates itself overflows the stack.
    throw error instanceof RangeError ? new TooIntricate() : error;
  }
  return shell.found;
}
