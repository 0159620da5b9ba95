import { clip } from "../../base/text.ts";
import { type Decision, PHASES, type Weight } from "../record/record.ts";
import { ticksNow } from "../state/checklist-comments.ts";
import { iterationOf } from "../state/in-force.ts";
import type { State } from "../state/state.ts";
import type { Request } from "./requests.ts";
import { shownBefore } from "./showings.ts";

/** A reason may well mention a commit, so only a first word that is one of this pull request's heads names it. */
function takeHead(words: string, { record, pull }: State): { head?: string; rest: string } {
  const [, sha, rest = ""] = /^([0-9a-f]{7,64})(?:\s+(.*))?$/.exec(words) ?? [];
  const head = sha && [pull.head, ...record.shown.map(({ head }) => head)].find((head) => head.startsWith(sha));
  return head ? { head, rest } : { rest: words };
}

export function readRejection({ note, ...request }: Request, state: State): Pick<Decision, "text" | "from"> {
  const words = takeHead(request.words, state).rest;
  const flag = new RegExp(`(?:^|\\s)(?:--|—)from[= ]+(${PHASES.join("|")})\\b`, "i").exec(words);
  const from = PHASES.find((phase) => phase === flag?.[1]?.toLowerCase()) ?? "plan";
  return { from, text: clip(`${words.replace(flag?.[0] ?? "", "").trim()}\n${note}`.trim(), 2000) };
}

export function weighRejection(request: Request, state: State): Weight {
  const earlier = shownBefore(state, request.at);
  const commit = takeHead(request.words, state).head ?? request.commit;
  const seen = commit === undefined ? earlier.at(-1) : earlier.findLast(({ head }) => head === commit);
  // Where we cannot tell what was rejected, it is what is here now.
  const change = seen?.change ?? state.facts.fingerprint;
  const iteration = iterationOf({ ...state, facts: { ...state.facts, fingerprint: change } });
  // An earlier change's files are not known, but a later push has left most of them as they were.
  const { marks } = state.facts;
  const edited = request.editor && { by: request.editor, inCommentOf: request.by.login };
  return { ...readRejection(request, state), ...edited, change, iteration, marks, ticks: ticksNow(state) };
}
