import { computed } from "@preact/signals";
import { render } from "preact";
import { ChartsView } from "./charts-view.tsx";
import { Columns } from "./columns.tsx";
import { Dock } from "./dock.tsx";
import { Drawer } from "./drawer.tsx";
import { Warning } from "./parts.tsx";
import { RejectDialog } from "./reject-dialog.tsx";
import { isPending } from "./state/answers.ts";
import { rejecting } from "./state/decisions.ts";
import { listenToKeys } from "./state/keyboard.ts";
import { cards, keepReading, reading } from "./state/reading.ts";
import { opened } from "./state/seen.ts";
import { keepSteady } from "./state/steady.ts";
import { TopBar } from "./top-bar.tsx";
import "diff2html/bundles/css/diff2html.min.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/cards.css";
import "./styles/dialogs.css";
import "./styles/details.css";

function App() {
  const { board, error } = reading.value;
  return (
    <>
      <TopBar />
      <main tabIndex={-1}>
        {board?.warnings.map((warning) => (
          <Warning key={warning} text={warning} />
        ))}
        {!board && !error && <p class="empty">Reading pull requests…</p>}
        {board && <Columns board={board} />}
        <Dock />
        {board && <ChartsView charts={board.charts} />}
      </main>
      {opened.value && <Drawer key={opened.value.card.number} {...opened.value} />}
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
keepSteady();
render(<App />, document.getElementById("app") ?? document.body);
