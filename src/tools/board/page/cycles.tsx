import type { Card, CardCycle } from "../board.ts";
import { Icon, Link, lookOf, Sentence, selectedCycles } from "./parts.tsx";

function CycleRow({ cycle: { title, state, reason, detail, output, url } }: { cycle: CardCycle }) {
  const [icon, tone] = lookOf(state);
  return (
    <li>
      <div class="row">
        <strong>{title}</strong>
        <Link url={url}>Log</Link>
        <span class={`chip ${tone}`}>
          <Icon name={icon} />
          {state}
        </span>
      </div>
      <p class="muted">
        <Sentence text={reason} />
      </p>
      {output && (
        <details open={state === "failed"}>
          <summary>Output{detail && ` (${detail})`}</summary>
          <pre>{output}</pre>
        </details>
      )}
    </li>
  );
}

const CycleList = ({ cycles }: { cycles: CardCycle[] }) => (
  <ul class="list">
    {cycles.map((cycle) => (
      <CycleRow key={cycle.id} cycle={cycle} />
    ))}
  </ul>
);

export function Cycles({ card }: { card: Card }) {
  const skipped = card.cycles.filter(({ state }) => state === "skipped");
  return (
    <section aria-label="Cycles">
      <h3>Cycles</h3>
      <CycleList cycles={selectedCycles(card)} />
      {skipped.length > 0 && (
        <details class="skipped">
          <summary>{skipped.length} skipped</summary>
          <CycleList cycles={skipped} />
        </details>
      )}
    </section>
  );
}
