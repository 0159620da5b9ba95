import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface LiveProcess {
  pid: number;
  parent: number;
  group: number;
  /** Whether its environment holds the mark that was asked for. */
  marked: boolean;
}

/** Every process that has not ended. A zombie has, though it still answers signals. */
export const listProcesses = (mark: string): LiveProcess[] =>
  process.platform === "linux" ? listFromProc(mark) : listFromPs(mark);

function listFromProc(mark: string): LiveProcess[] {
  return readdirSync("/proc").flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readOrEmpty(`/proc/${pid}/stat`) : "";
    // The fields follow the program's name, which may hold spaces and brackets.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    const marked = readOrEmpty(`/proc/${pid}/environ`).includes(mark);
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked }];
  });
}

/** A process may end while we look, or be someone else's. */
function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}

function listFromPs(mark: string): LiveProcess[] {
  const withEnvironment = process.platform === "darwin" ? "-E" : "-e";
  const args = ["-A", "-ww", withEnvironment, "-o", "pid=,ppid=,pgid=,stat=,command="];
  const { stdout } = spawnSync("ps", args, { encoding: "latin1", maxBuffer: 2 ** 28 });
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith("Z")) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked: line.includes(mark) }];
  });
}
