import { suggest } from "../../base/suggest.ts";
import { plain } from "../../base/text.ts";
import { type Person, sameLogin } from "../pull/pull.ts";
import type { Showing, Signed, Weight } from "../record/record.ts";
import type { Refusal } from "../record/refusal.ts";
import { REVIEW, reviewCauses, reviewStamp } from "../requirements/review.ts";
import { signatures } from "../requirements/signature.ts";
import { signersOf } from "../requirements/signers.ts";
import { checklistComments, isWorkedThrough, ticksNow } from "../state/checklist-comments.ts";
import { inForce, mayLift } from "../state/in-force.ts";
import { isHeld, neverRuns, type State } from "../state/state.ts";
import type { Request } from "./requests.ts";
import { seenBy, showingNow } from "./showings.ts";
import { refuseSigner } from "./who-may.ts";
import { DECLINES, type Named, readApproval, unknownWords } from "./words.ts";

const idsOf = (checklists: Signed[]) => checklists.map(({ id }) => id);

/** The checklists that its author could see, as far as they are still what they were. */
function onOffer(request: Request, seen: Showing, lifts: boolean, state: State): Signed[] {
  const offered = [...seen.checklists];
  // Whoever lifts a rejection has dealt with it, even before the summary lists it under `review`.
  if (lifts && !offered.some(({ id }) => id === REVIEW)) offered.push({ id: REVIEW, stamp: reviewStamp([], state) });
  const newerCause = reviewCauses(state).some((cause) => "at" in cause && cause.at >= request.at);
  const current = showingNow(state).checklists;
  return offered.filter(
    ({ id, stamp }) => !(id === REVIEW && newerCause) && current.some((now) => now.id === id && now.stamp === stamp),
  );
}

/** Without the signatures of others that the summary did not show yet. */
function asKnownTo(request: Request, state: State): State {
  const decisions = state.record.decisions.filter(
    ({ by, shownAt }) => sameLogin(by, request.by.login) || (shownAt !== null && (shownAt ?? 0) < request.at),
  );
  return { ...state, record: { ...state.record, decisions } };
}

/** Whether words may be a slip for this checklist's id, or its title. */
function resembles(words: string, id: string, { rules }: State): boolean {
  const title = rules.cycles.find((cycle) => cycle.id === id)?.title ?? id;
  return [id, title].some((name) => suggest(words.slice(0, name.length), [name]));
}

/** Which checklists it means. Doubt about that signs nothing. */
function meant(
  request: Request,
  { ids, rest }: Named,
  seen: Showing,
  offered: Signed[],
  state: State,
): Signed[] | Refusal {
  // One that has changed, gone or been signed since may be the one that was meant.
  const outdated = seen.checklists.filter(({ id }) => !idsOf(offered).includes(id));
  const then = asKnownTo(request, state);
  const waiting = idsOf([...offered, ...outdated].filter((checklist) => signatures(checklist, then).missing > 0));
  const thread = state.record.checklists.find(({ comment }) => comment === request.thread)?.id;
  const named = ids.length > 0 ? ids : thread === undefined ? [] : [thread];

  if (DECLINES.test(rest)) return { kind: "takes-back" };
  const mayNameOne =
    waiting.length > 1 || seen.checklists.some(({ id }) => !waiting.includes(id) && resembles(rest, id, state));
  if (rest !== "" && mayNameOne && (thread === undefined || ids.length > 0))
    return { kind: "unknown-checklist", ...unknownWords(rest, waiting), waiting };
  // It may have been some checklist's thread, whose first comment was deleted since.
  if (named.length === 0 && request.thread !== undefined && offered.length > 0)
    return { kind: "unknown-thread", ids: idsOf(offered) };
  const absent = named.find((id) => !idsOf(offered).includes(id));
  if (absent !== undefined) return { kind: "not-waiting", id: absent };
  return named.length > 0 ? offered.filter(({ id }) => named.includes(id)) : offered;
}

function whyNothingWaits(state: State): Refusal {
  if (isHeld(state)) return { kind: neverRuns(state) ? "forks-never" : "held" };
  if (state.pull.draft) return { kind: "draft" };
  return { kind: showingNow(state).checklists.length > 0 ? "checklists-changed" : "nothing-waits" };
}

/** For an `/approve` by someone who is allowed to give one at all. */
export function weighApproval(request: Request, person: Person, state: State): Weight {
  const { rules, pull } = state;
  const heads = [pull.head, ...state.record.shown.map(({ head }) => head)];
  const { ids, sha, rest } = readApproval(request.words, [...rules.cycles.map(({ id }) => id), REVIEW], heads);
  const commit = sha ?? request.commit ?? null;
  if (rules.config.approval["require-sha"] && commit === null)
    return { refused: { kind: "needs-commit", head: pull.head } };
  const seen = seenBy(request, commit, state);
  if ("kind" in seen) return { refused: seen };

  const maintainer = person.role === "admin" || person.role === "maintain";
  const rejections = inForce(state, "reject");
  const lifts = rejections.some((rejection) => mayLift(rejection, { by: request.by.login, maintainer }));
  if (rejections.length > 0 && !lifts)
    return { refused: { kind: "rejection-stands", by: [...new Set(rejections.map(({ by }) => by))] } };

  const offered = onOffer(request, seen, lifts, state);
  if (offered.length === 0 && !lifts) return { refused: whyNothingWaits(state), quiet: request.via === "review" };
  const wanted = meant(request, { ids, rest }, seen, offered, state);
  if (!Array.isArray(wanted)) return { refused: wanted };

  // Signing only what is signed already would look like success, while what waits is somebody else's to sign.
  const refusalOf = ({ id }: Signed) => refuseSigner(id, request.by.login, person, signersOf(id, state).approvers);
  const waiting = wanted.filter((checklist) => signatures(checklist, state).missing > 0);
  const [refused, ...others] = (waiting.length > 0 ? waiting : wanted).map(refusalOf);
  if (!lifts && refused && others.every(Boolean)) return { refused };
  const signs = wanted.filter((checklist) => !refusalOf(checklist));

  const altered = checklistComments(state).filter(({ id, altered }) => altered && idsOf(signs).includes(id));
  if (altered.length > 0) return { refused: { kind: "altered", ids: altered.map(({ id }) => id) } };
  const unticked = signs.filter((one) => rules.config.approval["require-ticks"] && !isWorkedThrough(one, state));
  if (unticked.length > 0) return { refused: { kind: "unticked", ids: idsOf(unticked) } };

  return {
    change: seen.change,
    head: seen.head,
    branch: seen.branch,
    signs,
    maintainer,
    ...(rules.owners && { teams: person.teams }),
    shownAt: null,
    text: plain(`${rest} ${request.note}`, 500),
    ticks: ticksNow(state).filter(({ id }) => idsOf(signs).includes(id)),
  };
}
