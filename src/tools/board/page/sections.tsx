// The lists in a card's drawer.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../base/problem.ts";
import type { Card, CardChecklist, CardCycle, CardDecision } from "../board.ts";
import { Icon, Link, lookOf, Sentence, urgentFirst, Warning } from "./parts.tsx";
import { askServer } from "./state/reading.ts";

const Section = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section aria-label={title}>
    <h3>{title}</h3>
    {children}
  </section>
);

const checklistRow = ({ id, url, items, text }: CardChecklist, card: Card) => (
  <li key={id}>
    <div class="row">
      <strong>{card.cycles.find((cycle) => cycle.id === id)?.title ?? card.title}</strong>
      <Link url={url}>Tick on GitHub</Link>
    </div>
    <ul class="items">
      {items.map(({ text, ticked }, n) => (
        <li key={n}>
          <span class={ticked ? "box ticked" : "box"} role="img" aria-label={ticked ? "Ticked" : "Not ticked"}>
            {ticked && <Icon name="tick" />}
          </span>
          <Sentence as="span" text={text} />
        </li>
      ))}
    </ul>
    <details open={items.length === 0}>
      <summary>Full text</summary>
      <pre>{text}</pre>
    </details>
  </li>
);

/** Read when the drawer opens, when the verdict changes, and on coming back from ticking boxes on GitHub. */
export function Checklists({ card }: { card: Card }) {
  const [{ checklists, error }, setRead] = useState<{ checklists?: CardChecklist[]; error?: string }>({});

  useEffect(() => {
    const read = () =>
      askServer<CardChecklist[]>(`checklists/${card.number}`).then(
        (checklists) => setRead({ checklists }),
        (error: unknown) => setRead((last) => ({ ...last, error: messageOf(error) })),
      );
    void read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [card.number, card.head, card.headline]);

  return (
    <Section title="Checklists">
      {error && <Warning text={error} />}
      {!error && !checklists?.length && <p class="muted">{checklists ? "None." : "Reading…"}</p>}
      <ul class="list">{checklists?.map((checklist) => checklistRow(checklist, card))}</ul>
    </Section>
  );
}

const cycleRow = ({ id, title, state, reason, detail, output, url }: CardCycle) => (
  <li key={id}>
    <div class="row">
      <strong>{title}</strong>
      <Link url={url}>Log</Link>
      <span class={`chip ${lookOf(state).tone}`}>
        <Icon name={lookOf(state).icon} />
        {state}
      </span>
    </div>
    <Sentence class="muted" text={reason} />
    {output && (
      <details open={state === "failed"}>
        <summary>Output{detail && ` (${detail})`}</summary>
        <pre>{output}</pre>
      </details>
    )}
  </li>
);

export function Cycles({ card }: { card: Card }) {
  const skipped = card.cycles.filter(({ state }) => state === "skipped");
  return (
    <Section title="Cycles">
      <ul class="list">{urgentFirst(card).map(cycleRow)}</ul>
      {skipped.length > 0 && (
        <details class="skipped">
          <summary>{skipped.length} skipped</summary>
          <ul class="list">{skipped.map(cycleRow)}</ul>
        </details>
      )}
    </Section>
  );
}

const VERBS: Record<string, string> = {
  approve: "approved",
  reject: "rejected",
  waive: "waived a cycle",
  override: "overrode the gate",
  allow: "allowed this fork",
  verify: "asked for a rerun",
  "auto-approve": "approved it after a wait",
};

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const decisionRow = ({ kind, source, by, at, text, iteration, restartFrom, refused, outdated }: CardDecision) => (
  <li key={source + kind}>
    <div class="row">
      <span>
        <strong>{by || "The gate"}</strong> {refused ? "wrote a command that did not count" : VERBS[kind]}
        {iteration !== null && ` iteration ${iteration}`}
      </span>
      <time dateTime={at}>{WHEN.format(new Date(at))}</time>
    </div>
    {text && <blockquote>{text}</blockquote>}
    {refused && <Sentence class="muted" text={refused} />}
    {restartFrom && <p class="muted">Restart from the {restartFrom}.</p>}
    {outdated && kind !== "reject" && <p class="muted">It no longer counts.</p>}
  </li>
);

/** Newest first. */
export function History({ title, decisions }: { title: string; decisions: CardDecision[] }) {
  if (decisions.length === 0) return null;
  return (
    <Section title={title}>
      <ul class="list">{decisions.toReversed().map(decisionRow)}</ul>
    </Section>
  );
}
