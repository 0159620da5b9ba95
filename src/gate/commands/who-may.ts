import { NO_OWNER } from "../../rules/owners/owners.ts";
import { type Person, sameLogin } from "../pull/pull.ts";
import type { Refusal } from "../record/refusal.ts";
import type { Checklist } from "../requirements/signature.ts";
import { OPENING, rejectionsIn } from "../state/in-force.ts";
import type { State } from "../state/state.ts";
import type { Request } from "./requests.ts";

type Given = Pick<Request, "kind" | "by" | "edited" | "answer" | "doubt">;

export const NOBODY: Person = { role: "none", pushed: false, teams: [], hiddenTeams: [] };

export const isOwn = (request: Request, person: Person, { pull }: State): boolean =>
  person.pushed || sameLogin(request.by.login, pull.author.login);

/** What holds for a command anywhere, on a pull request or a loop cycle's issue. Null if this person may give it. */
export function refusePerson(given: Given, { role }: Pick<Person, "role">): Refusal | null {
  const { kind, by, edited, answer, doubt } = given;
  if (by.bot) return { kind: "bot" };
  if (role === "none") return { kind: "no-permission" };
  if (doubt) return { kind: doubt };
  if (kind === "reject" || kind === "verify") return null;

  // Anyone with write permission can edit anyone's comment, so edited text is not its author's word.
  if (edited) return { kind: "edited" };
  if (answer === "refused") return { kind: "refused-before" };
  if (kind === "override" && role !== "admin") return { kind: "only-admins" };
  return kind === "waive" && role === "write" ? { kind: "only-maintainers" } : null;
}

export function refuseOnPull(request: Request, person: Person, state: State): Refusal | null {
  const { kind, by } = request;
  const isAnyonesToGive = kind === "withdraw" || (kind === "verify" && sameLogin(by.login, state.pull.author.login));
  if (isAnyonesToGive) return request.doubt ? { kind: request.doubt } : null;
  const refusal = refusePerson(request, person);
  if (refusal) return refusal;
  const needsAnother = (kind === "approve" || kind === "waive") && !state.rules.config.approval["allow-author"];
  if (needsAnother && isOwn(request, person, state)) return { kind: "own-work" };
  const isOvertaken = OPENING.includes(kind) && rejectionsIn(state.record).some(({ at }) => at >= request.at);
  return isOvertaken ? { kind: "overtaken" } : null;
}

/** Null if they may sign this checklist. */
export function refuseSigner(id: string, login: string, person: Person, approvers: string[]): Refusal | null {
  const isNamed = approvers.some((name) => sameLogin(name, login) || person.teams.includes(name));
  if (isNamed || approvers.length === 0) return null;
  const hiddenTeams = approvers.filter((name) => person.hiddenTeams.includes(name));
  return { kind: "not-an-approver", id, approvers, hiddenTeams };
}

/** Why we know that this person cannot sign, without their having tried. */
export function whyBarred(login: string, { rules, pull, facts, approvers }: State) {
  const allowsOwn = rules.config.approval["allow-author"];
  if (sameLogin(login, pull.author.login) && (facts.outsider || !allowsOwn)) return "author";
  const person = approvers?.get(login);
  return person?.role === "none" ? "no-access" : person?.pushed && !allowsOwn ? "pushed" : null;
}

type Wanted = Pick<Checklist, "approvers" | "approvals" | "missing">;

/** All that a checklist still needs: enough signatures, and one from each set of owners. */
export const wantedFor = (checklist: Checklist): Wanted[] => [
  checklist,
  ...checklist.unsignedParts.map(({ approvers }) => ({ approvers, approvals: [], missing: 1 })),
];

/** The approvers of a checklist who may still sign it. Null if they cannot be counted, as in a team. */
export function ableSigners({ approvers, approvals }: Wanted, state: State): string[] | null {
  if (approvers.length === 0 || approvers.some((name) => name.includes("/"))) return null;
  const distinct = approvers.filter((name, n) => approvers.findIndex((other) => sameLogin(other, name)) === n);
  return distinct.filter(
    (name) => name !== NO_OWNER && !whyBarred(name, state) && !approvals.some(({ by }) => sameLogin(by, name)),
  );
}

export const lacksSigners = (checklist: Checklist, state: State): boolean =>
  wantedFor(checklist).some((wanted) => (ableSigners(wanted, state)?.length ?? Infinity) < wanted.missing);
