import { useState } from "preact/hooks";
import { shortSha } from "../../../gate/pull/pull.ts";
import { type Card, MOST_REASON } from "../board.ts";
import { Button, Limit, Modal, Warning } from "./parts.tsx";
import { find, nameCards } from "./state/by-number.ts";
import { decide, drafts, rejecting } from "./state/decisions.ts";
import { cards } from "./state/reading.ts";

const RESTARTS = { implementation: "Implementation", plan: "Plan", task: "Task" };

const close = () => (rejecting.value = null);

/** Only its user closes it. If a reply did, their next keys would land on the board. */
export function RejectDialog({ chosen }: { chosen: Card[] }) {
  const [draft, setDraft] = useState(() => {
    const [first, ...others] = chosen.map(({ number }) => drafts.get(number));
    return first && others.every((other) => other === first) ? first : { reason: "", from: "plan" };
  });
  const { reason, from } = draft;
  const now = (card: Card) => find(cards.value, card);
  const moved = chosen.filter((card) => now(card) && now(card)?.head !== card.head);
  const fits = reason.trim().length <= MOST_REASON;

  function write(next: typeof draft): void {
    for (const { number } of chosen) drafts.set(number, next);
    setDraft(next);
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (!fits || !reason.trim()) return;
    decide(
      { kind: "reject", ...draft },
      chosen,
      chosen.map(({ number, head, terms }) => ({ number, head, terms })),
    );
    close();
  }

  return (
    <Modal class="sheet" title={`Reject ${nameCards(chosen)}`} onClose={close}>
      <form onSubmit={submit}>
        <div class="dialog-body">
          <ul class="chosen">
            {chosen.map((card) => (
              <li key={card.number}>
                <span>
                  #{card.number} {card.title}
                </span>
                <code>{shortSha(card.head ?? "")}</code>
              </li>
            ))}
          </ul>
          {moved.length > 0 && (
            <Warning
              text={`There is a newer push on ${nameCards(moved)}. Your rejection is for the commit that you saw.`}
            />
          )}
          <label class="field">
            Reason
            <textarea
              autofocus
              required
              rows={4}
              placeholder="What must change? The author, or their agent, works from this."
              value={reason}
              onInput={({ currentTarget }) => {
                currentTarget.setCustomValidity(currentTarget.value.trim() ? "" : "The author needs to know why.");
                write({ from, reason: currentTarget.value });
              }}
              onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
                key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
              }
            />
          </label>
          <Limit text={reason} most={MOST_REASON} />
          <fieldset>
            <legend>Restart from</legend>
            {Object.entries(RESTARTS).map(([phase, label]) => (
              <label key={phase}>
                <input
                  type="radio"
                  name="from"
                  checked={from === phase}
                  onChange={() => write({ reason, from: phase })}
                />
                {label}
              </label>
            ))}
          </fieldset>
        </div>
        <div class="dialog-bottom buttons">
          <Button onClick={close}>Cancel</Button>
          <button type="submit" class="button danger" disabled={!fits}>
            Reject
          </button>
        </div>
      </form>
    </Modal>
  );
}
