// One column's cards. While the column is in use, each keeps its place and its height, and one that leaves leaves a gap.
import { useRef } from "preact/hooks";
import type { Column } from "../../../gate/pull/pull.ts";
import { type Card, COLUMN_NAMES } from "../board.ts";
import { CardView } from "./card-view.tsx";
import { AnswerNote } from "./parts.tsx";
import { find, has, without } from "./state/by-number.ts";
import { filter } from "./state/filter.ts";
import { cards as allCards } from "./state/reading.ts";
import { openCard } from "./state/seen.ts";
import { isInUse } from "./state/steady.ts";

const WHEN_EMPTY: Record<Column, string> = {
  todo: "Nothing was sent back, and no loop cycle is due.",
  doing: "No drafts, and nothing running or failing.",
  check: "Nothing waits for a person.",
  done: "Nothing is ready to merge yet.",
};

function Gap({ card }: { card: Card }) {
  const now = find(allCards.value, card);
  return (
    <div class="gap">
      <button type="button" class="title" aria-haspopup="dialog" onClick={() => openCard(now ?? card)}>
        #{card.number} {now ? `is now in ${COLUMN_NAMES[now.column]}` : "has left the board"}
      </button>
      {now && <AnswerNote card={now} />}
    </div>
  );
}

export function CardList({ column, cards }: { column: Column; cards: Card[] }) {
  const list = useRef<HTMLDivElement>(null);
  const last = useRef({ cards, filter: filter.value });
  const standsStill = isInUse(column) && last.current.filter === filter.value;
  const kept = standsStill ? last.current.cards.map((card) => find(cards, card) ?? card) : [];
  const heights = kept.map((_, n) => list.current?.children[n]?.getBoundingClientRect().height);
  const slots = [...kept, ...without(cards, kept)];
  last.current = { cards: slots, filter: filter.value };
  return (
    <div class="cards" ref={list}>
      {slots.map((card, n) => (
        <div key={card.number} class="slot" style={{ height: heights[n] ? `${heights[n]}px` : "" }}>
          {has(cards, card) ? <CardView card={card} /> : <Gap card={card} />}
        </div>
      ))}
      {slots.length === 0 && <p class="empty">{filter.value.trim() ? "No card matches." : WHEN_EMPTY[column]}</p>}
    </div>
  );
}
