import { effect, signal } from "@preact/signals";
import { SECOND } from "../../../base/duration.ts";
import { type Card, COLUMN_NAMES } from "../board.ts";
import { without } from "./state/by-number.ts";
import { answerOn } from "./state/decisions.ts";
import { cards } from "./state/reading.ts";

const SHOWN_FOR_MS = 6 * SECOND;
const MOST_LINES = 3;

const lines = signal<string[]>([]);
let told: Card[] = [];
let timer: number | undefined;

const describe = (card: Card) =>
  answerOn(card)?.state === "passed"
    ? `#${card.number} is in ${COLUMN_NAMES[card.column]}. ${answerOn(card)?.text}`
    : `Your decision on #${card.number} did not go through. Its card says why.`;

// Tells of each answer once, since its card may have moved out of sight.
effect(() => {
  const answered = cards.value.filter((card) => ["passed", "failed"].includes(answerOn(card)?.state ?? ""));
  const news = without(answered, told).map(describe);
  told = answered;
  if (news.length === 0) return;
  lines.value = news.length > MOST_LINES ? [`${news.length} of your decisions have an answer on their cards.`] : news;
  clearTimeout(timer);
  timer = setTimeout(() => (lines.value = []), SHOWN_FOR_MS);
});

export const Toasts = () => (
  <div class="toasts" role="status">
    {lines.value.map((line) => (
      <p key={line}>{line}</p>
    ))}
  </div>
);
