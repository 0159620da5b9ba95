// Cards, and what is kept about them, are told apart by number, since each reading of the board makes them anew.
type Numbered = { number: number };

export const find = <T extends Numbered>(cards: T[], { number }: Numbered) =>
  cards.find((card) => card.number === number);

export const has = (cards: Numbered[], card: Numbered): boolean => find(cards, card) !== undefined;

export const without = <T extends Numbered>(cards: T[], others: Numbered[]) =>
  cards.filter((card) => !has(others, card));

export const nameCards = (cards: Numbered[]): string =>
  cards.length === 1 ? `#${cards[0]?.number}` : `${cards.length} cards`;

export const listCards = (cards: Numbered[]): string => cards.map(({ number }) => `#${number}`).join(", ");

/** Cards of which the same is to be said share a line. Those with nothing to say are left out. */
export function grouped<T>(cards: T[], say: (card: T) => string | null | undefined): [string, T[]][] {
  const texts = new Set(cards.flatMap((card) => say(card) ?? []));
  return [...texts].map((text) => [text, cards.filter((card) => say(card) === text)]);
}
