// Cards, and what is kept about them, are told apart by number, since each reading of the board makes them anew.
type Numbered = { number: number };

export const find = <T extends Numbered>(cards: T[], { number }: Numbered) =>
  cards.find((card) => card.number === number);

export const has = (cards: Numbered[], card: Numbered): boolean => find(cards, card) !== undefined;

export const without = <T extends Numbered>(cards: T[], others: Numbered[]) =>
  cards.filter((card) => !has(others, card));

export const nameCards = (cards: Numbered[]): string =>
  cards.length === 1 ? `#${cards[0]?.number}` : `${cards.length} cards`;
