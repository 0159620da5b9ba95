// A decision's way to the server. It waits here for a few seconds, in which it can be undone.
import { batch, signal } from "@preact/signals";
import { SECOND } from "../../../../base/duration.ts";
import { messageOf } from "../../../../base/problem.ts";
import type { BoardCommand, Seen, Sent } from "../../board.ts";
import { find, has, without } from "./by-number.ts";
import { askServer, Refused, reading } from "./reading.ts";

const UNDO_MS = 5 * SECOND;

interface Held {
  decision: BoardCommand;
  cards: Seen[];
  /** Hears what the server says of these cards. */
  onSent: (sent: Sent[]) => void;
}

export const held = signal<Held[]>([]);
/** What the server has not told us of. `replaces` is the time of the decision that it knew before. */
const untold = signal<(Sent & { replaces?: number })[]>([]);
const told = signal<Sent[]>([]);

export const sentFor = (card: Seen): Sent | undefined => find(untold.value, card) ?? find(told.value, card);

// Where the server's own reply was lost, its next reading says whether the decision reached it.
reading.subscribe(({ sent, error }) => {
  if (!sent || error) return;
  told.value = sent;
  untold.value = untold.value
    .filter((one) => one.state === "posting" || find(sent, one)?.at === one.replaces)
    .map((one) => (one.state === "unsure" ? { ...one, state: "failed", error: "It did not reach the board." } : one));
});

async function send({ decision, cards, onSent }: Held, isLeaving = false): Promise<void> {
  const mark = (state: Sent["state"], error?: string) => {
    const marked = cards.map((card) => ({ ...card, kind: decision.kind, at: Date.now(), state, error }));
    untold.value = [...without(untold.value, cards), ...marked.map((one, n) => ({ ...one, replaces: before[n] }))];
  };
  const before = cards.map((card) => find(told.value, card)?.at);
  mark("posting");
  try {
    await askServer("decisions", { decision, cards }, isLeaving);
    told.value = await askServer<Sent[]>("decisions");
    untold.value = without(untold.value, cards);
  } catch (error) {
    mark(error instanceof Refused ? "failed" : "unsure", messageOf(error));
  }
  onSent(cards.flatMap((card) => sentFor(card) ?? []));
}

function release(one: Held, isLeaving = false): void {
  if (!held.value.includes(one)) return;
  batch(() => {
    held.value = held.value.filter((other) => other !== one);
    if (one.cards.length > 0) void send(one, isLeaving);
  });
}

export function sendSoon(one: Held): void {
  held.value = [...held.value, one];
  setTimeout(() => release(one), UNDO_MS);
}

export const heldFor = (card: Seen): Held | undefined => held.value.find(({ cards }) => has(cards, card));

export function undo(cards: Seen[]): void {
  for (const one of held.value) one.cards = without(one.cards, cards);
  held.value = held.value.filter((one) => one.cards.length > 0);
}

// A page that is closed, or put away on a phone, runs no timer.
const releaseAll = () => held.value.map((one) => release(one, true));
addEventListener("pagehide", releaseAll);
document.addEventListener("visibilitychange", () => document.hidden && releaseAll());
