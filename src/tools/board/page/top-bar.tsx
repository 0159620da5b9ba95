import { useState } from "preact/hooks";
import type { Board } from "../board.ts";
import { Button, Modal } from "./parts.tsx";
import { KEYS } from "./use-keyboard.ts";

interface TopBarProps {
  board: Board | null;
  /** What to say in place of "Live". */
  trouble: string | null;
  onFilter: (filter: string) => void;
}

function Keys({ onClose }: { onClose: () => void }) {
  return (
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
}

export function TopBar({ board, trouble, onFilter }: TopBarProps) {
  const [showsKeys, setShowsKeys] = useState(false);
  return (
    <header class="top">
      <img src="icon.svg" alt="" width={32} height={32} />
      <div class="name">
        <h1>{board?.repository ?? "Verify Cycles"}</h1>
        {board && (
          <p class={trouble ? "live bad" : "live good"}>
            {trouble ?? "Live"} · deciding as {board.viewer}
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
            onInput={({ currentTarget }) => onFilter(currentTarget.value)}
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
