import { MOST_AT_ONCE } from "../board.ts";
import { Button, Failures } from "./parts.tsx";
import { approve, isSelected, notPosted, picked, reject, selected } from "./state/decisions.ts";

export function SelectionBar() {
  const cards = selected.value;
  if (cards.length === 0) return null;
  const fits = cards.length <= MOST_AT_ONCE;
  return (
    <section class="selection" aria-label="Selection">
      <Failures failures={notPosted.value.filter(isSelected)} />
      <div class="buttons">
        <Button look="plain" icon="cross" aria-label="Clear the selection" onClick={() => (picked.value = [])} />
        <strong role="status">
          {cards.length} selected{!fits && `. Decide at most ${MOST_AT_ONCE} at a time.`}
        </strong>
        {fits && cards.every(({ head }) => head !== null) && <Button onClick={() => reject(cards)}>Reject…</Button>}
        {fits && (
          <Button look="primary" onClick={() => approve(cards)}>
            Approve
          </Button>
        )}
      </div>
    </section>
  );
}
