import type { Command } from "commander";

export const HELP = `
Reads the JSON of Claude Code, Cursor, Codex, Copilot or Gemini CLI on stdin, and answers in that agent's dialect.
  stop   sends the agent back while the receipt does not hold, up to agents.max-blocks times
  shell  denies agents.done-commands until the receipt holds, and the agent's own approvals always
"verify-cycles hooks install" sets both up.`;

/** Only for --help. main.ts answers the hook itself. */
export function define(command: Command): void {
  command
    .argument("<event>", "stop or shell")
    .option("--run", "with stop: run the cycles in the hook, rather than ask the agent to");
}
