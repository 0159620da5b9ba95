import { describeProblem, UserError } from "../../../base/problem.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { ignoredRules } from "../../../local/ignored.ts";
import { loadRules } from "../../../rules/load-rules.ts";
import { COPIED_MANIFEST } from "../copied-action.ts";
import { actionInUse } from "../installed.ts";
import { checkOptions } from "../set-up.ts";
import { GATE_WORKFLOW, RUNNER_WORKFLOW } from "../workflows.ts";
import { writeWhole } from "../write-whole.ts";
import { planUpdate } from "./plan-update.ts";

/** `init --update` */
export async function update(root: string, action: string | undefined) {
  checkOptions({ action });
  const tree = diskTree(root);
  if (!(await tree.read(GATE_WORKFLOW)) && !(await tree.read(RUNNER_WORKFLOW)))
    throw new UserError(`There is no ${GATE_WORKFLOW} to update.`, 'Run "verify-cycles init".');
  if (action && !(await actionInUse(tree)) && (await tree.read(COPIED_MANIFEST)))
    throw new UserError(
      "The workflows use the copied Action, which --action does not replace.",
      'Move them and the copy away, run "verify-cycles init --action", and bring your own steps over.',
    );
  const rules = await loadRules(tree);
  const { files, updated, byHand } = await planUpdate(tree, rules, action);
  writeWhole(root, files);

  const warnings = [...rules.errors, ...(await ignoredRules(root, rules))].map(describeProblem);
  const address = await actionInUse(tree);
  if (address && files.size > 0)
    warnings.push(`The workflows need ${address} to be this release or a later one. If it is not, pass --action.`);
  return { written: [...files.keys()], updated, byHand, warnings };
}

export function describeUpdate({ updated, byHand, warnings }: Awaited<ReturnType<typeof update>>): string[] {
  return [
    ...updated.flatMap(({ file, purposes }) => [`Updated ${file}`, ...purposes.map((purpose) => `  ${purpose}`)]),
    ...byHand.flatMap(({ file, purpose, reason, lines }) => [
      `Left for you in ${file}: ${purpose}. ${reason}`,
      ...lines.map((line) => `  ${line}`),
    ]),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(updated.length > 0 ? ['Read the diff, merge it, and run "verify-cycles doctor".'] : []),
    ...(updated.length + byHand.length === 0 ? ["Everything is up to date."] : []),
  ];
}
