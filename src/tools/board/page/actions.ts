import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Card, Seen } from "../board.ts";
import type { GateAnswer } from "./use-decisions.ts";

/** What any part of the page can do with a card. */
export interface Actions {
  approve: (cards: Seen[], note?: string) => void;
  /** Asks for the reason first. */
  reject: (cards: Seen[]) => void;
  open: (card: Card) => void;
  toggle: (card: Card) => void;
  isSelected: (card: Card) => boolean;
  /** It waits for a decision, and none from this page is on its way. */
  isDecidable: (card: Card) => boolean;
  answerOn: (card: Card) => GateAnswer | null;
  startDrag: (event: PointerEvent, card: Card) => void;
}

export const ActionsContext = createContext(null) as Context<Actions | null>;

export function useActions(): Actions {
  const actions = useContext(ActionsContext);
  if (!actions) throw new Error("A card is outside the board.");
  return actions;
}

/** A decision names this head, whatever is pushed before it is posted. */
export const seen = ({ number, head }: Card): Seen => ({ number, head });

export const nameCards = (cards: { number: number }[]): string =>
  cards.length === 1 ? `#${cards[0]?.number}` : `${cards.length} cards`;
