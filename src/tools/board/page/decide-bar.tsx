import { useState } from "preact/hooks";
import { type Card, MOST_NOTE } from "../board.ts";
import type { CardChecklist } from "../details/details.ts";
import { Staleness } from "./dock.tsx";
import { AnswerNote, Button, Limit, OWN_WORK, Warning } from "./parts.tsx";
import { isPending } from "./state/answers.ts";
import { askReason, decide, isBarred, needsTicks } from "./state/decisions.ts";
import { asSeen, changeOn, markSeen } from "./state/seen.ts";

/** An approval signs only the checklists that its author may sign, so one that is worked through may be enough. */
function tickedOf({ cycles }: Card, checklists: CardChecklist[] = []) {
  const waiting = checklists.filter(({ id }) => cycles.some((cycle) => cycle.id === id && cycle.state === "waiting"));
  const done = waiting.filter(({ items }) => items.every(({ ticked }) => ticked));
  return done.length === waiting.length ? "all" : done.length > 0 ? "some" : "none";
}

/** The foot of the drawer. It offers no decision on what came while it was open, until its reader has seen that. */
export function DecideBar({ card, checklists }: { card: Card; checklists?: CardChecklist[] }) {
  const [note, setNote] = useState("");
  const change = changeOn(card);
  const isPull = card.kind === "pull";
  // Whoever rejected it, or a maintainer, can lift the rejection with an approval.
  const waits = card.waitsForApproval || (isPull && card.column === "todo");
  const mayApprove = waits && !isBarred(card);
  const offered = !change && !isPending(card);
  const ticked = needsTicks(card) ? tickedOf(card, checklists) : "all";
  const isReady = offered && mayApprove && ticked !== "none" && note.trim().length <= MOST_NOTE;

  function approve(event: Event): void {
    event.preventDefault();
    if (isReady) decide({ kind: "approve", note }, [card]);
  }

  if (!mayApprove && !isPull) return null;
  return (
    <form class="dialog-bottom" onSubmit={approve}>
      <Staleness />
      <div role="status">
        <AnswerNote card={card} />
        {change && <Warning text={change} />}
      </div>
      {waits && !mayApprove && <p class="muted">{OWN_WORK}</p>}
      {offered && mayApprove && ticked !== "all" && <p class="muted">Tick every box of what you sign first.</p>}
      <Limit text={note} most={MOST_NOTE} />
      <div class="buttons">
        {mayApprove && (
          <input
            type="text"
            aria-label="Note for your approval"
            placeholder="Add a note"
            value={note}
            disabled={isPending(card)}
            onInput={({ currentTarget }) => setNote(currentTarget.value)}
          />
        )}
        {change && (
          <Button key="seen" data-decides onClick={() => markSeen(card)}>
            {asSeen(card).head === card.head ? "I have seen that" : "I have seen the new commit"}
          </Button>
        )}
        {offered && isPull && (
          <Button key="reject" data-decides onClick={() => askReason([card])}>
            Reject…
          </Button>
        )}
        {offered && mayApprove && (
          <Button key="approve" look="primary" type="submit" data-decides disabled={!isReady}>
            Approve
          </Button>
        )}
      </div>
    </form>
  );
}
