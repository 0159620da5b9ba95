import { resolve } from "node:path";
import type { CallToolResult, McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { findRoot } from "../../../change/git.ts";

/** A server that was started in the main checkout is also used from worktrees. */
const directory = z.string().optional().describe("A folder in the working tree. By default where the server started.");

interface Tool<Shape extends z.ZodRawShape> {
  description: string;
  input?: Shape;
  readOnly: boolean;
  /** What it throws reaches the agent as the tool's error. */
  call(root: string, input: z.output<z.ZodObject<Shape>>, request: ServerContext["mcpReq"]): Promise<object>;
}

export function addTool<Shape extends z.ZodRawShape>(server: McpServer, name: string, tool: Tool<Shape>): void {
  const inputSchema: z.ZodType<{ directory?: string }> = z.strictObject({ ...(tool.input as object), directory });
  const config = { description: tool.description, inputSchema, annotations: { readOnlyHint: tool.readOnly } };
  server.registerTool(name, config, async (input, context): Promise<CallToolResult> => {
    const root = await findRoot(resolve(input.directory ?? "."));
    const answer = await tool.call(root, input as z.output<z.ZodObject<Shape>>, context.mcpReq);
    return { content: [{ type: "text", text: JSON.stringify(answer) }], structuredContent: { ...answer } };
  });
}
