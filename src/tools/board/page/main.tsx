import { computed } from "@preact/signals";
import { render } from "preact";
import { ChartsView } from "./charts-view.tsx";
import { Columns } from "./columns.tsx";
import { Drawer } from "./drawer.tsx";
import { Button, Note, Warning } from "./parts.tsx";
import { RejectDialog } from "./reject-dialog.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import { isPending, opened, rejecting } from "./state/decisions.ts";
import { listenToKeys } from "./state/keyboard.ts";
import { cards, keepReading, reading, refresh } from "./state/reading.ts";
import { Toasts } from "./toasts.tsx";
import { TopBar } from "./top-bar.tsx";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/cards.css";
import "./styles/dialogs.css";

function App() {
  const { board, error } = reading.value;
  return (
    <>
      <TopBar />
      <main tabIndex={-1}>
        {error && (
          <div class="banner" role="alert">
            <Note state="failed" text={error} />
            <Button onClick={refresh}>Try again</Button>
          </div>
        )}
        {board?.warnings.map((warning) => (
          <Warning key={warning} text={warning} />
        ))}
        {!board && !error && <p class="empty">Reading pull requests…</p>}
        {board && <Columns board={board} />}
        <SelectionBar />
        {board && <ChartsView charts={board.charts} />}
        <Toasts />
      </main>
      {opened.value && <Drawer chosen={opened.value} />}
      {rejecting.value && <RejectDialog chosen={rejecting.value} />}
    </>
  );
}

reading.subscribe(({ board }) => {
  const waiting = board?.columns.check.length;
  if (board) document.title = `${waiting ? `(${waiting}) ` : ""}${board.repository} · Verify Cycles`;
});
keepReading(computed(() => cards.value.some(isPending)));
listenToKeys();
render(<App />, document.getElementById("app") ?? document.body);
