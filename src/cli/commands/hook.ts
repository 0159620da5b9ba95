import type { Command } from "commander";

export const HELP = `
Reads the JSON of Claude Code, Cursor, Codex, Copilot or Gemini CLI on stdin, and answers in that agent's dialect.
  start  notes the working tree at the start of a turn
  stop   sends the agent back while what it changed is unverified, up to agents.max-blocks times
  shell  denies agents.done-commands until the receipt holds, and the agent's own approvals always
  end    prints what the user of a headless Claude Code was not shown at the stop
"verify-cycles hooks install" sets them up.`;

/** Only for --help. main.ts answers the hook itself. */
export function define(command: Command): void {
  command
    .argument("<event>", "start, shell, stop or end")
    .option("--run", "with stop: run the cycles in the hook, rather than ask the agent to")
    .option("--user", "with shell: deny nothing in a repository that has no cycles");
}
