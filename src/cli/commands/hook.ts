import type { Command } from "commander";
import { answerHook } from "../../tools/agents/hook.ts";

export const HELP = `
Reads the JSON of Claude Code, Cursor, Codex, Copilot or Gemini CLI on stdin, and answers in that agent's dialect.
  stop   sends the agent back while the receipt does not hold, up to agents.max-blocks times
  shell  denies agents.done-commands until the receipt holds, and the agent's own approvals always
"verify-cycles hooks install" sets both up.`;

export function define(command: Command): void {
  command
    .argument("<event>", "stop or shell")
    .option("--run", "with stop: run the cycles in the hook, rather than ask the agent to")
    .action((event: string, { run }: { run?: boolean }) => answerHook(run ? [event, "--run"] : [event]));
}
