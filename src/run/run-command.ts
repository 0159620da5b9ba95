import { once } from "node:events";
import { UserError } from "../base/problem.ts";
import { withoutSecrets } from "./environment.ts";
import { ProcessTree } from "./process-tree.ts";
import { type Piped, spawnPiped } from "./spawn-piped.ts";

const TAIL_CHARACTERS = 16_384;
/** More than the pipes can hold when a command exits. */
const PIPE_CHARACTERS = 2 ** 20;
/** How long a background job that holds the pipes may keep us after the command has exited. */
const LINGER_MS = 250;
/** A longer delay would make setTimeout fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** While a promise that it returns is pending, the command's output waits. */
export type OnOutput = (text: string, stream: "stdout" | "stderr") => void | Promise<void>;

export interface CommandOptions {
  cwd: string;
  timeoutMs: number;
  /** How often each command is run again if it fails. */
  retries?: number;
  /** Its standard input. Without this it has none. */
  input?: string;
  /** Added to our own environment, after our secrets have been taken out of that. */
  env?: Record<string, string | undefined>;
  onOutput?: OnOutput;
  /** Before each command, and each retry of one. */
  onStart?(): void;
  /** Gives `onOutput` both streams as stdout, in the order in which they were written. */
  merged?: boolean;
  /** Aborting ends the command, which then has no exit code. */
  signal?: AbortSignal;
}

export interface CommandEnd {
  /** The last that was started. */
  command: string;
  /** Null when it was ended by a signal, a timeout or an abort. */
  code: number | null;
  timedOut: boolean;
  /** The end of its output, both streams together. */
  tail: string;
  ms: number;
  /** How many retries were made, of all the commands. */
  retried: number;
}

/** Runs commands until one fails, under one time limit. A server that one starts with `&` is there for the next. */
export async function runCommand(commands: string | string[], options: CommandOptions): Promise<CommandEnd> {
  const { retries = 0, signal, onOutput } = options;
  const trees: ProcessTree[] = [];
  let end: CommandEnd = { command: "", code: 0, timedOut: false, tail: "", ms: 0, retried: 0 };
  try {
    for (const command of [commands].flat()) {
      for (let retry = 0; ; retry++) {
        if (signal?.aborted) return { ...end, code: null, tail: "" };
        // An attempt that may be repeated has processes of its own, since a server that it left would hold its port.
        const tree = (retries === 0 && trees[0]) || new ProcessTree();
        if (!trees.includes(tree)) trees.push(tree);
        options.onStart?.();
        const started = performance.now();
        const ended = await runInTree(tree, command, { ...options, timeoutMs: options.timeoutMs - end.ms });
        const again = ended.code !== 0 && !tree.ending && retry < retries;
        if (again) await trees.pop()?.close();
        const ms = end.ms + Math.round(performance.now() - started);
        end = { ...ended, command, ms, retried: end.retried + Number(retry > 0) };
        if (!again) break;
        await onOutput?.(`\nThe command failed. Retry ${retry + 1} of ${retries}:\n`, "stdout");
      }
      if (end.code !== 0) break;
    }
    return end;
  } finally {
    if (trees.some(({ ending }) => ending)) for (const tree of trees) void tree.end();
    await Promise.all(trees.map((tree) => tree.close()));
  }
}

async function runInTree(tree: ProcessTree, command: string, options: CommandOptions) {
  const { cwd, timeoutMs, input, env, onOutput, merged = false, signal } = options;
  const piped = spawnPiped("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", "--", command], {
    cwd,
    env: { ...withoutSecrets(process.env), ...env, ...tree.env },
    input,
    merged,
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  tree.add(piped);
  const tail = followOutput(piped, onOutput);

  let timedOut = false;
  const end = () => void tree.end();
  const expire = () => {
    timedOut = true;
    end();
  };
  const timer = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
  piped.child.once("exit", () => clearTimeout(timer));
  signal?.addEventListener("abort", end);
  try {
    await untilExited(piped, cwd);
    // A command that traps TERM and exits 0 has not passed.
    return { code: tree.ending ? null : piped.child.exitCode, timedOut, tail: tail() };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
  }
}

async function untilExited({ child, outputs }: Piped, cwd: string): Promise<void> {
  const drained = Promise.all(outputs.map(({ stream }) => new Promise((resolve) => stream.on("close", resolve))));
  await once(child, "exit").catch(({ message }: Error) => {
    const remedy = "Install bash and put it on PATH; on Windows it comes with Git.";
    throw new UserError(`Could not start bash in ${cwd} (${message}).`, remedy);
  });
  await new Promise((resolve) => {
    // setImmediate lets what is in the pipes be read first, however busy the machine was.
    const linger = setTimeout(() => setImmediate(resolve), LINGER_MS);
    void drained.then(() => resolve(clearTimeout(linger)));
  });
}

/** Passes output on at the pace of its reader, and returns a way to get the end of it. */
function followOutput({ child, outputs }: Piped, onOutput?: OnOutput): () => string {
  let tail = "";
  // What the command left in the pipes is read at once, so that a slow reader does not lose it.
  let withoutWaiting = 0;
  child.once("exit", () => (withoutWaiting = PIPE_CHARACTERS));
  for (const { name, stream } of outputs) {
    child.once("exit", () => stream.resume());
    stream.setEncoding("utf8").on("data", (text: string) => {
      tail = (text.length < TAIL_CHARACTERS ? tail + text : text).slice(-TAIL_CHARACTERS);
      withoutWaiting -= text.length;
      const taken = onOutput?.(text, name);
      if (!taken || withoutWaiting > 0) return;
      stream.pause();
      void taken.finally(() => stream.resume());
    });
  }
  return () => tail;
}
