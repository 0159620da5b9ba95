import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { attempt } from "../base/attempt.ts";

/** Every process that has not ended, and whether its environment holds `mark`. A zombie has ended, yet answers signals. */
export function listProcesses(mark: string) {
  if (process.platform !== "linux") return listFromPs(mark);
  return readdirSync("/proc").flatMap((pid) => {
    const [state, parent, group] = /^\d+$/.test(pid) ? readStat(pid) : [];
    if (!state) return [];
    const marked = readOrEmpty(`/proc/${pid}/environ`).includes(mark);
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked }];
  });
}

/** Nothing for a process that has ended. */
function readStat(pid: number | string): string[] {
  const stat = readOrEmpty(`/proc/${pid}/stat`);
  // The fields follow the program's name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? [] : fields;
}

/** When a live process started, in the system's own terms; null if there is none. */
export function startOf(pid: number): string | null {
  if (process.platform === "linux") return readStat(pid)[19] ?? null;
  return send(pid, 0) ? String(spawnSync("ps", ["-o", "lstart=", "-p", String(pid)]).stdout) : null;
}

/** False if there is no such process. */
export const send = (pid: number, signal: NodeJS.Signals | 0): boolean =>
  attempt(() => process.kill(pid, signal)) ?? false;

/** A process may end while we look, or be someone else's. */
const readOrEmpty = (file: string) => attempt(() => readFileSync(file, "latin1")) ?? "";

function listFromPs(mark: string) {
  const withEnvironment = process.platform === "darwin" ? "-E" : "-e";
  const args = ["-A", "-ww", withEnvironment, "-o", "pid=,ppid=,pgid=,stat=,command="];
  const { stdout } = spawnSync("ps", args, { encoding: "latin1", maxBuffer: 2 ** 28 });
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith("Z")) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked: line.includes(mark) }];
  });
}
