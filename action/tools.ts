import { Budget } from "../src/github/api/budget.ts";
import { githubHost } from "../src/github/github-host.ts";
import { phaseGates } from "../src/tools/flow/phase-gates.ts";
import { awaiting } from "./awaited.ts";
import { connectFromInputs } from "./context.ts";
import { workflowsOf } from "./workflows.ts";

/** What a trusted job works with. */
export type Tools = Awaited<ReturnType<typeof openTools>>;

/** `gate` is the path of the gate's workflow. */
export async function openTools(gate: string) {
  const github = await connectFromInputs();
  const budget = new Budget();
  const host = githubHost(github, { publishes: "status", phaseGates, budget });
  return { github, budget, host, workflows: workflowsOf(github, host, gate), awaited: awaiting(github, host, gate) };
}
