import { type Card, MOST_AT_ONCE } from "../board.ts";
import { Button, Warning } from "./parts.tsx";
import { grouped, listCards } from "./state/by-number.ts";
import { approve, needsTicks, picked, reject, selected, whyLeftOut } from "./state/decisions.ts";

const leftOut = (cards: Card[], why: string) =>
  `${listCards(cards)} ${cards.length > 1 ? "are left out, since each" : "is left out, since it"} ${why}.`;

export function SelectionBar() {
  const cards = selected.value;
  if (cards.length === 0) return null;
  const fit = cards.filter((card) => !whyLeftOut(card));
  const offered = fit.length > 0 && fit.length <= MOST_AT_ONCE;
  const mustTick = fit.some(needsTicks);
  const some = fit.length < cards.length ? ` ${fit.length}` : "";
  return (
    <section class="floating selection" aria-label="Selection">
      <div role="alert">
        {grouped(cards, whyLeftOut).map(([why, cards]) => (
          <Warning key={why} text={leftOut(cards, why)} />
        ))}
        {mustTick && <Warning text="Every box must be ticked, so open each card to approve it." />}
        {fit.length > MOST_AT_ONCE && <Warning text={`Decide at most ${MOST_AT_ONCE} at a time.`} />}
      </div>
      <div class="buttons">
        <Button look="plain" icon="cross" aria-label="Clear the selection" onClick={() => (picked.value = [])} />
        <strong role="status">{cards.length} selected</strong>
        {offered && fit.every(({ head }) => head !== null) && (
          <Button key="reject" data-decides onClick={() => reject(fit)}>
            Reject{some}…
          </Button>
        )}
        {offered && !mustTick && (
          <Button key="approve" look="primary" data-decides onClick={() => approve(fit)}>
            Approve{some}
          </Button>
        )}
      </div>
    </section>
  );
}
