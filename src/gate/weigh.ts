import { CONFIG_FILE } from "../config/config.ts";
import { type Person, sameLogin } from "./pull.ts";
import { type Decision, PHASES, type PullRecord } from "./record.ts";
import { type Request, sourceOf } from "./requests.ts";
import { commandResult } from "./results.ts";
import { stampOf } from "./rules.ts";
import { rerun } from "./runs.ts";
import { selectedCycles } from "./selections.ts";
import { seenBy, shownBefore } from "./showings.ts";
import { iterationOf, rejectionsIn } from "./standing.ts";
import type { State } from "./state.ts";
import { clip, code, plain } from "./text.ts";
import { ticksNow, weighApproval } from "./weigh-approval.ts";
import { suggestId, takeId, takeIds } from "./words.ts";

type Weight = Partial<Decision>;

const OPENING: Decision["kind"][] = ["approve", "waive", "override"];
const NOBODY: Person = { role: "none", pushed: false, teams: [], hiddenTeams: [] };

const isOwn = (request: Request, person: Person, { pull }: State) =>
  person.pushed || sameLogin(request.by.login, pull.author.login);

/** Why this person cannot give this command; null if they can. */
function whyNot(request: Request, person: Person, state: State): string | null {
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

/** A reason may well mention a commit, so only a first word that is one of this pull request's heads names it. */
function takeHead(words: string, { record, pull }: State): { head?: string; rest: string } {
  const [, sha, rest = ""] = /^([0-9a-f]{7,64})(?:\s+(.*))?$/.exec(words) ?? [];
  const head = sha && [pull.head, ...record.shown.map(({ head }) => head)].find((head) => head.startsWith(sha));
  return head ? { head, rest } : { rest: words };
}

function readRejection({ note, ...request }: Request, state: State): Pick<Decision, "text" | "from"> {
  const words = takeHead(request.words, state).rest;
  const flag = new RegExp(`(?:^|\\s)(?:--|—)from[= ]+(${PHASES.join("|")})\\b`, "i").exec(words);
  const from = PHASES.find((phase) => phase === flag?.[1]?.toLowerCase()) ?? "plan";
  return { from, text: clip(`${words.replace(flag?.[0] ?? "", "").trim()}\n${note}`.trim(), 2000) };
}

function weighRejection(request: Request, state: State): Weight {
  const earlier = shownBefore(state, request.at);
  const commit = takeHead(request.words, state).head ?? request.commit;
  const seen = commit === undefined ? earlier.at(-1) : earlier.findLast(({ head }) => head === commit);
  // Where we cannot tell what was rejected, it is what is here now.
  const change = seen?.change ?? state.facts.fingerprint;
  const iteration = iterationOf({ ...state, facts: { ...state.facts, fingerprint: change } });
  return { ...readRejection(request, state), change, iteration, ticks: ticksNow(state) };
}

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

/** Follows what became of the comments behind earlier decisions. A rejection outlives its comment; a signature does not. */
export function followEdits(requests: Request[], state: State): PullRecord {
  const { record, pull } = state;
  const current = new Map(requests.map((request) => [request.id, request]));
  const editedByOthers = new Set(
    pull.comments.filter(({ editor, author }) => editor !== null && editor !== author.login).map(sourceOf),
  );
  const decisions = record.decisions.map((decision) => {
    const request = current.get(decision.id);
    if (decision.refused !== undefined) return decision;
    if (OPENING.includes(decision.kind) && (!request || request.edited)) return { ...decision, withdrawn: true };
    // We ask for a missing reason, and an edit is a natural way to give it.
    const givesReason = decision.kind === "reject" && !decision.text && request && !editedByOthers.has(decision.source);
    return givesReason ? { ...decision, ...readRejection(request, state) } : decision;
  });
  return { ...record, decisions };
}
