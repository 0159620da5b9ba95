import { code, plain } from "../../base/text.ts";
import type { Person } from "../pull.ts";
import type { PullRecord, Weight } from "../record/record.ts";
import { commandResult } from "../results.ts";
import { stampOf } from "../rules.ts";
import { rerun } from "../runs.ts";
import { selectedCycles } from "../selections.ts";
import { seenBy } from "../showings.ts";
import type { State } from "../state.ts";
import type { Request } from "./requests.ts";
import { weighApproval } from "./weigh-approval.ts";
import { weighRejection } from "./weigh-rejection.ts";
import { isOwn, whyNot } from "./who-may.ts";
import { suggestId, takeId, takeIds } from "./words.ts";

const NOBODY: Person = { role: "none", pushed: false, teams: [], hiddenTeams: [] };

function weighWaiver(request: Request, state: State): Weight {
  const ids = state.rules.cycles.map(({ id }) => id);
  const named = takeId(request.words, ids);
  if (!named) return { refused: `Name one cycle: \`/verify waive ID REASON\`.${suggestId(request.words, ids)}` };
  const cycle = selectedCycles(state).find(({ id }) => id === named.id);
  if (!cycle || !commandResult(cycle, state)?.waivable) {
    return { refused: `${code(named.id)} has not failed, and only a failed cycle can be waived.` };
  }
  const signs = [{ id: cycle.id, stamp: stampOf(cycle.hash, state.rules.config) }];
  return weighException(request, named.rest, `/verify waive ${plain(cycle.id)} REASON`, state, { signs });
}

function weighException(request: Request, words: string, usage: string, state: State, weight: Weight = {}): Weight {
  const text = plain(`${words} ${request.note}`, 500);
  if (text === "") return { refused: `Give the reason, which is shown on the check: \`${usage}\`.` };
  const seen = seenBy(request, request.commit ?? null, state);
  return typeof seen === "string" ? { refused: seen } : { ...weight, text, change: seen.change, branch: seen.branch };
}

/** The cycles that `/verify` or a dispatch names, or why its words cannot be read. */
export function readForced(words: string, { rules }: State): string[] | string {
  const known = rules.cycles.map(({ id }) => id);
  if (words.trim().toLowerCase() === "all") return known;
  const { ids, rest } = takeIds(words, known);
  if (rest === "") return ids;
  const hint = suggestId(rest, [...known, "all", "allow", "waive", "override", "approve", "reject"]);
  return `${code(rest)} is not a cycle.${hint} \`/verify\` alone reruns what did not pass.`;
}

function weightOf(request: Request, person: Person, state: State): Weight {
  const refused = whyNot(request, person, state);
  if (refused !== null) return { refused, quiet: request.via === "review" && person.role === "none" };
  switch (request.kind) {
    case "approve":
      return { own: isOwn(request, person, state), ...weighApproval(request, person, state) };
    case "reject":
      return weighRejection(request, state);
    case "waive":
      return weighWaiver(request, state);
    case "override":
      return weighException(request, request.words, "/verify override REASON", state);
    case "verify": {
      const forced = readForced(request.words, state);
      return typeof forced === "string" ? { refused: forced } : {};
    }
    case "allow":
      return {};
  }
}

/** Weighs each request once, in order, and keeps the outcome. A later change of someone's role rewrites no history. */
export function weighRequests(requests: Request[], people: Map<string, Person>, start: State): PullRecord {
  let { record } = start;
  for (const request of requests) {
    const state = { ...start, record };
    const { id, kind, source, via, at } = request;
    const weight = weightOf(request, people.get(request.by.login) ?? NOBODY, state);
    const quiet = weight.quiet || request.answer !== undefined || undefined;
    record = {
      ...record,
      decisions: [...record.decisions, { id, kind, source, via, at, by: request.by.login, ...weight, quiet }],
    };
    const forced = kind === "verify" && weight.refused === undefined ? readForced(request.words, state) : null;
    if (Array.isArray(forced)) record = rerun(record, forced, request.by.login);
  }
  return record;
}
