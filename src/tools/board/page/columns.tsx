import { useState } from "preact/hooks";
import { COLUMNS, type Column } from "../../../gate/pull/pull.ts";
import { type Board, type Card, COLUMN_NAMES } from "../board.ts";
import { CardList } from "./card-list.tsx";
import { Button } from "./parts.tsx";
import { nameCards } from "./state/by-number.ts";
import { isDecidable, isSelected, toggle } from "./state/decisions.ts";
import { drag } from "./state/drag.ts";
import { matches } from "./state/filter.ts";

const DROPS: Partial<Record<Column, string>> = { todo: "reject", done: "approve" };

function SelectAll({ cards }: { cards: Card[] }) {
  const choices = cards.filter(isDecidable);
  const left = choices.filter((card) => !isSelected(card));
  if (choices.length < 2) return null;
  return (
    <Button look="plain small" onClick={() => (left.length > 0 ? left : choices).forEach(toggle)}>
      {left.length > 0 ? "Select all" : "Select none"}
    </Button>
  );
}

/** On a narrow screen the columns that take a drop are out of sight, so targets appear at the bottom. */
function Dragging({ cards, x, y, over }: NonNullable<typeof drag.value>) {
  const verb = { approve: "Approve", reject: "Reject" };
  return (
    <div class="dragging" aria-hidden="true">
      <div class="drop-bar">
        {(["reject", "approve"] as const).map((target) => (
          <div key={target} data-drop={target} class={over === target ? "over" : undefined}>
            {verb[target]}
          </div>
        ))}
      </div>
      <div class="ghost" style={{ left: `${x}px`, top: `${y}px` }}>
        {over ? `${verb[over]} ${nameCards(cards)}` : nameCards(cards)}
      </div>
    </div>
  );
}

export function Columns({ board }: { board: Board }) {
  const [current, setCurrent] = useState<Column>("check");
  const columns = COLUMNS.map((column) => ({ column, cards: board.columns[column].filter(matches) }));
  return (
    <>
      <nav class="tabs" aria-label="Columns">
        {columns.map(({ column, cards }) => (
          <button key={column} type="button" aria-pressed={column === current} onClick={() => setCurrent(column)}>
            {COLUMN_NAMES[column]} <span class="count">{cards.length}</span>
          </button>
        ))}
      </nav>
      <div class="columns">
        {columns.map(({ column, cards }) => (
          <section
            key={column}
            class={`column ${column}${drag.value?.over && drag.value.over === DROPS[column] ? " over" : ""}`}
            aria-label={COLUMN_NAMES[column]}
            data-column={column}
            data-current={column === current}
            data-drop={drag.value ? DROPS[column] : undefined}
          >
            <div class="column-top">
              <h2>{COLUMN_NAMES[column]}</h2>
              <span class="count">{cards.length}</span>
              {column === "check" && <SelectAll cards={cards} />}
              {drag.value && DROPS[column] && <span class="hint">Drop to {DROPS[column]}</span>}
            </div>
            <CardList column={column} cards={cards} />
          </section>
        ))}
      </div>
      {drag.value && <Dragging {...drag.value} />}
    </>
  );
}
