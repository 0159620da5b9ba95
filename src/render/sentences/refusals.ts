import { code, listed } from "../../base/text.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import type { Decision } from "../../gate/record/record.ts";
import type { Refusal } from "../../gate/record/refusal.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";

const names = (ids: string[]) => listed(ids.map(code), "and", 10);
const guess = ({ nearest }: { nearest?: string }) => (nearest === undefined ? "" : ` Did you mean ${code(nearest)}?`);
const sha = (commit: string) => code(shortSha(commit));

export const COPY_THE_FORK =
  "Someone with write permission can push it to a branch here, open that, and close this one.";
export function nameOf(command: Decision["kind"]): string {
  if (command === "withdraw") return "`/approve cancel`";
  return ["approve", "reject", "verify"].includes(command) ? `\`/${command}\`` : `\`/verify ${command}\``;
}

/** Why a command did not count, and who can act. */
export function describeRefusal(refusal: Refusal, command: Decision["kind"]): string {
  switch (refusal.kind) {
    case "bot":
      return "A bot cannot decide. A person with write permission can.";
    case "no-permission":
      return `Only people with write permission${command === "verify" ? ", and the author," : ""} can do that.`;
    case "only-admins":
      return "Only an admin can override.";
    case "only-maintainers":
      return "Only a maintainer or an admin can waive a cycle.";
    case "own-work":
      return (
        `The author, and anyone who wrote or pushed a change or asked an agent for it, cannot ${command}. Someone else can. ` +
        `If you work alone, set \`approval.allow-author: true\` in \`${CONFIG_FILE}\`; until that is merged, an admin can write \`/verify override REASON\`.`
      );
    case "not-an-approver": {
      const { id, approvers, hiddenTeams } = refusal;
      const caveat = ` Our token cannot read the members of ${listed(hiddenTeams.map(code))}: name users, or use an App token.`;
      return `Only ${listed(approvers.map(code), "or", 5)} can sign ${code(id)}.${hiddenTeams.length > 0 ? caveat : ""}`;
    }
    case "question":
      return `It reads as a question. If you mean it, write a plain ${nameOf(command)}.`;
    case "unclear":
      return `It may be quoted, or part of a sentence. If you mean it, start a new comment with ${nameOf(command)}.`;
    case "edited":
      return "The comment was edited. Post a new one.";
    case "refused-before":
      return "It was refused before. Post a new one.";
    case "overtaken":
      return "A rejection came at the same time or later. Post it again if you still mean it.";
    case "rejection-stands":
      return `The rejection by ${listed(refusal.by)} stands. They or a maintainer can approve, or the author can push a fix.`;
    case "needs-commit":
      return `An approval here must name the commit: \`/approve ${shortSha(refusal.head)}\`.`;
    case "not-shown":
      return `The summary did not show this change yet. Review ${sha(refusal.head)} and try again.`;
    case "ambiguous-commit":
      return `More than one commit here starts with ${code(refusal.commit)}. The head is ${sha(refusal.head)}.`;
    case "unknown-commit":
      return `${code(refusal.commit)} is not this pull request's head, which is ${sha(refusal.head)}. Review that and try again.`;
    case "other-change":
      return `That was for ${sha(refusal.commit)}, and the change or its target is different now. Review ${sha(refusal.head)} and try again.`;
    case "held":
      return "This fork is held, so nothing has run. Read the change, then write `/verify allow`.";
    case "forks-never":
      return `No code from a fork runs here (\`forks: never\`). ${COPY_THE_FORK}`;
    case "draft":
      return "It was a draft then. Approve once it is marked ready for review.";
    case "checklists-changed":
      return "The checklists changed after it was written. Read them and try again.";
    case "nothing-waits":
      return "No checklist waits for a person. An approval does not stand in for a command; the summary says what does.";
    case "takes-back":
      return "Write a plain `/approve` to sign, `/approve cancel` to take an approval back, or `/reject REASON`.";
    case "nothing-signed":
      return "You have no approval here to take back. To stop the change, write `/reject REASON`.";
    case "altered":
      return `The comment of ${names(refusal.ids)} was edited, and is now restored. Go through it again, then approve.`;
    case "unknown-checklist":
      return `${code(refusal.words)} is not a checklist, so nothing was signed.${guess(refusal)} Write \`/approve\` in the conversation for all, or name some of ${names(refusal.waiting)}. A note goes on the next line.`;
    case "unknown-thread":
      return `This thread is not a checklist's, so nothing was signed. Write \`/approve\` in the conversation, or name some of ${names(refusal.ids)}.`;
    case "unticked":
      return `Tick every box of ${names(refusal.ids)} first, then approve again.`;
    case "unknown-cycle":
      return `${code(refusal.words)} is not a cycle.${guess(refusal)} \`/verify\` alone reruns what did not pass.`;
    case "needs-cycle":
      return `Name one cycle: \`/verify waive ID REASON\`.${guess(refusal)}`;
    case "not-waiting":
      return `${code(refusal.id)} was not waiting for a person as it now stands. The summary says what is.`;
    case "not-failed":
      return `${code(refusal.id)} has not failed, and only a failed cycle can be waived.`;
    case "needs-reason":
      return `Give the reason, which is shown on the check: ${code(`/verify ${command} ${refusal.id ?? ""} REASON`)}.`;
    case "no-command":
      return "This cycle has no command to run.";
    case "not-for-loops":
      return "A loop cycle takes only `/approve` and `/verify`.";
    case "only-a-pass":
      return "Only a pass closes this. Once it is fixed, `/verify` runs it again.";
    case "worded":
      return refusal.text;
  }
}
