import { code, listed, plain } from "../../base/text.ts";
import { describeApprovers, signatures } from "../checklists.ts";
import { type Person, sameLogin, shortSha } from "../pull.ts";
import type { Showing, Signed, Weight } from "../record/record.ts";
import { REVIEW, reviewCauses, reviewStamp } from "../review.ts";
import { approversOf } from "../rules.ts";
import { seenBy, showingNow } from "../showings.ts";
import { isHeld, type State } from "../state.ts";
import { isWorkedThrough, ticksNow } from "../worksheets.ts";
import { mayLift, standingRejections } from "./in-force.ts";
import type { Request } from "./requests.ts";
import { suggestId, takeIds, takeSha } from "./words.ts";

const names = (checklists: Signed[]) =>
  listed(
    checklists.map(({ id }) => code(id)),
    "and",
    10,
  );

/** The checklists that its author could see, as far as they are still what they were. */
function onOffer(request: Request, seen: Showing, lifts: boolean, state: State): Signed[] {
  const offered = [...seen.checklists];
  // Whoever lifts a rejection has dealt with it, even before the summary lists it under `review`.
  if (lifts && !offered.some(({ id }) => id === REVIEW)) offered.push({ id: REVIEW, stamp: reviewStamp([], state) });
  const newerCause = reviewCauses(state).some(({ at }) => at !== undefined && at >= request.at);
  const current = showingNow(state).checklists;
  return offered.filter(
    ({ id, stamp }) => !(id === REVIEW && newerCause) && current.some((now) => now.id === id && now.stamp === stamp),
  );
}

/** Which checklists it means, or a question back. Doubt about that signs nothing. */
function meant(
  request: Request,
  ids: string[],
  words: string,
  seen: Showing,
  offered: Signed[],
  state: State,
): Signed[] | string {
  // One that has changed or gone since may be the one that was meant.
  const outdated = seen.checklists.filter(({ id }) => !offered.some((checklist) => checklist.id === id));
  const waiting = [...offered, ...outdated].filter((checklist) => signatures(checklist, state).missing > 0);
  const thread = state.record.checklists.find(({ comment }) => comment === request.thread)?.id;
  const named = ids.length > 0 ? ids : thread === undefined ? [] : [thread];
  const choices = `Write \`/approve\` in the conversation for all, or name some of ${names(waiting)}. A note goes on the next line.`;

  if (/^(cancel|undo|revoke|no|not)\b/i.test(words)) return "To take an approval back, write `/reject REASON`.";
  if (words !== "" && waiting.length > 1 && (thread === undefined || ids.length > 0)) {
    const ids = waiting.map(({ id }) => id);
    return `${code(words)} is not a checklist, so nothing was signed.${suggestId(words, ids)} ${choices}`;
  }
  // It may have been some checklist's thread, whose first comment was deleted since.
  if (named.length === 0 && request.thread !== undefined && offered.length > 0) {
    return `This thread is not a checklist's, so nothing was signed. Write \`/approve\` in the conversation, or name some of ${names(offered)}.`;
  }
  const absent = named.find((id) => !offered.some((checklist) => checklist.id === id));
  if (absent !== undefined) {
    return `${code(absent)} was not waiting for a person as it now stands. The summary says what is.`;
  }
  return named.length > 0 ? offered.filter(({ id }) => named.includes(id)) : offered;
}

function whyNotApprover({ id }: Signed, login: string, person: Person, state: State): string | null {
  const approvers = approversOf(id, state.rules);
  if (approvers.length === 0 || approvers.some((name) => sameLogin(name, login) || person.teams.includes(name)))
    return null;
  const hidden = approvers.filter((name) => person.hiddenTeams.includes(name));
  const caveat = ` Our token cannot read the members of ${listed(hidden.map(code))}: name users, or use an App token.`;
  return `Only ${describeApprovers(approvers, state)} can sign ${code(id)}.${hidden.length > 0 ? caveat : ""}`;
}

function whyNothingWaits(state: State): string {
  if (isHeld(state)) return "This fork is held, so nothing has run. Read the change, then write `/verify allow`.";
  if (state.pull.draft) return "This is a draft. Mark it ready for review, then approve.";
  if (showingNow(state).checklists.length > 0)
    return "The checklists changed after it was written. Read them and try again.";
  return "No checklist waits for a person. An approval does not stand in for a command; the summary says what does.";
}

/** For an `/approve` by someone who is allowed to give one at all. */
export function weighApproval(request: Request, person: Person, state: State): Weight {
  const { approval } = state.rules.config;
  const known = [...state.rules.cycles.map(({ id }) => id), REVIEW];
  const leading = takeIds(request.words, known);
  const { sha, rest } = takeSha(leading.rest);
  const trailing = takeIds(rest, known);
  const commit = sha ?? request.commit ?? null;
  if (approval["require-sha"] && commit === null) {
    return { refused: `An approval here must name the commit: \`/approve ${shortSha(state.pull.head)}\`.` };
  }
  const seen = seenBy(request, commit, state);
  if (typeof seen === "string") return { refused: seen };

  const maintainer = person.role === "admin" || person.role === "maintain";
  const standing = standingRejections(state);
  const lifts = standing.some((rejection) => mayLift(rejection, { by: request.by.login, maintainer }));
  if (standing.length > 0 && !lifts) {
    const rejecters = listed([...new Set(standing.map(({ by }) => by))]);
    return {
      refused: `The rejection by ${rejecters} stands. They or a maintainer can approve, or the author can push a fix.`,
    };
  }

  const offered = onOffer(request, seen, lifts, state);
  if (offered.length === 0 && !lifts) return { refused: whyNothingWaits(state), quiet: request.via === "review" };
  const wanted = meant(request, [...leading.ids, ...trailing.ids], trailing.rest, seen, offered, state);
  if (typeof wanted === "string") return { refused: wanted };

  const refusals = wanted.map((checklist) => whyNotApprover(checklist, request.by.login, person, state));
  const signs = wanted.filter((_, position) => refusals[position] === null);
  const helps = signs.some((checklist) => signatures(checklist, state).missing > 0);
  const refusal = refusals.find((why, position) => why && signatures(wanted[position] as Signed, state).missing > 0);
  if (!lifts && (signs.length === 0 || (refusal && !helps))) return { refused: refusal ?? refusals[0] ?? "" };

  const unticked = approval["require-ticks"] ? signs.filter((checklist) => !isWorkedThrough(checklist, state)) : [];
  if (unticked.length > 0) return { refused: `Tick every box of ${names(unticked)} first, then approve again.` };

  return {
    change: seen.change,
    branch: seen.branch,
    signs,
    maintainer,
    text: plain(`${trailing.rest} ${request.note}`, 500),
    ticks: ticksNow(state).filter(({ id }) => signs.some((signed) => signed.id === id)),
  };
}
