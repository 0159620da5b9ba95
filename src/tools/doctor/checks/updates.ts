import { listed } from "../../../base/text.ts";
import type { Tree } from "../../../change/tree.ts";
import type { Rules } from "../../../rules/load-rules.ts";
import { planUpdate } from "../../init/update/plan-update.ts";
import { type Finding, workflow } from "./finding.ts";
import { UPDATE } from "./jobs.ts";

export async function checkUpdates(tree: Tree, rules: Rules): Promise<Finding[]> {
  const { updated, byHand } = await planUpdate(tree, rules);
  const files = listed(updated.map(({ file }) => file));
  const purposes = listed([...new Set(updated.flatMap((one) => one.purposes))]);
  return [
    ...(updated.length > 0 ? [workflow.due(`An update is due for ${files}, to ${purposes}.`, UPDATE)] : []),
    ...byHand.map(({ file, purpose, reason }) =>
      workflow.due(`${file} needs you to ${purpose}. ${reason}`, '"verify-cycles init --update" says how.'),
    ),
  ];
}
