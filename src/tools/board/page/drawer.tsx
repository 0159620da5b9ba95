import { useState } from "preact/hooks";
import { shortSha } from "../../../gate/pull/pull.ts";
import { type Card, type CardDecision, COLUMN_NAMES, MOST_REASON } from "../board.ts";
import { CardFacts } from "./card-view.tsx";
import { AnswerNote, Button, Link, Modal, Sentence, Warning } from "./parts.tsx";
import { Checklists, Cycles, History } from "./sections.tsx";
import { find } from "./state/by-number.ts";
import { approve, isPending, opened, reject } from "./state/decisions.ts";
import { cards } from "./state/reading.ts";

/** A decision is for the head that was here when the drawer opened, until its reader says that they saw the new one. */
function Decide({ card }: { card: Card }) {
  const [read, setRead] = useState(card);
  const [note, setNote] = useState("");
  const moved = read.head !== card.head;
  const isPull = card.kind === "pull";
  // Whoever rejected it, or a maintainer, can lift the rejection with an approval.
  const mayApprove = card.waitsForApproval || (isPull && card.column === "todo");
  const offered = !moved && !isPending(card);
  if (!mayApprove && !isPull) return null;
  return (
    <div class="dialog-bottom">
      <div role="status">
        <AnswerNote card={card} />
      </div>
      {moved && <Warning text={`\`${shortSha(card.head ?? "")}\` was pushed since you opened this.`} />}
      <div class="buttons">
        {moved && <Button onClick={() => setRead(card)}>I have seen the new commit</Button>}
        {offered && mayApprove && (
          <input
            type="text"
            aria-label="Note for your approval"
            placeholder="Add a note"
            maxLength={MOST_REASON}
            value={note}
            onInput={({ currentTarget }) => setNote(currentTarget.value)}
          />
        )}
        {offered && isPull && <Button onClick={() => reject([read])}>Reject…</Button>}
        {offered && mayApprove && (
          <Button look="primary" onClick={() => approve([read], note)}>
            Approve
          </Button>
        )}
      </div>
    </div>
  );
}

const isRejection = ({ kind, refused }: CardDecision) => kind === "reject" && refused === null;

export function Drawer({ chosen }: { chosen: Card }) {
  const card = find(cards.value, chosen) ?? chosen;
  const gone = !cards.value.includes(card);
  const { number, head, decisions } = card;
  return (
    <Modal class="drawer" title={card.title} onClose={() => (opened.value = null)}>
      <div class="dialog-body">
        <p class="about">
          <span class={`chip ${card.column}`}>{COLUMN_NAMES[card.column]}</span>
          <Link url={card.url}>#{number} on GitHub</Link>
          {head && <Link url={`${card.url}/files`}>Changes</Link>}
          {head && <span>by {card.author}</span>}
          {head && <code>{shortSha(head)}</code>}
        </p>
        {gone && <Warning text="This was closed or merged, and has left the board." />}
        {card.problem && <Warning text={card.problem} />}
        <div class="verdict">
          <Sentence as="strong" text={card.headline} />
          <Sentence text={card.action} />
          <CardFacts card={card} />
        </div>
        {!gone && <Checklists card={card} />}
        {card.cycles.length > 0 && <Cycles card={card} />}
        <History title="Rejections" decisions={decisions.filter(isRejection)} />
        <History title="Approvals and notes" decisions={decisions.filter((decision) => !isRejection(decision))} />
      </div>
      {!gone && <Decide card={card} />}
    </Modal>
  );
}
