import { fstatSync, readSync, writeSync } from "node:fs";
import { messageOf } from "../../base/problem.ts";
import { type HookAnswer, NO_OBJECTION, readEvent, tellUser } from "./hosts.ts";

const USAGE = 'verify-cycles: use "hook stop", "hook stop --run" or "hook shell", with the agent\'s JSON on stdin.';

/**
 * Answers with one JSON object and exit 0, whatever happens: a crash denies every tool on Copilot, and makes Gemini
 * retry. The one other exit code is the refusal of Claude's TaskCompleted.
 */
export async function answerHook(args: string[]): Promise<void> {
  const { json, stderr, exitCode = 0 } = await decide(args);
  if (stderr) console.error(stderr);
  print(JSON.stringify(json));
  process.exitCode = exitCode;
}

async function decide([name, ...flags]: string[]): Promise<HookAnswer> {
  if (name !== "stop" && name !== "shell") return { json: {}, stderr: USAGE };
  const event = readEvent(await readInput());
  if (!event) return NO_OBJECTION;
  try {
    if (name === "shell") return await (await import("./shell-hook.ts")).answerShell(event);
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
