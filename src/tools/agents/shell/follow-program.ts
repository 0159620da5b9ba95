import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Invocation, programName, TooIntricate, UNKNOWN } from "./invocation.ts";
import { outputOf } from "./printers.ts";
import { afterDone, withXargsInput, wrappedAt, wrapperFolder } from "./wrappers.ts";

const MAX_INVOCATIONS = 5000;
const MAX_FILE_BYTES = 1_000_000;
const SHELLS = /^(sh|bash|zsh|dash|ksh|fish|pwsh|powershell|source|\.)$/;

/** A shell part way through a command line. A subshell is a copy, which shares `found` and `written`. */
export interface Shell {
  cwd: string;
  variables: Map<string, string[]>;
  verifiedIn?: string;
  found: Invocation[];
  /** Text that the line has written so far, by absolute path. */
  written: Map<string, string>;
  /** Follows nested shell source, and gives what it prints. */
  followScript(source: string, shell: Shell, input: string): string;
}

export const subshell = <S extends Shell>(shell: S): S => ({ ...shell, variables: new Map(shell.variables) });

export const pathIn = (shell: Shell, path: string): string =>
  resolve(shell.cwd, path.replace(/^~(?=\/|$)/, process.env.HOME ?? "~"));

export function readIn(shell: Shell, path: string): string {
  const file = pathIn(shell, path);
  try {
    const written = shell.written.get(file);
    if (written !== undefined) return written;
    const stats = statSync(file);
    // Devices and pipes have no size, and reading one may never end.
    if (stats.size === 0) return "";
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, "utf8") : UNKNOWN;
  } catch {
    return UNKNOWN;
  }
}

/** Notes a program and whatever it would start in turn. Gives what it prints. */
export function followProgram(words: string[], shell: Shell, input: string): string {
  if (shell.found.length >= MAX_INVOCATIONS) throw new TooIntricate();
  const before = { ...shell, written: new Map(shell.written) };
  const readFile = (path: string) => (path === "-" || path === "/dev/stdin" ? input : readIn(before, path));
  const invocation = { words, cwd: shell.cwd, input, readFile, verifiedIn: shell.verifiedIn };
  shell.found.push(invocation);

  const [program = "", ...args] = words;
  const name = programName(program);
  const guarded = afterDone(words);
  if (guarded) return followProgram(guarded, { ...shell, verifiedIn: shell.cwd }, input);
  if (name === "eval") return shell.followScript(args.join(" "), shell, input);
  if (SHELLS.test(name)) return followShell(args, shell, input);
  if (shell.written.has(pathIn(shell, program)) && program.includes("/")) return followShell(words, shell, input);
  if (name === "cd" || name === "pushd") changeFolder(args, shell);
  if (name === "popd") changeFolder(["-"], shell);
  if (name === "tee") for (const path of args) shell.written.set(pathIn(shell, path), input);

  for (const start of wrappedAt(words)) {
    const [options, command] = [words.slice(0, start), words.slice(start)];
    const inner = { ...subshell(shell), cwd: pathIn(shell, wrapperFolder(options) ?? ".") };
    // As in `npx -c "…"`, `env -S "…"` and `watch "…"`.
    if (/\s/.test(command[0] ?? "")) shell.followScript(command.join(" "), inner, input);
    followProgram(name === "xargs" ? withXargsInput(options, command, input) : command, inner, input);
  }
  return outputOf(invocation);
}

/** Follows `-c` text, standard input, or a script that this same line wrote. Scripts on disk are the project's own. */
function followShell(args: string[], shell: Shell, input: string): string {
  const inner = subshell(shell);
  const flag = args.findIndex((word) => /^-([a-z]*c[a-z]*|Command)$/.test(word));
  const [first, ...rest] = args.slice(flag + 1).filter((word) => !/^[-+]\S*$|^pipefail$/.test(word));
  if (first === undefined) return shell.followScript(input, inner, "");
  const given = args.slice(args.indexOf(first) + 1);
  inner.variables.set("@", flag < 0 ? rest : given.slice(1));
  return shell.followScript(flag < 0 ? (shell.written.get(pathIn(shell, first)) ?? "") : first, inner, input);
}

function changeFolder(args: string[], shell: Shell): void {
  const target = args.find((word) => !/^-./.test(word)) ?? "~";
  const folder = pathIn(shell, target === "-" ? (shell.variables.get("OLDPWD")?.[0] ?? ".") : target);
  // Where we cannot tell the folder, the one that we know is the best guess.
  if (!existsSync(folder)) return;
  shell.variables.set("OLDPWD", [shell.cwd]).set("PWD", [folder]);
  shell.cwd = folder;
}
