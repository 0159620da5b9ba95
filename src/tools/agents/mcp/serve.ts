import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { addCycleTools } from "./cycle-tools.ts";
import { addWorkTools } from "./work-tools.ts";

const instructions =
  "Call run before you say that work is done, and fix what blocks. No tool approves: only a person signs a checklist " +
  "or moves work to Done.";

export function serve(version: string): void {
  // Standard output carries the protocol, whatever a library may want to log.
  globalThis.console = new console.Console(process.stderr);
  serveStdio(() => {
    const server = new McpServer({ name: "verify-cycles", version }, { instructions });
    addCycleTools(server);
    addWorkTools(server);
    return server;
  });
}
