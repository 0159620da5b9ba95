import { CONFIG_FILE } from "../../rules/config/config.ts";
import { type Person, sameLogin } from "../pull.ts";
import type { State } from "../state.ts";
import { OPENING, rejectionsIn } from "./in-force.ts";
import type { Request } from "./requests.ts";

export const isOwn = (request: Request, person: Person, { pull }: State): boolean =>
  person.pushed || sameLogin(request.by.login, pull.author.login);

/** Why this person cannot give this command; null if they can. */
export function whyNot(request: Request, person: Person, state: State): string | null {
  const { kind, by } = request;
  if (kind === "verify" && sameLogin(by.login, state.pull.author.login)) return null;
  if (by.bot) return "A bot cannot decide. A person with write permission can.";
  if (person.role === "none")
    return `Only people with write permission${kind === "verify" ? ", and the author," : ""} can do that.`;
  if (kind === "reject" || kind === "verify") return null;

  // Anyone with write permission can edit anyone's comment, so edited text is not its author's word.
  if (request.edited) return "The comment was edited. Post a new one.";
  if (request.answer === "refused") return "It was refused before. Post a new one.";
  if (kind === "override" && person.role !== "admin") return "Only an admin can override.";
  if (kind === "waive" && person.role === "write") return "Only a maintainer or an admin can waive a cycle.";
  if (
    (kind === "approve" || kind === "waive") &&
    isOwn(request, person, state) &&
    !state.rules.config.approval["allow-author"]
  ) {
    return (
      `The author, and anyone who pushed a change or asked an agent for it, cannot ${kind}. Someone else can. ` +
      `If you work alone, set \`approval.allow-author: true\` in \`${CONFIG_FILE}\`; until that is merged, an admin can write \`/verify override REASON\`.`
    );
  }
  if (OPENING.includes(kind) && rejectionsIn(state.record).some(({ at }) => at >= request.at)) {
    return "A rejection came at the same time or later. Post it again if you still mean it.";
  }
  return null;
}
