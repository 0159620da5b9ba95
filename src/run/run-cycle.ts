import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { describeDuration } from "../base/duration.ts";
import { type Cycle, commandsOf } from "../rules/cycles/cycle.ts";
import { scriptsOf } from "../rules/scripts/scripts.ts";
import { type Ends, withChangeVariables } from "./change-variables.ts";
import type { Reported } from "./evidence/evidence.ts";
import { Excerpt } from "./evidence/excerpt.ts";
import { type CommandEnd, type CommandOptions, type OnOutput, runCommand } from "./run-command.ts";

/** What it has of `Reported` is there if the cycle has `Report:`. */
export interface CycleEnd extends Partial<Reported> {
  result: "passed" | "failed" | "timed-out" | "script-not-found";
  /** Such as "exit code 1", or the missing path. Empty for a pass. */
  detail: string;
  /** The end of the last command's output. */
  tail: string;
  /** The lines about the failure, where the end of the output would not do. */
  excerpt?: string;
  ms: number;
  /** Of a pass that took retries: how many. */
  flaky?: number;
}

interface CycleOptions extends Pick<CommandOptions, "cwd" | "onOutput" | "signal"> {
  /** Null if the change could not be found. */
  ends: Ends | null;
  /** Variables to set in place of our own. */
  paths?: Record<string, string>;
}

export async function runCycle(cycle: Cycle, { ends, paths, ...options }: CycleOptions): Promise<CycleEnd> {
  const { timeoutMs, retries } = cycle;
  const reports = cycle.report.length > 0 ? await import("./evidence/read-reports.ts") : undefined;
  const readReports = reports?.watchReports(options.cwd, cycle.report);
  let excerpt = new Excerpt();
  const onStart = () => (excerpt = new Excerpt());
  const onOutput: OnOutput = (text, stream) => {
    excerpt.add(text);
    return options.onOutput?.(text, stream);
  };
  const ended = await withChangeVariables(options.cwd, ends, (variables) => {
    const env = { ...paths, ...variables, VERIFY_CYCLES_RUNNING: options.cwd };
    return runCommand(commandsOf(cycle), { ...options, env, merged: true, timeoutMs, retries, onStart, onOutput });
  });
  const judged = judge(cycle, ended, options.cwd);
  const flaky = judged.result === "passed" && ended.retried > 0;
  const end = { ...judged, tail: ended.tail, ms: ended.ms, ...(flaky && { flaky: ended.retried }) };
  const reported = await readReports?.();
  if (judged.result === "passed") return { ...end, ...(reported && ofPass(reported, flaky)) };
  // Of a command that hung, the end says where.
  return { ...end, ...reported, excerpt: judged.result === "failed" ? excerpt.end() : undefined };
}

/** The exit code decides, so a pass has no failures. Those of a flaky one may be from an earlier attempt. */
function ofPass({ failureCount: count, notes }: Reported, flaky: boolean): Reported {
  const contradicted = count > 0 && !flaky ? [{ kind: "contradicted", count } as const] : [];
  return { failures: [], failureCount: 0, notes: [...contradicted, ...notes] };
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
