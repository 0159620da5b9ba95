import { code, listed } from "../../base/text.ts";
import { ableSigners } from "../../gate/commands/who-may.ts";
import type { Checklist } from "../../gate/requirements/signature.ts";
import { MOST_OWNER_SETS } from "../../gate/state/owned.ts";
import type { State } from "../../gate/state/state.ts";
import { namesOwners, type Rules } from "../../rules/load-rules.ts";
import { describeApprovers } from "./checklists.ts";

/** Who can give the signatures that are missing. */
export function describeSigners({ approvers, unsignedParts }: Checklist, rules: Rules): string {
  if (unsignedParts.length < 2) return describeApprovers(unsignedParts[0]?.approvers ?? approvers, rules);
  const each = unsignedParts.map((part) => `${describeApprovers(part.approvers, rules)} (for ${code(part.file)})`);
  return listed(each, "and", 5);
}

/** Why owners cannot sign a checklist that lacks signers, and what to do. Nothing if they are not the cause. */
export function describeOwnerGap({ id, unsignedParts }: Checklist, state: State) {
  const { rules, pull } = state;
  const branch = code(pull.target.branch);
  if (rules.owners === null && namesOwners(id, rules))
    return { cause: `there is no CODEOWNERS on ${branch}`, remedy: `Add \`.github/CODEOWNERS\` on ${branch}` };
  const part = unsignedParts.find(
    ({ approvers }) => ableSigners({ approvers, approvals: [], missing: 1 }, state)?.length === 0,
  );
  if (!part || !rules.owners) return undefined;
  const file = code(rules.owners.file);
  const remedy = `On ${branch}, name a user or team in ${file} or beside \`codeowners\``;
  switch (part.gap) {
    case "unowned":
      return { cause: `${file} names no owner for the files that call for it`, remedy };
    case "unusable":
      return {
        cause: `${file} names no @user or @org/team for ${code(part.file)}, and an e-mail address cannot sign`,
        remedy,
      };
    case "too-many":
      return {
        cause: `the change has too many files to list, or over ${MOST_OWNER_SETS} sets of owners`,
        remedy: "Split the change",
      };
    default:
      return { cause: `no owner of ${code(part.file)} may sign`, remedy };
  }
}
