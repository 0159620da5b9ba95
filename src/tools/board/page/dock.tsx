// What must be seen wherever the page is scrolled to. It floats, so that its coming and going moves no card.
import { effect, signal } from "@preact/signals";
import { SECOND } from "../../../base/duration.ts";
import { type Card, COLUMN_NAMES } from "../board.ts";
import { Button, Note, Trouble, Warning } from "./parts.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import { answerOn, UNDER_WAY } from "./state/answers.ts";
import { grouped, listCards, nameCards, without } from "./state/by-number.ts";
import { cards, isOverdue, reading, refresh } from "./state/reading.ts";
import { held, sentFor, undo } from "./state/sending.ts";

const SHOWN_FOR_MS = 6 * SECOND;
const MOST_LINES = 3;

const lines = signal<string[]>([]);
let told: Card[] | undefined;
let timer: number | undefined;

// Tells once of each decision that counted, since its card may have moved out of sight.
effect(() => {
  if (!reading.value.board) return;
  const counted = cards.value.filter((card) => answerOn(card)?.state === "passed");
  const news = without(counted, told ?? counted);
  told = counted;
  if (news.length === 0) return;
  lines.value =
    news.length > MOST_LINES
      ? [`Your decisions on ${listCards(news)} counted.`]
      : news.map((card) => `#${card.number} is in ${COLUMN_NAMES[card.column]}. ${answerOn(card)?.text}`);
  clearTimeout(timer);
  timer = setTimeout(() => (lines.value = []), SHOWN_FOR_MS);
});

const dismissed = signal<string[]>([]);
const keyOf = (card: Card) => `${card.number} ${sentFor(card)?.at}`;

/** A decision that came to nothing is told until it is dismissed. */
function Failures() {
  const failed = cards.value.filter(
    (card) => answerOn(card)?.state === "failed" && !dismissed.value.includes(keyOf(card)),
  );
  if (failed.length === 0) return null;
  return (
    <section class="floating trouble" aria-label="Decisions that did not count">
      <div role="alert">
        {grouped(failed, (card) => answerOn(card)?.text).map(([text, cards]) => (
          <Note key={text} state="failed" text={`${listCards(cards)}: ${text}`} />
        ))}
      </div>
      <Button onClick={() => (dismissed.value = [...dismissed.value, ...failed.map(keyOf)])}>Dismiss</Button>
    </section>
  );
}

export function Staleness() {
  const { error } = reading.value;
  if (error) return <Trouble text={error} retry={refresh} />;
  if (!isOverdue.value) return null;
  return (
    <div role="status">
      <Warning text="GitHub is not answering, so what you see may be stale." />
    </div>
  );
}

export const Dock = () => (
  <div class="dock">
    <div class="toasts" role="status">
      {lines.value.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </div>
    <div class="floating">
      <Staleness />
    </div>
    <Failures />
    {held.value
      .filter(({ cards }) => cards.length > 1)
      .map(({ decision, cards }) => (
        <div key={listCards(cards)} class="floating trouble">
          <Note state="running" text={`${UNDER_WAY[decision.kind]} ${nameCards(cards)}…`} />
          <Button data-decides aria-keyshortcuts="u" onClick={() => undo(cards)}>
            Undo all
          </Button>
        </div>
      ))}
    <SelectionBar />
  </div>
);
