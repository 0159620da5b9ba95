import { MOST_AT_ONCE, type Seen } from "../board.ts";
import { useActions } from "./actions.ts";
import { Button, Failures, Icon } from "./parts.tsx";
import type { NotPosted } from "./use-decisions.ts";

interface SelectionBarProps {
  selected: Seen[];
  /** Of the last batch. */
  failures: NotPosted[];
  onClear: () => void;
}

export function SelectionBar({ selected, failures, onClear }: SelectionBarProps) {
  const { approve, reject } = useActions();
  if (selected.length === 0) return null;
  const fits = selected.length <= MOST_AT_ONCE;
  return (
    <section class="selection" aria-label="Selection">
      <Failures failures={failures} />
      <div class="buttons">
        <Button look="plain" aria-label="Clear the selection" onClick={onClear}>
          <Icon name="cross" />
        </Button>
        <strong role="status">
          {selected.length} selected{!fits && `. Decide at most ${MOST_AT_ONCE} at a time.`}
        </strong>
        {fits && selected.every(({ head }) => head !== null) && (
          <Button onClick={() => reject(selected)}>Reject…</Button>
        )}
        {fits && (
          <Button look="primary" onClick={() => approve(selected)}>
            Approve
          </Button>
        )}
      </div>
    </section>
  );
}
