// Which cards are chosen, and which of them may be decided.
import { computed, signal } from "@preact/signals";
import type { BoardCommand, Card } from "../../board.ts";
import { isPending } from "./answers.ts";
import { find, has, without } from "./by-number.ts";
import { matches } from "./filter.ts";
import { cards, reading } from "./reading.ts";
import { asSeen, changeOn, openCard } from "./seen.ts";
import { sendSoon } from "./sending.ts";

export const picked = signal<{ number: number }[]>([]);
export const selected = computed(() => picked.value.flatMap((card) => find(cards.value, card) ?? []));
/** The cards for which a dialog asks the reason, as they were seen. */
export const rejecting = signal<Card[] | null>(null);
/** By card, until it is posted. Neither a closed dialog, an undo nor a failure loses any words. */
export const drafts = new Map<number, { reason: string; from: string }>();

export const isSelected = (card: Card): boolean => has(selected.value, card);

export function toggle(card: Card): void {
  picked.value = has(picked.value, card) ? without(picked.value, [card]) : [...picked.value, card];
}

export function isBarred({ kind, author }: Card): boolean {
  const { board, policy } = reading.value;
  return kind === "pull" && author.toLowerCase() === board?.viewer.toLowerCase() && !policy?.allowsOwn;
}

export const needsTicks = ({ kind }: Card): boolean => kind === "pull" && reading.value.policy?.needsTicks === true;

export const isDecidable = (card: Card): boolean => card.waitsForApproval && !isPending(card) && !isBarred(card);

/** Why a chosen card is left out of a decision. It follows "it" in a sentence. */
export function whyLeftOut(card: Card): string | null {
  if (changeOn(card)) return "has changed since you saw it. Open it first";
  if (!isDecidable(card)) return "no longer waits for you";
  return matches(card) ? null : "is hidden by the filter";
}

/** Selected cards that cannot be posted are selected again, ready for another try. */
export function decide(decision: BoardCommand, chosen: Card[], seen = chosen.map(asSeen)): void {
  const wereSelected = chosen.filter(isSelected);
  picked.value = without(picked.value, chosen);
  sendSoon({
    decision,
    cards: seen,
    onSent(sent) {
      for (const { number, state } of sent) if (state === "posted") drafts.delete(number);
      const again = wereSelected.filter((card) => find(sent, card)?.state === "failed");
      picked.value = [...without(picked.value, again), ...again];
    },
  });
}

const fitToDecide = (chosen: Card[]) =>
  chosen.flatMap((card) => find(cards.value, card) ?? []).filter((card) => !whyLeftOut(card));

/** From the board itself: by a button, a key, a drag or the selection. A single card that must be read first opens. */
export function approve(chosen: Card[]): void {
  const fit = fitToDecide(chosen).filter((card) => !needsTicks(card));
  const only = chosen.length === 1 && chosen[0] && find(cards.value, chosen[0]);
  if (fit.length > 0) decide({ kind: "approve", note: "" }, fit);
  else if (only) openCard(only);
}

export function askReason(chosen: Card[]): void {
  if (chosen.length > 0) rejecting.value = chosen.map((card) => ({ ...card, ...asSeen(card) }));
}

export const reject = (chosen: Card[]) => askReason(fitToDecide(chosen));
