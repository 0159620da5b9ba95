import type { Rules } from "../../rules/load-rules.ts";
import { approversOf } from "../../rules/load-rules.ts";
import type { Person } from "../pull/pull.ts";
import { sameLogin } from "../pull/pull.ts";
import type { Refusal } from "../record/refusal.ts";
import { OPENING, rejectionsIn } from "../state/in-force.ts";
import type { State } from "../state/state.ts";
import type { Request } from "./requests.ts";

type Given = Pick<Request, "kind" | "by" | "edited" | "answer">;

export const NOBODY: Person = { role: "none", pushed: false, teams: [], hiddenTeams: [] };

export const isOwn = (request: Request, person: Person, { pull }: State): boolean =>
  person.pushed || sameLogin(request.by.login, pull.author.login);

/** What holds for a command anywhere, on a pull request or a loop cycle's issue. Null if this person may give it. */
export function refusePerson({ kind, by, edited, answer }: Given, { role }: Person): Refusal | null {
  if (by.bot) return { kind: "bot" };
  if (role === "none") return { kind: "no-permission" };
  if (kind === "reject" || kind === "verify") return null;

  // Anyone with write permission can edit anyone's comment, so edited text is not its author's word.
  if (edited) return { kind: "edited" };
  if (answer === "refused") return { kind: "refused-before" };
  if (kind === "override" && role !== "admin") return { kind: "only-admins" };
  return kind === "waive" && role === "write" ? { kind: "only-maintainers" } : null;
}

export function refuseOnPull(request: Request, person: Person, state: State): Refusal | null {
  const { kind, by } = request;
  if (kind === "verify" && sameLogin(by.login, state.pull.author.login)) return null;
  const refusal = refusePerson(request, person);
  if (refusal) return refusal;
  const needsAnother = (kind === "approve" || kind === "waive") && !state.rules.config.approval["allow-author"];
  if (needsAnother && isOwn(request, person, state)) return { kind: "own-work" };
  const isOvertaken = OPENING.includes(kind) && rejectionsIn(state.record).some(({ at }) => at >= request.at);
  return isOvertaken ? { kind: "overtaken" } : null;
}

/** Null if they may sign this checklist. */
export function refuseSigner(id: string, login: string, person: Person, rules: Rules): Refusal | null {
  const approvers = approversOf(id, rules);
  const isNamed = approvers.some((name) => sameLogin(name, login) || person.teams.includes(name));
  if (isNamed || approvers.length === 0) return null;
  return {
    kind: "not-an-approver",
    id,
    approvers,
    hiddenTeams: approvers.filter((name) => person.hiddenTeams.includes(name)),
  };
}

/** Whether we know that this person cannot sign, without their having tried. */
export const isBarred = (login: string, { rules, pull, facts }: State): boolean =>
  sameLogin(login, pull.author.login) && (facts.outsider || !rules.config.approval["allow-author"]);

/** A list of approvers can be too short for `reviewers`, or hold only the author. A team's size is not known. */
export function lacksSigners(id: string, state: State): boolean {
  const approvers = approversOf(id, state.rules);
  const able = new Set(approvers.filter((name) => !isBarred(name, state)).map((name) => name.toLowerCase()));
  const isCountable = approvers.length > 0 && !approvers.some((name) => name.includes("/"));
  return isCountable && able.size < state.rules.config.approval.reviewers;
}
