// The cards chosen and decided on this page, and what the gate said to each. A chosen card is kept as it was then,
// so that a decision names that head, whatever is pushed before it is posted.
import { computed, signal } from "@preact/signals";
import { MINUTE } from "../../../../base/duration.ts";
import { messageOf } from "../../../../base/problem.ts";
import type { BoardCommand, Card, Posted, Seen } from "../../board.ts";
import { find, has, without } from "./by-number.ts";
import { askServer, cards, reading } from "./reading.ts";

/** A runner can take this long to start. */
const USUAL_ANSWER_MS = 2 * MINUTE;

const NOUNS = { approve: "approval", reject: "rejection" };

export type NotPosted = Extract<Posted, { error: string }>;

export const picked = signal<Card[]>([]);
export const selected = computed(() => picked.value.filter((card) => has(cards.value, card)));
export const opened = signal<Card | null>(null);
/** The cards for which a dialog asks the reason. */
export const rejecting = signal<Card[] | null>(null);
/** Of the last batch. */
export const notPosted = signal<NotPosted[]>([]);
const sent = signal<(Seen & { kind: BoardCommand["kind"]; at: number; posted?: Posted })[]>([]);

// A loop card that closed will come back under the same number, with nothing decided.
cards.subscribe((now) => (sent.value = sent.value.filter((card) => has(now, card))));

export const isSelected = (card: { number: number }): boolean => has(selected.value, card);

export function toggle(card: Card): void {
  picked.value = has(picked.value, card) ? without(picked.value, [card]) : [...picked.value, card];
}

/** Gives the cards whose comment could not be posted. Those that were selected stay so, ready for another try. */
export async function decide(decision: BoardCommand, chosen: Card[]): Promise<NotPosted[]> {
  const seen = chosen.map(({ number, head }) => ({ number, head }));
  const wereSelected = chosen.filter(isSelected);
  const keep = (results: Posted[]) => {
    const latest = seen.map((card) => ({ ...card, kind: decision.kind, at: Date.now(), posted: find(results, card) }));
    sent.value = [...without(sent.value, seen), ...latest];
  };
  picked.value = without(picked.value, chosen);
  keep([]);
  const results = await askServer<Posted[]>("decisions", { decision, cards: seen }).catch((error: unknown) =>
    seen.map(({ number }) => ({ number, error: messageOf(error) })),
  );
  keep(results);
  notPosted.value = results.flatMap((posted) => ("error" in posted ? posted : []));
  const again = wereSelected.filter((card) => has(notPosted.value, card));
  picked.value = [...without(picked.value, again), ...again];
  return notPosted.value;
}

export const approve = (chosen: Card[], note = "") => void decide({ kind: "approve", note }, chosen);
export const reject = (chosen: Card[]) => void (rejecting.value = chosen);

export function answerOn(card: Card) {
  const last = find(sent.value, card);
  if (!last) return null;
  const { kind, head, at, posted } = last;
  const yours = `Your ${NOUNS[kind]}`;
  if (!posted) return { state: "running", text: `Posting your ${NOUNS[kind]}…` };
  if ("error" in posted) return { state: "failed", text: `${yours} was not posted. ${posted.error}` };
  const weighed = card.decisions.find(({ source }) => source === posted.source);
  if (weighed?.refused) return { state: "failed", text: `${yours} did not count. ${weighed.refused}` };
  if (weighed) return head === card.head ? { state: "passed", text: `${yours} counted.` } : null;
  if (reading.value.triedAt - at < USUAL_ANSWER_MS)
    return { state: "running", text: `${yours} is posted. Waiting for the gate…` };
  const text = `${yours} is posted, but the gate has not answered. \`verify-cycles doctor\` may say why.`;
  return { state: "warning", text };
}

/** A decision from this page is on its way. */
export const isPending = (card: Card): boolean => answerOn(card)?.state === "running";

export const isDecidable = (card: Card): boolean => card.waitsForApproval && !isPending(card);
