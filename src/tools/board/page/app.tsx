import { useEffect, useState } from "preact/hooks";
import { type BoardCommand, type Card, cardsOf, type Seen } from "../board.ts";
import { type Actions, ActionsContext, seen } from "./actions.ts";
import { find, has, without } from "./by-number.ts";
import { ChartsView } from "./charts-view.tsx";
import { Columns } from "./columns.tsx";
import { Drawer } from "./drawer.tsx";
import { Button, Note, Warning } from "./parts.tsx";
import { RejectDialog } from "./reject-dialog.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import { Toasts } from "./toasts.tsx";
import { TopBar } from "./top-bar.tsx";
import { useBoard } from "./use-board.ts";
import { isPending, type NotPosted, useDecisions } from "./use-decisions.ts";
import { useDrag } from "./use-drag.ts";
import { useKeyboard } from "./use-keyboard.ts";

function ReadError({ error, onRetry }: { error: string; onRetry: () => void }) {
  return (
    <div class="banner" role="alert">
      <Note state="failed" text={error} />
      <Button onClick={onRetry}>Try again</Button>
    </div>
  );
}

export function App() {
  const { send, answerOn, keepOnly } = useDecisions();
  const { board, readAt, error, refresh } = useBoard((board) => cardsOf(board).map(answerOn).some(isPending));
  const [filter, setFilter] = useState("");
  const [picked, setPicked] = useState<Seen[]>([]);
  const [failures, setFailures] = useState<NotPosted[]>([]);
  const [opened, setOpened] = useState<Card | null>(null);
  const [rejecting, setRejecting] = useState<Seen[] | null>(null);
  const cards = board ? cardsOf(board) : [];
  const selected = picked.filter((card) => has(cards, card));
  useKeyboard();
  useEffect(() => keepOnly(cards), [board]);

  const waiting = board?.columns.check.length;
  useEffect(() => {
    if (board) document.title = `${waiting ? `(${waiting}) ` : ""}${board.repository} · Verify Cycles`;
  }, [waiting]);

  /** What a batch could not post is left selected, ready for another try. */
  async function decide(decision: BoardCommand, chosen: Seen[]): Promise<NotPosted[]> {
    setPicked((earlier) => without(earlier, chosen));
    const failed = await send(decision, chosen);
    const again = chosen.filter((card) => has(failed, card) && has(selected, card));
    setPicked((earlier) => [...without(earlier, again), ...again]);
    setFailures(failed);
    return failed;
  }

  const approve = (chosen: Seen[], note = "") => void decide({ kind: "approve", note }, chosen);
  const { drag, start } = useDrag({ approve, reject: setRejecting });
  const actions: Actions = {
    approve,
    reject: setRejecting,
    open: setOpened,
    answerOn,
    isSelected: (card) => has(selected, card),
    isDecidable: (card) => card.waitsForApproval && !isPending(answerOn(card)),
    toggle: (card) =>
      setPicked((earlier) => (has(earlier, card) ? without(earlier, [card]) : [...earlier, seen(card)])),
    startDrag: (event, card) => start(event, has(selected, card) ? selected.filter(({ head }) => head) : [seen(card)]),
  };

  const openedNow = opened && find(cards, opened);
  const trouble = error && `As of ${readAt?.toLocaleTimeString(undefined, { timeStyle: "short" })}`;
  return (
    <ActionsContext.Provider value={actions}>
      <TopBar board={board} trouble={trouble} onFilter={setFilter} />
      <main tabIndex={-1}>
        {error && <ReadError error={error} onRetry={refresh} />}
        {board?.warnings.map((warning) => (
          <Warning key={warning} text={warning} />
        ))}
        {!board && !error && <p class="empty">Reading pull requests…</p>}
        {board && <Columns board={board} filter={filter} drag={drag} />}
        <SelectionBar
          selected={selected}
          failures={failures.filter((card) => has(selected, card))}
          onClear={() => setPicked([])}
        />
        {board && <ChartsView charts={board.charts} />}
        <Toasts cards={cards} />
      </main>
      {opened && <Drawer card={openedNow ?? opened} gone={!openedNow} onClose={() => setOpened(null)} />}
      {rejecting && <RejectDialog chosen={rejecting} cards={cards} send={decide} onClose={() => setRejecting(null)} />}
    </ActionsContext.Provider>
  );
}
