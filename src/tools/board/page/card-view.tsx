import { type Card, describeWait } from "../board.ts";
import { AnswerNote, Button, Icon, lookOf, OWN_WORK, Sentence, urgentFirst, Warning } from "./parts.tsx";
import { approve, isBarred, isDecidable, isSelected, needsTicks, reject, toggle } from "./state/decisions.ts";
import { startDrag } from "./state/drag.ts";
import { changeOn, openCard } from "./state/seen.ts";

const MOST_CHIPS = 4;

function Chips({ card }: { card: Card }) {
  const cycles = urgentFirst(card);
  if (cycles.length === 0) return null;
  return (
    <ul class="chips" aria-label="Cycles">
      {cycles.slice(0, MOST_CHIPS).map(({ id, state }) => (
        <li key={id} class={`chip ${lookOf(state).tone}`} title={`${id}: ${state}`}>
          <Icon name={lookOf(state).icon} />
          <span>{id}</span>
          <span class="unseen">: {state}</span>
        </li>
      ))}
      {cycles.length > MOST_CHIPS && <li class="chip quiet">{cycles.length - MOST_CHIPS} more</li>}
    </ul>
  );
}

export function CardFacts({ card: { iteration, msInCheck } }: { card: Card }) {
  if (iteration === null) return null;
  return (
    <p class="facts">
      <span class={iteration > 1 ? "again" : undefined}>Iteration {iteration}</span>
      {msInCheck !== null && <span>{describeWait(msInCheck)} in Check</span>}
    </p>
  );
}

function Buttons({ card }: { card: Card }) {
  const { number, kind } = card;
  if (changeOn(card))
    return (
      <Button
        key="open"
        aria-keyshortcuts="a r"
        aria-label={`See what changed in #${number}`}
        onClick={() => openCard(card)}
      >
        See what changed
      </Button>
    );
  const verb = needsTicks(card) ? "Tick and approve" : "Approve";
  return (
    <>
      {kind === "pull" && (
        <Button data-decides aria-keyshortcuts="r" aria-label={`Reject #${number}`} onClick={() => reject([card])}>
          Reject…
        </Button>
      )}
      <Button
        look="soft"
        icon="tick"
        data-decides
        aria-keyshortcuts="a"
        aria-label={`${verb} #${number}`}
        onClick={() => approve([card])}
      >
        {verb}
      </Button>
    </>
  );
}

export function CardView({ card }: { card: Card }) {
  const { number, kind } = card;
  const decidable = isDecidable(card);
  const selected = isSelected(card);
  const change = card.waitsForApproval && changeOn(card);
  const draggable = decidable && kind === "pull" && !change;
  return (
    <article
      id={`card-${number}`}
      class={selected ? "card selected" : "card"}
      aria-label={`#${number} ${card.title}`}
      onPointerDown={(event) => draggable && startDrag(event, card)}
    >
      <div class="card-top">
        {(decidable || selected) && (
          <label class="select">
            <input
              type="checkbox"
              aria-label={`Select #${number}`}
              aria-keyshortcuts="x"
              checked={selected}
              onChange={() => toggle(card)}
            />
          </label>
        )}
        <span class="number">#{number}</span>
        {kind === "pull" && <span class="author">{card.author}</span>}
        {kind === "loop" && (
          <span class="chip loop">
            <Icon name="loop" />
            Loop
          </span>
        )}
        {card.draft && <span class="chip quiet">Draft</span>}
        {draggable && (
          <span class="grip" title="Drag to Todo or Done">
            <Icon name="grip" />
          </span>
        )}
      </div>
      <h3>
        <button type="button" class="title" aria-haspopup="dialog" onClick={() => openCard(card)}>
          {card.title}
        </button>
      </h3>
      <div class="card-body">
        <Sentence class="headline" text={card.headline} />
        {card.problem && <Warning text={card.problem} />}
        <Chips card={card} />
        <CardFacts card={card} />
      </div>
      <AnswerNote card={card} />
      {change && <Warning text={change} />}
      {card.waitsForApproval && isBarred(card) && <p class="facts">{OWN_WORK}</p>}
      {decidable && (
        <div class="buttons">
          <Buttons card={card} />
        </div>
      )}
    </article>
  );
}
