import { useState } from "preact/hooks";
import { shortSha } from "../../../gate/pull/pull.ts";
import { type Card, MOST_REASON } from "../board.ts";
import { Button, Failures, Modal, Warning } from "./parts.tsx";
import { find, has, nameCards } from "./state/by-number.ts";
import { decide, type NotPosted, rejecting } from "./state/decisions.ts";
import { cards } from "./state/reading.ts";

const RESTARTS = { implementation: "Implementation", plan: "Plan", task: "Task" };

/** By the cards that each is for. Closing the dialog by accident loses no words. */
const drafts = new Map<string, string>();

const close = () => (rejecting.value = null);

export function RejectDialog({ chosen }: { chosen: Card[] }) {
  const draft = chosen.map(({ number }) => number).join();
  const [reason, setReason] = useState(drafts.get(draft) ?? "");
  const [from, setFrom] = useState("plan");
  const [failures, setFailures] = useState<NotPosted[]>([]);
  const [posting, setPosting] = useState(false);

  // A second try is only for the cards that the first one missed.
  const left = chosen.filter((card) => failures.length === 0 || has(failures, card));
  const now = (card: Card) => find(cards.value, card);
  const moved = left.filter((card) => now(card) && now(card)?.head !== card.head);

  function write(field: HTMLTextAreaElement): void {
    field.setCustomValidity(field.value.trim() ? "" : "The author needs to know why.");
    drafts.set(draft, field.value);
    setReason(field.value);
  }

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (posting) return;
    setPosting(true);
    const failed = await decide({ kind: "reject", reason, from }, left);
    setPosting(false);
    if (failed.length > 0) return setFailures(failed);
    drafts.delete(draft);
    close();
  }

  return (
    <Modal class="sheet" title={`Reject ${nameCards(left)}`} onClose={close}>
      <form onSubmit={submit}>
        <div class="dialog-body">
          <ul class="chosen">
            {left.map((card) => (
              <li key={card.number}>
                <span>
                  #{card.number} {now(card)?.title}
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
              maxLength={MOST_REASON}
              placeholder="What must change? The author, or their agent, works from this."
              value={reason}
              onInput={({ currentTarget }) => write(currentTarget)}
              onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
                key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
              }
            />
          </label>
          <fieldset>
            <legend>Restart from</legend>
            {Object.entries(RESTARTS).map(([phase, label]) => (
              <label key={phase}>
                <input type="radio" name="from" checked={from === phase} onChange={() => setFrom(phase)} />
                {label}
              </label>
            ))}
          </fieldset>
          <Failures failures={failures} />
        </div>
        <div class="dialog-bottom buttons">
          <Button onClick={close}>Cancel</Button>
          <button type="submit" class="button danger" aria-disabled={posting}>
            {posting ? "Posting…" : "Reject"}
          </button>
        </div>
      </form>
    </Modal>
  );
}
