import type { CardDecision } from "../board.ts";
import { Sentence } from "./parts.tsx";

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

function Entry({ decision }: { decision: CardDecision }) {
  const { kind, by, at, text, iteration, restartFrom, refused, outdated } = decision;
  const did = refused ? "wrote a command that did not count" : VERBS[kind];
  return (
    <li>
      <div class="row">
        <span>
          <strong>{by || "The gate"}</strong> {did}
          {iteration !== null && ` iteration ${iteration}`}
        </span>
        <time dateTime={at}>{WHEN.format(new Date(at))}</time>
      </div>
      {text && <blockquote>{text}</blockquote>}
      {refused && (
        <p class="muted">
          <Sentence text={refused} />
        </p>
      )}
      {restartFrom && <p class="muted">Restart from the {restartFrom}.</p>}
      {outdated && kind !== "reject" && <p class="muted">It no longer counts.</p>}
    </li>
  );
}

/** Newest first. */
export function History({ title, decisions }: { title: string; decisions: CardDecision[] }) {
  if (decisions.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul class="list">
        {decisions.toReversed().map((decision) => (
          <Entry key={decision.source + decision.kind} decision={decision} />
        ))}
      </ul>
    </section>
  );
}
