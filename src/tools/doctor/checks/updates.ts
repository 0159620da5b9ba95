import type { Tree } from "../../../change/tree.ts";
import type { Rules } from "../../../rules/load-rules.ts";
import { planUpdate } from "../../init/update/plan-update.ts";
import { type Finding, workflow } from "./finding.ts";
import { UPDATE } from "./jobs.ts";

export async function checkUpdates(tree: Tree, rules: Rules): Promise<Finding[]> {
  const { updated, byHand } = await planUpdate(tree, rules);
  return [
    ...updated.map(({ file, purposes }) =>
      workflow.due(`${file} is due an update, to ${purposes.join("; ")}.`, UPDATE),
    ),
    ...byHand.map(({ file, purpose, reason }) =>
      workflow.due(`${file} needs you to ${purpose}. ${reason}`, '"verify-cycles init --update" says how.'),
    ),
  ];
}
