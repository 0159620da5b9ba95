// Who is to be asked for a review. Who has been is read from GitHub and not from the record, so that neither a lost
// reply nor a lost record has anyone asked twice.

import { whyBarred } from "./commands/who-may.ts";
import type { Judged } from "./judge.ts";
import { afterMarker, isOurs, readMarker } from "./pull/markers.ts";
import { type Pull, sameLogin } from "./pull/pull.ts";
import type { Decision } from "./record/record.ts";
import type { Checklist } from "./requirements/signature.ts";
import { checklistComments } from "./state/checklist-comments.ts";
import type { State } from "./state/state.ts";

export interface Asked {
  /** A login, or `org/team`. */
  name: string;
  at: number;
}

export interface Ask {
  name: string;
  checklists: Checklist[];
}

export const isTeam = (name: string): boolean => name.includes("/");

/** The notices that stand in for a request. */
export const askNotices = ({ comments, identity }: Pull) =>
  comments.filter((one) => isOurs(one, identity, "notice") && String(readMarker(one.body).key).startsWith("ask "));

/** A notice begins with those whom it is for. */
export const askedByNotice = (pull: Pull): Asked[] =>
  askNotices(pull).flatMap(({ body, createdAt }) =>
    [...afterMarker(body).matchAll(/\s*@(\S+)/gy)].map(([, name = ""]) => ({ name, at: createdAt })),
  );

/** Until somebody has answered, one request stands for all that waits for them. */
function isDueAgain({ name, at: askedAt }: Asked, checklist: Checklist, state: State): boolean {
  const { decisions, shown } = state.record;
  const theirs = decisions.filter(
    ({ kind, by, refused }) =>
      (kind === "approve" || kind === "reject") && !refused && (isTeam(name) || sameLogin(by, name)),
  );
  const wasDropped = (decision: Decision) =>
    decision.signs?.some(({ id }) => id === checklist.id) && !checklist.approvals.some(({ by }) => by === decision.by);
  const answers = theirs.filter(({ at }) => at > askedAt);
  if (answers.some((answer) => answer.kind === "reject" || wasDropped(answer))) return true;

  // They have signed something else. This is news to them if it came, or lost their signature, after that.
  const answeredAt = answers.at(-1)?.at;
  if (answeredAt === undefined || (shown.at(-1)?.at ?? Infinity) <= answeredAt) return false;
  const posted = checklistComments(state).find(({ id }) => id === checklist.id);
  return theirs.some(wasDropped) || (posted?.comment.createdAt ?? Infinity) > answeredAt;
}

/** People are asked once the machines are done, since the push that mends a failure would drop their signature. */
export function asksDue({ state, verdict }: Judged, asked: Asked[]): Ask[] {
  const asks = new Map<string, Ask>();
  for (const checklist of verdict.reason.kind === "needs-people" ? verdict.checklists : []) {
    const { unsignedParts, approvers } = checklist;
    const wanted = new Set(unsignedParts.length > 0 ? unsignedParts.flatMap((part) => part.approvers) : approvers);
    for (const name of checklist.state === "unsigned" ? wanted : []) {
      const isThem = (login: string) => sameLogin(login, name);
      const isName = /^[\w-]+(\/[\w.-]+)?$/.test(name);
      if (!isName || isThem(state.pull.author.login) || whyBarred(name, state)) continue;
      if (checklist.approvals.some(({ by }) => isThem(by))) continue;
      const [last] = asked.filter((one) => isThem(one.name)).sort((a, b) => b.at - a.at);
      if (last && !isDueAgain(last, checklist, state)) continue;
      const earlier = asks.get(name.toLowerCase())?.checklists ?? [];
      asks.set(name.toLowerCase(), { name, checklists: [...earlier, checklist] });
    }
  }
  return [...asks.values()];
}
