// What the person has seen of each card. Every decision is for that, and never for what the card has become since.
import { signal } from "@preact/signals";
import { attempt } from "../../../../base/attempt.ts";
import { shortSha } from "../../../../gate/pull/pull.ts";
import type { Card, Seen } from "../../board.ts";
import { cards } from "./reading.ts";

/** By the card's address. A reload shows nobody the new commits, so it must not forget the old ones. */
const seen = signal<Record<string, Required<Seen>>>(attempt(() => JSON.parse(sessionStorage.seen)) ?? {});
seen.subscribe((now) => attempt(() => sessionStorage.setItem("seen", JSON.stringify(now))));

export function markSeen(...shown: Card[]): void {
  const entries = shown.map(({ url, number, head, terms }) => [url, { number, head, terms }]);
  seen.value = { ...seen.peek(), ...Object.fromEntries(entries) };
}

// A card can be approved without being opened, so it counts as seen when it first offers that.
cards.subscribe((now) => markSeen(...now.filter((card) => card.waitsForApproval && !seen.peek()[card.url])));

export const asSeen = ({ url, number, head, terms }: Card): Required<Seen> =>
  seen.value[url] ?? { number, head, terms };

/** Null if the card is as it was seen. */
export function changeOn(card: Card): string | null {
  const { head, terms } = asSeen(card);
  if (head !== card.head) return `It has changed: \`${shortSha(card.head ?? "")}\` was pushed since you saw it.`;
  const asksMore = (card.waitsForApproval || card.column === "todo") && card.terms.some((one) => !terms.includes(one));
  return asksMore ? "It has changed: there is a checklist or a rejection that you have not seen." : null;
}

/** The card in the drawer, and the head that its reader knew before. */
export const opened = signal<{ card: Card; knew: string | null } | null>(null);

export function openCard(card: Card): void {
  opened.value = { card, knew: asSeen(card).head };
  markSeen(card);
}
