import { plain } from "../../base/text.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { type Person, sameLogin } from "../pull/pull.ts";
import type { Decision, PullRecord, Run, Signed, Weight } from "../record/record.ts";
import type { Refusal } from "../record/refusal.ts";
import { isWaivable } from "../requirements/result.ts";
import { REVIEW } from "../requirements/review.ts";
import { automatedResult } from "../requirements/rows.ts";
import { forgetFallbacks, selectedCycles } from "../state/selections.ts";
import { signedAs } from "../state/stamps.ts";
import { neverRuns, type State } from "../state/state.ts";
import type { Request } from "./requests.ts";
import { seenBy } from "./showings.ts";
import { weighApproval } from "./weigh-approval.ts";
import { weighRejection } from "./weigh-rejection.ts";
import { isOwn, NOBODY, refuseOnPull } from "./who-may.ts";
import { takeId, takeIds, unknownWords } from "./words.ts";

function weighWaiver(request: Request, state: State): Weight {
  const ids = state.rules.cycles.map(({ id }) => id);
  const named = takeId(request.words, ids);
  if (!named) return { refused: { kind: "needs-cycle", ...unknownWords(request.words, ids) } };
  const cycle = selectedCycles(state).find(({ id }) => id === named.id);
  const result = cycle && automatedResult(cycle, state);
  if (!result || !isWaivable(result)) return { refused: { kind: "not-failed", id: named.id } };
  return weighException(request, named.rest, state, [signedAs(cycle, state)]);
}

function weighException(request: Request, words: string, state: State, signs?: Signed[]): Weight {
  const text = plain(`${words} ${request.note}`, 500);
  if (text === "") return { refused: { kind: "needs-reason", id: signs?.[0]?.id } };
  const seen = seenBy(request, request.commit ?? null, state);
  return "kind" in seen ? { refused: seen } : { signs, text, change: seen.change, branch: seen.branch };
}

const isAll = (words: string): boolean => words.trim().toLowerCase() === "all";

/** The cycles that `/verify` or a dispatch names. */
export function readForced(words: string, { cycles }: Rules): string[] | Refusal {
  const known = cycles.map(({ id }) => id);
  // Nothing starts a workflow that its `paths` have left out, so such a cycle would wait for ever.
  if (isAll(words)) return cycles.filter(({ jobs }) => jobs.every((job) => job.anyPath)).map(({ id }) => id);
  const { ids, rest } = takeIds(words, known);
  const likely = [...known, "all", "allow", "waive", "override", "approve", "reject"];
  return rest === "" ? ids : { kind: "unknown-cycle", ...unknownWords(rest, likely) };
}

/** The cycles of each `/verify` among these that counted. No cycle stands for any. */
export const askedIn = (requests: Request[], { record, rules }: State): string[][] =>
  requests
    .filter(({ kind, id }) => kind === "verify" && record.decisions.some((one) => one.id === id && !one.refused))
    .map(({ words }) => (isAll(words) ? [] : readForced(words, rules)))
    .filter((ids) => Array.isArray(ids));

/** With no ids, forgets what did not pass. With ids, selects those cycles and forgets their results. */
export function askAgain(record: PullRecord, ids: string[], by: string): PullRecord {
  const again = (run: Run) =>
    run.state !== "running" && (ids.length > 0 ? ids.includes(run.id) : run.state !== "passed");
  return {
    ...(ids.length > 0 ? record : forgetFallbacks(record)),
    runs: record.runs.filter((run) => !again(run)),
    forced: [...record.forced.filter(({ id }) => !ids.includes(id)), ...[...new Set(ids)].map((id) => ({ id, by }))],
  };
}

/** A withdrawal that names checklists takes back what was given for one of them, and otherwise all. */
function isTakenBack({ kind, by, refused, withdrawn, signs = [] }: Decision, request: Request, { rules }: State) {
  if (kind !== (request.withdraws ?? "approve") || refused || withdrawn || !sameLogin(by, request.by.login))
    return false;
  const { ids } = takeIds(request.words, [...rules.cycles.map(({ id }) => id), REVIEW]);
  return ids.length === 0 || signs.some(({ id }) => ids.includes(id));
}

function weightOf(request: Request, person: Person, state: State): Weight & { forced?: string[] } {
  const refused = refuseOnPull(request, person, state);
  if (refused)
    return { refused, quiet: (request.via === "review" || request.doubt === "unclear") && person.role === "none" };
  switch (request.kind) {
    case "approve":
      return { own: isOwn(request, person, state), ...weighApproval(request, person, state) };
    case "withdraw":
      return state.record.decisions.some((decision) => isTakenBack(decision, request, state))
        ? {}
        : { refused: { kind: "nothing-signed" }, quiet: request.via === "label" };
    case "reject":
      return weighRejection(request, state);
    case "waive":
      return weighWaiver(request, state);
    case "override":
      return weighException(request, request.words, state);
    case "verify": {
      const forced = readForced(request.words, state.rules);
      return Array.isArray(forced) ? { forced } : { refused: forced };
    }
    case "allow":
      return neverRuns(state) ? { refused: { kind: "forks-never" } } : {};
  }
}

/** Weighs each request once, in order, and keeps the outcome. A later change of someone's role rewrites no history. */
export function weighRequests(requests: Request[], people: Map<string, Person>, start: State): PullRecord {
  let { record } = start;
  for (const request of requests) {
    const { id, kind, source, via, at } = request;
    const by = request.by.login;
    const { forced, ...weight } = weightOf(request, people.get(by) ?? NOBODY, { ...start, record });
    const quiet = weight.quiet || request.answer !== undefined || undefined;
    const takesBack = (decision: Decision) =>
      kind === "withdraw" && !weight.refused && isTakenBack(decision, request, start);
    const earlier = record.decisions.map((decision) =>
      takesBack(decision) ? { ...decision, withdrawn: true } : decision,
    );
    record = { ...record, decisions: [...earlier, { id, kind, source, via, at, by, ...weight, quiet }] };
    if (forced) record = askAgain(record, forced, by);
  }
  return record;
}
