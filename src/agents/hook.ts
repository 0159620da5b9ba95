import { messageOf } from "../problem.ts";
import { type Answer, NO_OBJECTION, readEvent, tellUser } from "./hosts.ts";

const USAGE = 'verify-cycles: use "hook stop", "hook stop --run" or "hook shell", with the agent\'s JSON on stdin.';

/**
 * Answers with one JSON object and exit 0, whatever happens: a crash denies every tool on Copilot, and makes Gemini
 * retry. The one other exit code is the refusal of Claude's TaskCompleted.
 */
export async function answerHook(args: string[]): Promise<void> {
  const { json, stderr, exitCode = 0 } = await decide(args);
  if (stderr) console.error(stderr);
  console.log(JSON.stringify(json));
  process.exitCode = exitCode;
}

async function decide([name, ...flags]: string[]): Promise<Answer> {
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

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    if (!process.stdin.isTTY) for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
    return Buffer.concat(chunks).toString();
  } catch {
    return "";
  }
}
