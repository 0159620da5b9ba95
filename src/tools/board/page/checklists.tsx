import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../base/problem.ts";
import type { Card, CardChecklist } from "../board.ts";
import { askServer } from "./ask-server.ts";
import { Icon, Link, Sentence, Warning } from "./parts.tsx";

function Checklist({ title, checklist: { url, items, text } }: { title: string; checklist: CardChecklist }) {
  return (
    <li>
      <div class="row">
        <strong>{title}</strong>
        <Link url={url}>Tick on GitHub</Link>
      </div>
      <ul class="items">
        {items.map(({ text, ticked }, n) => (
          <li key={n}>
            <span class={ticked ? "box ticked" : "box"} role="img" aria-label={ticked ? "Ticked" : "Not ticked"}>
              {ticked && <Icon name="tick" />}
            </span>
            <span>
              <Sentence text={text} />
            </span>
          </li>
        ))}
      </ul>
      <details open={items.length === 0}>
        <summary>Full text</summary>
        <pre>{text}</pre>
      </details>
    </li>
  );
}

/** Read when the drawer opens, when the verdict changes, and on coming back from ticking boxes on GitHub. */
export function Checklists({ card }: { card: Card }) {
  const [checklists, setChecklists] = useState<CardChecklist[] | null>(null);
  const [error, setError] = useState<string | null>(null);

  useEffect(() => {
    const read = async () => {
      try {
        setChecklists(await askServer<CardChecklist[]>(`checklists/${card.number}`));
        setError(null);
      } catch (thrown) {
        setError(messageOf(thrown));
      }
    };
    void read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [card.number, card.head, card.headline]);

  const titleOf = (id: string) => card.cycles.find((cycle) => cycle.id === id)?.title ?? card.title;
  return (
    <section aria-label="Checklists">
      <h3>Checklists</h3>
      {error && <Warning text={error} />}
      {!error && !checklists?.length && <p class="muted">{checklists ? "None." : "Reading…"}</p>}
      <ul class="list">
        {checklists?.map((checklist) => (
          <Checklist key={checklist.id} title={titleOf(checklist.id)} checklist={checklist} />
        ))}
      </ul>
    </section>
  );
}
