import { posix } from "node:path";
import { type Invocation, programName, UNKNOWN } from "./invocation.ts";
import { COST, paid, pathIn, readIn, type Shell, spend, subshell } from "./shell.ts";
import { afterDone, withInput, wrappedAt, wrapperFolder } from "./wrappers.ts";

const SHELLS = /^(sh|bash|zsh|dash|ksh|fish|pwsh|powershell|source|\.)$/;

/** Notes a program and whatever it would start in turn. Gives what it prints. */
export function followProgram(words: string[], shell: Shell, input: string, guessed = false): string {
  const { cwd, verifiedIn, written } = shell;
  const size = words.reduce((sum, word) => sum + word.length + cwd.length + COST.variable, input.length);
  spend(shell, COST.program + size + written.size * COST.variable);
  const before = { ...shell, written: new Map(written) };
  const readFile = (path: string) => (path === "-" || path === "/dev/stdin" ? input : readIn(before, path));
  const invocation = { words, cwd, input, readFile, guessed, verifiedIn };
  shell.found.push(invocation);

  const [program = "", ...args] = words;
  const name = programName(program);
  const guarded = afterDone(words);
  if (guarded) return followProgram(guarded, { ...shell, verifiedIn: cwd }, input);
  if (name === "eval") return shell.follow(args.join(" "), shell, input);
  if (SHELLS.test(name)) return followShell(args, shell, input);
  if (written.has(pathIn(shell, program)) && program.includes("/")) return followShell(words, shell, input);
  if (/^(cd|pushd|popd)$/.test(name)) changeFolder(name, args, shell);
  if (name === "tee") for (const path of args) written.set(pathIn(shell, path), input);
  if (name === "read" || name === "mapfile") shell.variables.set(args.at(-1) ?? "", [input.trim() || UNKNOWN]);

  const output = paid(shell, outputOf(name, args, invocation) ?? shell.machine.outputOf(invocation));
  const starts = wrappedAt(words);
  for (const start of starts) {
    const [options, command] = [words.slice(0, start), words.slice(start)];
    const inner = { ...subshell(shell), cwd: pathIn(shell, wrapperFolder(options) ?? ".") };
    // As in `npx -c "…"`, `env -S "…"` and `watch "…"`.
    if (/\s/.test(command[0] ?? "")) shell.follow(command.join(" "), inner, input);
    const filled = withInput(options, command, name === "find" ? output : input).map((word) => paid(shell, word));
    followProgram(filled, inner, input, starts.length > 1 || program === UNKNOWN);
  }
  return output;
}

/** Follows `-c` text, standard input, or a script that this same line wrote. Other scripts are the caller's to read. */
function followShell(args: string[], shell: Shell, input: string): string {
  const inner = subshell(shell);
  const flag = args.findIndex((word) => /^-((?=[a-z]*c)[a-z]+|Command)$/.test(word));
  const [first, ...rest] = args.slice(flag + 1).filter((word) => !/^[-+]\S*$|^pipefail$/.test(word));
  if (first === undefined || first === "/dev/stdin" || args.includes("-s")) shell.follow(input, inner, "");
  if (first === undefined) return UNKNOWN;
  const [zero = UNKNOWN, ...given] = flag < 0 ? [first, ...rest] : args.slice(args.indexOf(first) + 1);
  inner.variables.set("0", [zero]).set("@", given);
  return shell.follow(flag < 0 ? (shell.written.get(pathIn(shell, first)) ?? UNKNOWN) : first, inner, input);
}

function changeFolder(name: string, args: string[], shell: Shell): void {
  const stack = shell.variables.get("DIRSTACK") ?? [];
  if (name !== "cd") shell.variables.set("DIRSTACK", name === "pushd" ? [shell.cwd, ...stack] : stack.slice(1));
  const target = name === "popd" ? (stack[0] ?? ".") : (args.find((word) => !/^-./.test(word)) ?? "~");
  const folder = pathIn(shell, target === "-" ? (shell.variables.get("OLDPWD")?.[0] ?? ".") : target);
  // Where we cannot tell the folder, the one that we know is the best guess.
  if (!shell.machine.exists(folder)) return;
  shell.variables.set("OLDPWD", [shell.cwd]).set("PWD", [folder]);
  shell.cwd = folder;
}

/** What a program prints, for the few with which comment bodies, paths and commands are commonly put together. */
function outputOf(name: string, args: string[], call: Invocation): string | undefined {
  const operands = args.filter((word) => word === "-" || !word.startsWith("-"));
  if (name === "echo") return `${unescape(args.filter((word) => !/^-[neE]+$/.test(word)).join(" "))}\n`;
  if (name === "printf") return printf(args[0] === "--" ? args.slice(1) : args);
  if (name === "cat" && operands.length > 0) return operands.map((path) => call.readFile(path)).join("");
  if (name === "cat" || name === "tee") return call.input;
  if (name === "pwd") return call.cwd;
  if (name === "dirname") return posix.dirname(operands[0] ?? "");
  if (name === "export" || name === "cd") return "";
  return /^(which|command|realpath|readlink)$/.test(name) ? operands[0] : undefined;
}

const unescape = (text: string): string => text.replaceAll("\\n", "\n");

function printf([format = "", ...values]: string[]): string {
  const fill = () => unescape(format.replace(/%[sbdq]/g, () => values.shift() ?? ""));
  let text = fill();
  while (values.length > 0 && /%[sbdq]/.test(format)) text += fill();
  return text;
}
