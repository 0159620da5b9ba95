import type { McpServer } from "@modelcontextprotocol/server";
import { addTool, pr } from "./tool.ts";

export function addFlowTools(server: McpServer): void {
  addTool(server, "flow_next", {
    description: "In a run through task, plan, implementation and report: the next thing to do, and the file to write.",
    input: { pr },
    // It brings the run's journal up to date.
    readOnly: false,
    call: async (root, input) => (await import("../../flow/next.ts")).nextAction(root, input),
  });

  addTool(server, "flow_check", {
    description: "Check each phase's gate from its artifacts. Gives the outcome, and each problem with its remedy.",
    input: {},
    readOnly: true,
    call: async (root) => (await import("../../flow/workspace/check-working-tree.ts")).checkWorkingTree(root),
  });
}
