import { code, listed } from "../../base/text.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import type { Decision } from "../../gate/record/record.ts";
import type { Refusal } from "../../gate/record/refusal.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { NO_OWNER } from "../../rules/owners/owners.ts";

const names = (ids: string[]) => listed(ids.map(code), "and", 10);
const guess = (nearest?: string) => (nearest === undefined ? "" : ` Did you mean ${code(nearest)}?`);
const sha = (commit: string) => code(shortSha(commit));

export const COPY_THE_FORK =
  "Someone with write permission can push it to a branch here, open that, and close this one.";
export function nameOf(command: Decision["kind"]): string {
  if (command === "withdraw") return "`/approve cancel`";
  return ["approve", "reject", "verify"].includes(command) ? `\`/${command}\`` : `\`/verify ${command}\``;
}

type Sentence<Of> = (refusal: Of & { command: Decision["kind"] }) => string;

const SENTENCES: { [Kind in Refusal["kind"]]: Sentence<Refusal & { kind: Kind }> } = {
  bot: () => "A bot cannot decide. A person with write permission can.",
  "no-permission": ({ command }) =>
    `Only people with write permission${command === "verify" ? ", and the author," : ""} can do that.`,
  "only-admins": () => "Only an admin can override.",
  "only-maintainers": () => "Only a maintainer or an admin can waive a cycle.",
  "own-work": ({ command }) =>
    `The author, and anyone who pushed a change, wrote one or asked an agent for it, cannot ${command}. Someone else can. ` +
    `If you work alone, set \`approval.allow-author: true\` in \`${CONFIG_FILE}\`; until that is merged, an admin can write \`/verify override REASON\`.`,
  "not-an-approver": ({ id, approvers, hiddenTeams }) => {
    if (approvers.includes(NO_OWNER))
      return `Only code owners can sign ${code(id)}, and CODEOWNERS gives it none who can. Name a user or team there.`;
    const caveat = ` Our token cannot read the members of ${listed(hiddenTeams.map(code))}: check the spelling, name users, or use an App token. Until then an admin can \`/verify override REASON\`.`;
    return `Only ${listed(approvers.map(code), "or", 5)} can sign ${code(id)}.${hiddenTeams.length > 0 ? caveat : ""}`;
  },
  question: ({ command }) => `It reads as a question. If you mean it, write a plain ${nameOf(command)}.`,
  unclear: ({ command }) =>
    `It may be quoted, or part of a sentence. If you mean it, start a new comment with ${nameOf(command)}.`,
  edited: () => "The comment was edited. Post a new one.",
  "refused-before": () => "It was refused before. Post a new one.",
  overtaken: () => "A rejection came at the same time or later. Post it again if you still mean it.",
  "rejection-stands": ({ by }) =>
    `The rejection by ${listed(by)} stands. They or a maintainer can approve, or the author can push a fix.`,
  "needs-commit": ({ head }) => `An approval here must name the commit: \`/approve ${shortSha(head)}\`.`,
  "not-shown": ({ head }) => `The summary did not show this change yet. Review ${sha(head)} and try again.`,
  "ambiguous-commit": ({ commit, head }) =>
    `More than one commit here starts with ${code(commit)}. The head is ${sha(head)}.`,
  "unknown-commit": ({ commit, head }) =>
    `${code(commit)} is not this pull request's head, which is ${sha(head)}. Review that and try again.`,
  "other-change": ({ commit, head }) =>
    `That was for ${sha(commit)}, and the change or its target is different now. Review ${sha(head)} and try again.`,
  held: () => "This fork is held, so nothing has run. Read the change, then write `/verify allow`.",
  "forks-never": () => `No code from a fork runs here (\`forks: never\`). ${COPY_THE_FORK}`,
  draft: () => "It was a draft then. Approve once it is marked ready for review.",
  "checklists-changed": () => "The checklists changed after it was written. Read them and try again.",
  "nothing-waits": () =>
    "No checklist waits for a person. An approval does not stand in for a command; the summary says what does.",
  "takes-back": () =>
    "Write a plain `/approve` to sign, `/approve cancel` to take an approval back, or `/reject REASON`.",
  "nothing-signed": () => "You have given nothing here to take back. To stop the change, write `/reject REASON`.",
  altered: ({ ids }) =>
    `The comment of ${names(ids)} was edited, and is now restored. Go through it again, then approve.`,
  "unknown-checklist": ({ words, waiting, nearest }) =>
    `${code(words)} is not a checklist, so nothing was signed.${guess(nearest)} Write \`/approve\` in the conversation for all, or name some of ${names(waiting)}. A note goes on the next line.`,
  "unknown-thread": ({ ids }) =>
    `This thread is not a checklist's, so nothing was signed. Write \`/approve\` in the conversation, or name some of ${names(ids)}.`,
  unticked: ({ ids }) => `Tick every box of ${names(ids)} first, then approve again.`,
  "unknown-cycle": ({ words, nearest }) =>
    `${code(words)} is not a cycle.${guess(nearest)} \`/verify\` alone reruns what did not pass.`,
  "needs-cycle": ({ nearest }) => `Name one cycle: \`/verify waive ID REASON\`.${guess(nearest)}`,
  "not-waiting": ({ id }) => `${code(id)} was not waiting for a person as it now stands. The summary says what is.`,
  "not-failed": ({ id }) => `${code(id)} has not failed, and only a failed cycle can be waived.`,
  "needs-reason": ({ id, command }) =>
    `Give the reason, which is shown on the check: ${code(`/verify ${command} ${id ?? ""} REASON`)}.`,
  "no-command": () => "This cycle has no command to run.",
  "not-for-loops": () => "A loop cycle takes only `/approve` and `/verify`.",
  "only-a-pass": () => "Only a pass closes this. Once it is fixed, `/verify` runs it again.",
  worded: ({ text }) => text,
};

/** Why a command did not count, and who can act. A later release may have recorded a kind that is not known here. */
export const describeRefusal = (refusal: Refusal, command: Decision["kind"]): string =>
  (SENTENCES[refusal.kind] as Sentence<Refusal> | undefined)?.({ ...refusal, command }) ?? "";
