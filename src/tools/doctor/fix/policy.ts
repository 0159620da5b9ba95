import { unless } from "../../../sync/host/errors.ts";
import { ALLOWED_EVENTS, GATE_WORKFLOW } from "../../init/workflows.ts";
import { readPolicies } from "../checks/repository.ts";
import { type Place, posting, type Step } from "./step.ts";

const POLICY = {
  name: "verify-cycles",
  enforcement: "active",
  conditions: { workflow_path: { include: [GATE_WORKFLOW], exclude: [] } },
  rules: [{ type: "restrict_action_events", parameters: { allowed_events: ALLOWED_EVENTS } }],
};

export async function allowTriggers({ github, needsPolicy, setup }: Place): Promise<Step[]> {
  if (!needsPolicy) return [];
  const text = `Add an Actions policy that lets ${setup.path} run on pull_request_target and its other events.`;
  const { command, take } = posting(github, "actions/policies", POLICY);
  const policies = await unless([403, 404], readPolicies(github, setup));
  if (!policies) return [{ text: `${text} Your token may not see whether there is one, so ask an admin.`, command }];
  if (policies.blocked.length > 0)
    return [
      {
        text: `A policy that is there blocks ${policies.blocked.join(", ")}, and a new one cannot undo that. Have an admin add those events to it, in Settings > Actions.`,
      },
    ];
  return policies.isAllowed ? [] : [{ text, command, take }];
}
