import { serve } from "../../tools/agents/mcp/serve.ts";
import type { Define } from "../commands.ts";

const HELP = `
Speaks over standard input and output. Example: claude mcp add verify-cycles -- verify-cycles mcp
Tools: list, select, run, status, pull_request, hand_in, flow_next and flow_check. None approves.`;

const define: Define = (command) => {
  command.addHelpText("after", HELP).action(() => serve(command.parent?.version() ?? "0"));
};

export default define;
