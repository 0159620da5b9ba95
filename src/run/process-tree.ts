import { spawnSync } from "node:child_process";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { listProcesses, send } from "./process-list.ts";
import type { Piped } from "./spawn-piped.ts";

const GRACE_MS = 2000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const open = new Set<ProcessTree>();
/** Set once a signal is ending this process. It never settles. */
let exiting: Promise<void> | undefined;

/** Commands that belong together, each leading a process group, and all that they start. */
export class ProcessTree {
  readonly #mark = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  readonly #leaders: Piped[] = [];
  #known = new Set<number>();
  /** Set by `end`. */
  ending: Promise<void> | undefined;

  /** Finds a process that has left both its group and its parent. A run inside a run keeps the outer mark too. */
  readonly env = { VERIFY_CYCLES_RUN: `${process.env.VERIFY_CYCLES_RUN ?? ""} ${this.#mark}`.trim() };

  add(leader: Piped): void {
    if (open.size === 0) listen("on");
    open.add(this);
    this.#leaders.push(leader);
  }

  /** Ends everything: TERM first, so that tests can clean up, and KILL for what is left. */
  end(): Promise<void> {
    return (this.ending ??= this.#stop(() => this.#everything()));
  }

  /** After the last command. Ends background jobs, but leaves a daemon (Gradle's, say) that was meant to stay. */
  async close(): Promise<void> {
    const groups = this.#groups();
    const inGroups = () => listProcesses(this.#mark).flatMap(({ pid, group }) => (groups.includes(group) ? pid : []));
    await (this.ending ?? (groups.some((group) => send(-group, 0)) && this.#stop(inGroups)));
    for (const { stream } of this.#leaders.flatMap(({ outputs }) => outputs)) stream.destroy();
    // Nothing may start, or be reported, after Ctrl-C.
    await exiting;
    open.delete(this);
    if (open.size === 0) listen("off");
  }

  /** For when there is no time to wait. */
  kill(): void {
    this.#signal(this.#everything(), "SIGKILL");
  }

  async #stop(find: () => number[]): Promise<void> {
    this.#signal(find(), "SIGTERM");
    const deadline = performance.now() + GRACE_MS;
    do await sleep(25);
    while (find().length > 0 && performance.now() < deadline);
    // More than once, since a process may fork between our look and our signal.
    for (let round = 0, left = find(); round < 20 && left.length > 0; round++, left = find()) {
      this.#signal(left, "SIGKILL");
      await sleep(10);
    }
  }

  #signal(pids: number[], signal: NodeJS.Signals): void {
    if (process.platform === "win32") {
      for (const pid of this.#groups()) spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"]);
    }
    for (const pid of pids) send(pid, signal);
  }

  #groups(): number[] {
    return this.#leaders.flatMap(({ child }) => child.pid ?? []);
  }

  #everything(): number[] {
    const groups = this.#groups();
    const all = listProcesses(this.#mark);
    const roots = all.filter(({ pid, group, marked }) => marked || groups.includes(group) || this.#known.has(pid));
    const ours = new Set(roots.map(({ pid }) => pid));
    for (const ancestor of ours) for (const { pid, parent } of all) if (parent === ancestor) ours.add(pid);
    // Remembered, because a child loses its parent when that obeys TERM first.
    this.#known = ours;
    return [...ours];
  }
}

/** The terminal's Ctrl-C does not reach another process group, so we pass it on. */
function listen(how: "on" | "off"): void {
  for (const signal of SIGNALS) process[how](signal, endAllAndExit);
  process[how]("exit", killAll);
}

function endAllAndExit(signal: (typeof SIGNALS)[number]): void {
  const othersListen = process.listenerCount(signal) > 1;
  const ended = Promise.all([...open].map((tree) => tree.end()));
  if (!othersListen) exiting ??= ended.then(() => process.exit(128 + constants.signals[signal]));
}

const killAll = () => open.forEach((tree) => tree.kill());
