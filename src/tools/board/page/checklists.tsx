import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../base/problem.ts";
import type { Card } from "../board.ts";
import type { CardChecklist, Tick } from "../details/details.ts";
import { Inert } from "./inert.tsx";
import { Link, Note, Section, Trouble } from "./parts.tsx";
import { askServer } from "./state/reading.ts";

const withTick = (checklists: CardChecklist[] | undefined, { checklist, item, ticked }: Tick) =>
  checklists?.map((one) =>
    one.id === checklist ? { ...one, items: one.items.map((box, n) => (n === item ? { ...box, ticked } : box)) } : one,
  );

/** Read when the drawer opens, when the verdict changes, and on coming back from ticking boxes on GitHub. */
export function useChecklists({ number, head, headline, terms }: Card) {
  const [checklists, setChecklists] = useState<CardChecklist[]>();
  const [error, setError] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const work = useRef({ turn: 0, ticks: 0 }).current;

  async function read(): Promise<void> {
    const turn = ++work.turn;
    try {
      const answer = await askServer<CardChecklist[]>(`checklists/${number}`);
      // An answer that a tick has overtaken would clear that box again.
      if (turn === work.turn && work.ticks === 0) setChecklists(answer);
      setError(undefined);
    } catch (error) {
      setError(messageOf(error));
    }
  }

  async function tick({ id, version }: CardChecklist, item: number, ticked: boolean): Promise<void> {
    const request = { number, head, checklist: id, version, item, ticked };
    work.turn++;
    work.ticks++;
    setRefusal(undefined);
    setChecklists((last) => withTick(last, request));
    await askServer("ticks", request).catch((error: unknown) => {
      setChecklists((last) => withTick(last, { ...request, ticked: !ticked }));
      setRefusal(`The box could not be ${ticked ? "ticked" : "cleared"}. ${messageOf(error)}`);
    });
    if (--work.ticks === 0) await read();
  }

  useEffect(() => {
    void read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [number, head, headline, terms.join()]);

  return { checklists, error, refusal, read, tick };
}

const Preview = ({ text, url }: NonNullable<CardChecklist["preview"]>) => (
  <p>
    <Link url={url ?? null} otherwise={<span class="muted">{text}</span>}>
      {text}
    </Link>
  </p>
);

type Props = ReturnType<typeof useChecklists> & { card: Card; locked: boolean };

export function Checklists({ card, locked, checklists, error, refusal, read, tick }: Props) {
  if (checklists?.length === 0 && !error) return null;
  const boxOf = (checklist: CardChecklist) => (item: number) => (
    <input
      type="checkbox"
      checked={checklist.items[item]?.ticked}
      disabled={locked}
      aria-label={checklist.items[item]?.text}
      onChange={({ currentTarget }) => tick(checklist, item, currentTarget.checked)}
    />
  );
  return (
    <Section title="Checklists">
      {error && <Trouble text={error} retry={read} />}
      {!error && !checklists && <p class="muted">Reading…</p>}
      <ul class="list">
        {checklists?.map((checklist) => (
          <li key={checklist.id}>
            <div class="row">
              <strong>{card.cycles.find(({ id }) => id === checklist.id)?.title ?? card.title}</strong>
              <Link url={checklist.url}>On GitHub</Link>
            </div>
            {checklist.preview?.head === card.head && <Preview {...checklist.preview} />}
            <Inert class="prose" html={checklist.html} box={boxOf(checklist)} />
          </li>
        ))}
      </ul>
      <div role="alert">{refusal && <Note state="failed" text={refusal} />}</div>
    </Section>
  );
}
