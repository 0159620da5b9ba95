import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { describeDuration } from "../base/duration.ts";
import { type Cycle, commandsOf } from "../rules/cycles/cycle.ts";
import { scriptsOf } from "../rules/scripts/scripts.ts";
import { type Ends, withChangeVariables } from "./change-variables.ts";
import { type CommandEnd, type CommandOptions, runCommand } from "./run-command.ts";

export interface CycleEnd {
  result: "passed" | "failed" | "timed-out" | "script-not-found";
  /** Such as "exit code 1", or the missing path. Empty for a pass. */
  detail: string;
  /** The end of the last command's output. */
  tail: string;
  ms: number;
  /** Of a pass that took retries: how many. */
  flaky?: number;
}

interface CycleOptions extends Pick<CommandOptions, "cwd" | "onOutput" | "signal"> {
  /** Null if the change could not be found. */
  ends: Ends | null;
}

export async function runCycle(cycle: Cycle, { ends, ...options }: CycleOptions): Promise<CycleEnd> {
  const { timeoutMs, retries } = cycle;
  const ended = await withChangeVariables(options.cwd, ends, (variables) => {
    const env = { ...variables, VERIFY_CYCLES_RUNNING: options.cwd };
    return runCommand(commandsOf(cycle), { ...options, env, merged: true, timeoutMs, retries });
  });
  const judged = judge(cycle, ended, options.cwd);
  const flaky = judged.result === "passed" && ended.retried > 0;
  return { ...judged, tail: ended.tail, ms: ended.ms, ...(flaky && { flaky: ended.retried }) };
}

function judge(cycle: Cycle, ended: CommandEnd, cwd: string): Pick<CycleEnd, "result" | "detail"> {
  if (ended.timedOut) return { result: "timed-out", detail: `timed out after ${describeDuration(cycle.timeoutMs)}` };
  if (ended.code === 0) return { result: "passed", detail: "" };
  if (ended.code === null) return { result: "failed", detail: "ended by a signal" };
  const missing = scriptsOf(ended.command).find((path) => !existsSync(resolve(cwd, path)) && wasTried(path, ended));
  if (missing) return { result: "script-not-found", detail: missing };
  return { result: "failed", detail: `exit code ${ended.code}` };
}

/** How bash, node, python and their like say that a script is not there. */
const NOT_THERE = /no such file|not found|cannot (find|open)|can't open|could not (open|find)|does not exist|ENOENT/i;

/** In `make && ./out/test`, the script is also missing when make failed. Only the output tells the two apart. */
const wasTried = (path: string, { code, tail }: CommandEnd): boolean =>
  tail.split("\n").some((line) => line.includes(basename(path)) && (code === 127 || NOT_THERE.test(line)));
