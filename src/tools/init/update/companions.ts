// The workflows beside the gate, written for the runners and the token that the gate has.

import { parseDocument, type YAMLMap } from "yaml";
import { type Definition, hasOwnToken, jobIn, stepIn } from "../installed.ts";
import { doorbellWorkflow, type Settings, sweepWorkflow } from "../workflow-text.ts";
import { DOORBELL_WORKFLOW, HOSTED_RUNNER, type Pace, SMALL_RUNNER, SWEEP_WORKFLOWS } from "../workflows.ts";

export function companionsOf(gate: Definition, settings: Settings): Map<string, string> {
  const plan = jobIn(gate, "plan");
  const runner = plan?.["runs-on"];
  const isOwnRunner = runner !== undefined && runner !== HOSTED_RUNNER && runner !== SMALL_RUNNER;

  function likeGate(text: string, id: string): string {
    const document = parseDocument(text);
    const job = document.getIn(["jobs", id]) as YAMLMap;
    const needsToken = id === "sweep" && hasOwnToken(gate, "plan");
    if (isOwnRunner) job.set("runs-on", runner);
    if (needsToken) {
      // Under another identity, a sweep would trust none of the gate's summaries.
      const [steps, ours] = [plan?.steps ?? [], stepIn(plan, "plan") ?? {}];
      const sweep = { uses: ours.uses, with: { mode: "sweep", token: ours.with?.token } };
      if (plan?.environment) job.set("environment", plan.environment);
      job.set("steps", [...steps.slice(0, steps.indexOf(ours)), sweep]);
    }
    return isOwnRunner || needsToken ? document.toString({ lineWidth: 0, flowCollectionPadding: false }) : text;
  }

  const sweeps = Object.entries(SWEEP_WORKFLOWS).map(
    ([pace, file]) => [file, likeGate(sweepWorkflow(settings, pace as Pace), "sweep")] as const,
  );
  return new Map([[DOORBELL_WORKFLOW, likeGate(doorbellWorkflow(settings), "ring")], ...sweeps]);
}
