import { useEffect, useRef, useState } from "preact/hooks";
import { SECOND } from "../../../base/duration.ts";
import { type Card, COLUMN_NAMES } from "../board.ts";
import { useActions } from "./actions.ts";

const SHOWN_FOR_MS = 6 * SECOND;
const MOST_LINES = 3;

/** Tells of each answer once, since its card may have moved out of sight. */
export function Toasts({ cards }: { cards: Card[] }) {
  const { answerOn } = useActions();
  const told = useRef<number[]>([]);
  const [lines, setLines] = useState<string[]>([]);

  useEffect(() => {
    const answered = cards.filter((card) => ["counted", "refused", "failed"].includes(answerOn(card)?.state ?? ""));
    const news = answered.filter(({ number }) => !told.current.includes(number));
    told.current = answered.map(({ number }) => number);
    const describe = (card: Card) =>
      answerOn(card)?.state === "counted"
        ? `#${card.number} is in ${COLUMN_NAMES[card.column]}. ${answerOn(card)?.text}`
        : `Your decision on #${card.number} did not go through. Its card says why.`;
    if (news.length > MOST_LINES) setLines([`${news.length} of your decisions have an answer on their cards.`]);
    else if (news.length > 0) setLines(news.map(describe));
  });

  useEffect(() => {
    const timer = lines.length > 0 ? setTimeout(() => setLines([]), SHOWN_FOR_MS) : undefined;
    return () => clearTimeout(timer);
  }, [lines]);

  return (
    <div class="toasts" role="status">
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </div>
  );
}
