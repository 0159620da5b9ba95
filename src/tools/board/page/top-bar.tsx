import { useState } from "preact/hooks";
import { Button, Modal } from "./parts.tsx";
import { filter } from "./state/filter.ts";
import { KEYS } from "./state/keyboard.ts";
import { isOverdue, reading } from "./state/reading.ts";

const Keys = ({ onClose }: { onClose: () => void }) => (
  <Modal class="sheet" title="Keys" onClose={onClose}>
    <dl class="dialog-body keys">
      {KEYS.map(([key, effect]) => (
        <div key={key}>
          <dt>
            <kbd>{key}</kbd>
          </dt>
          <dd>{effect}</dd>
        </div>
      ))}
    </dl>
  </Modal>
);

export function TopBar() {
  const { board, readAt, error } = reading.value;
  const isStale = error !== undefined || isOverdue.value;
  const status = isStale ? `Stale, as of ${readAt?.toLocaleTimeString(undefined, { timeStyle: "short" })}` : "Live";
  const [showsKeys, setShowsKeys] = useState(false);
  return (
    <header class="top">
      <img src="icon.svg" alt="" width={32} height={32} />
      <div class="name">
        <h1>{board?.repository ?? "Verify Cycles"}</h1>
        {board && (
          <p class={isStale ? "live bad" : "live good"}>
            {status} · deciding as {board.viewer}
          </p>
        )}
      </div>
      {board && (
        <>
          <input
            type="search"
            aria-label="Filter cards"
            aria-keyshortcuts="/"
            placeholder="Filter by title, author or cycle"
            onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
          />
          <a class="button plain" href="#charts">
            Charts
          </a>
          <Button look="plain for-keyboard" aria-keyshortcuts="?" onClick={() => setShowsKeys(true)}>
            Keys
          </Button>
        </>
      )}
      {showsKeys && <Keys onClose={() => setShowsKeys(false)} />}
    </header>
  );
}
