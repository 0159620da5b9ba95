import { fstatSync, readSync, writeSync } from "node:fs";
import { messageOf } from "../../base/problem.ts";
import { goOn, type HookAnswer, NO_OBJECTION, readEvent, tellUser } from "./hosts.ts";
import { noteFiring, startTurn } from "./turn.ts";

const USAGE =
  'verify-cycles: use "hook start", "hook shell", "hook stop" or "hook end", with the agent\'s JSON on stdin.';

/** An agent that we started ourselves (as the model, in a flow or in a cycle) must not wait for our run to end. */
const STARTED_BY_US = ["VERIFY_CYCLES_SELECTING", "VERIFY_CYCLES_FLOW", "VERIFY_CYCLES_RUNNING"];

/**
 * Answers with one JSON object and exit 0, whatever happens: a crash denies every tool on Copilot, and makes Gemini
 * retry. Only Claude's TaskCompleted and SessionEnd need another exit code.
 */
export async function answerHook(args: string[]): Promise<void> {
  const { json, stderr, exitCode = 0 } = await decide(args);
  if (stderr) console.error(stderr);
  print(JSON.stringify(json));
  process.exitCode = exitCode;
}

async function decide([name = "", ...flags]: string[]): Promise<HookAnswer> {
  if (!["start", "shell", "stop", "end"].includes(name)) return { json: {}, stderr: USAGE };
  const event = readEvent(await readInput());
  if (!event) return NO_OBJECTION;
  try {
    noteFiring(event, name);
    if (name === "shell") return await (await import("./shell-hook.ts")).answerShell(event, flags.includes("--user"));
    if (STARTED_BY_US.some((variable) => process.env[variable])) return NO_OBJECTION;
    if (name === "end") return (await import("./last-words.ts")).sayLastWords(event);
    if (name === "start") return await startTurn(event).then(() => goOn(event));
    return await (await import("./stop-hook.ts")).answerStop(event, { run: flags.includes("--run") });
  } catch (error) {
    return tellUser(event, `verify-cycles could not check this work, so it is unverified. ${messageOf(error)}`);
  }
}

// Node's streams cost a tenth of a hook's time to load, so they serve only where the plain calls fail.

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    // Nobody is going to type a payload into a terminal.
    if (fstatSync(0).isCharacterDevice()) return "";
    const buffer = Buffer.allocUnsafe(65_536);
    for (let size = readSync(0, buffer); size > 0; size = readSync(0, buffer)) {
      chunks.push(Buffer.from(buffer.subarray(0, size)));
    }
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException).code === "EAGAIN";
    if (isLate) chunks.push(...((await process.stdin.toArray().catch(() => [])) as Buffer[]));
  }
  return Buffer.concat(chunks).toString();
}

function print(line: string): void {
  let rest = Buffer.from(`${line}\n`);
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(1, rest));
  } catch {
    process.stdout.on("error", () => {}).write(rest);
  }
}
