// `claude -p` prints only the agent's last reply, and of all hooks only what one says as it fails at the session's end.
import { rmSync } from "node:fs";
import { attempt } from "../../base/attempt.ts";
import { readState, statePath, writeState } from "../../base/state-folder.ts";
import { TURNS_FOLDER } from "../../local/receipt/turn-note.ts";
import { type HookAnswer, type HookEvent, NO_OBJECTION } from "./hosts.ts";
import { homesOf } from "./turn.ts";

const fileOf = ({ conversation }: HookEvent) => `${TURNS_FOLDER}/${conversation}.said`;

export function keepLastWords(event: HookEvent, message: string): void {
  if (event.host !== "claude" || process.env.CLAUDE_CODE_ENTRYPOINT !== "sdk-cli") return;
  const said = { version: 1, message };
  attempt(() => writeState(homesOf(event)[0], fileOf(event), said));
}

export function sayLastWords(event: HookEvent): HookAnswer {
  const [home] = homesOf(event);
  const { message } = (readState(home, fileOf(event)) ?? {}) as { message?: unknown };
  attempt(() => rmSync(statePath(home, fileOf(event))));
  return typeof message === "string" && message !== "" ? { json: {}, stderr: message, exitCode: 2 } : NO_OBJECTION;
}
