// The lists in a card's drawer.

import type { Card, CardCycle, CardDecision } from "../board.ts";
import type { Commands } from "../details/details.ts";
import { FailingTests } from "./evidence.tsx";
import { Icon, Link, lookOf, Section, Sentence, urgentFirst } from "./parts.tsx";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const When = ({ at }: { at: string }) => <time dateTime={at}>{WHEN.format(new Date(at))}</time>;

function HowItRuns({ run, checks, outdated }: Commands[string]) {
  if (outdated) return <p class="muted">The cycle has changed since it ran. Its log shows the commands.</p>;
  return (
    <>
      {run.length > 0 && <pre class="commands">{run.map((command) => `$ ${command}`).join("\n")}</pre>}
      {checks.length > 0 && <p class="muted">Decided by the check {checks.join(" and ")}.</p>}
    </>
  );
}

/** One cycle, with all that its job left as evidence. */
function CycleRow({ cycle, commands }: { cycle: CardCycle; commands?: Commands }) {
  const { id, title, state, reason, detail, output, url, at, evidence } = cycle;
  const how = state !== "skipped" && commands && Object.hasOwn(commands, id) && commands[id];
  return (
    <li>
      <div class="row">
        <strong>{title}</strong>
        <Link url={url}>Log</Link>
        <span class={`chip ${lookOf(state).tone}`}>
          <Icon name={lookOf(state).icon} />
          {state}
        </span>
      </div>
      {reason && <Sentence class="muted" text={reason} />}
      {how && <HowItRuns {...how} />}
      {(detail || at) && (
        <p class="row muted">
          <Sentence as="span" text={detail ?? ""} />
          {at && <When at={at} />}
        </p>
      )}
      {evidence && <FailingTests {...evidence} />}
      {output && (
        <details open={state === "failed" && !evidence?.failureCount}>
          <summary>Output</summary>
          <pre>{output}</pre>
        </details>
      )}
    </li>
  );
}

export function Cycles({ card, commands }: { card: Card; commands?: Commands }) {
  const skipped = card.cycles.filter(({ state }) => state === "skipped");
  const row = (cycle: CardCycle) => <CycleRow key={cycle.id} cycle={cycle} commands={commands} />;
  return (
    <Section title="Cycles">
      <ul class="list">{urgentFirst(card).map(row)}</ul>
      {skipped.length > 0 && (
        <details class="skipped">
          <summary>{skipped.length} skipped</summary>
          <ul class="list">{skipped.map(row)}</ul>
        </details>
      )}
    </Section>
  );
}

const VERBS: Record<string, string> = {
  approve: "approved",
  withdraw: "took back a decision",
  reject: "rejected",
  waive: "waived a cycle",
  override: "overrode the gate",
  allow: "allowed this fork",
  verify: "asked for a rerun",
  "auto-approve": "approved it after a wait",
};

const decisionRow = ({ kind, source, by, at, text, iteration, restartFrom, refused, outdated }: CardDecision) => (
  <li key={source + kind}>
    <div class="row">
      <span>
        <strong>{by || "The gate"}</strong> {refused ? "wrote a command that did not count" : VERBS[kind]}
        {iteration !== null && ` iteration ${iteration}`}
      </span>
      <When at={at} />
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
