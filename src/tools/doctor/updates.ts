import type { Tree } from "../../change/tree.ts";
import { COPIED_ACTION } from "../../rules/ci/job.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { COPIED_MANIFEST } from "../init/copied-action.ts";
import { planUpdate } from "../init/update/plan-update.ts";
import { type Finding, workflow } from "./finding.ts";
import { UPDATE } from "./jobs.ts";
import type { Setup } from "./workflow.ts";

export async function checkUpdates(tree: Tree, rules: Rules, { usesCopy }: Setup): Promise<Finding[]> {
  const { updated, byHand } = await planUpdate(tree, rules);
  const lacksCopy = usesCopy && !(await tree.read(COPIED_MANIFEST));
  return [
    ...updated.map(({ file, purposes }) =>
      file === COPIED_ACTION && lacksCopy
        ? workflow.stuck(`The workflows use ${file}, which is missing.`, UPDATE)
        : workflow.due(`${file} is due an update, to ${purposes.join("; ")}.`, UPDATE),
    ),
    ...byHand.map(({ file, purpose, reason }) =>
      workflow.due(`${file} needs you to ${purpose}. ${reason}`, '"verify-cycles init --update" says how.'),
    ),
  ];
}
