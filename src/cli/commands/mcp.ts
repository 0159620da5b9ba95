import type { Command } from "commander";
import { serve } from "../../tools/agents/mcp/serve.ts";

export const HELP = `
Speaks over standard input and output. Example: claude mcp add verify-cycles -- verify-cycles mcp
Tools: list, select, run, status, pull_request, hand_in, flow_next and flow_check. None approves.`;

export function define(command: Command): void {
  command.action(() => serve(command.parent?.version() ?? "0"));
}
