import { shortSha } from "../../../gate/pull/pull.ts";
import { type Card, type CardDecision, COLUMN_NAMES } from "../board.ts";
import type { Details } from "../details/details.ts";
import { CardFacts } from "./card-view.tsx";
import { Checklists, useChecklists } from "./checklists.tsx";
import { DecideBar } from "./decide-bar.tsx";
import { Screenshots } from "./evidence.tsx";
import { Files } from "./files.tsx";
import { Inert } from "./inert.tsx";
import { Link, Modal, Section, Sentence, Trouble, Warning } from "./parts.tsx";
import { Cycles, History } from "./sections.tsx";
import { earlierOf, Since } from "./since.tsx";
import { find } from "./state/by-number.ts";
import { cards } from "./state/reading.ts";
import { changeOn, opened } from "./state/seen.ts";
import { useAnswer } from "./state/use-answer.ts";

const isRejection = ({ kind, refused }: CardDecision) => kind === "reject" && refused === null;

export function Drawer({ card: chosen, knew }: { card: Card; knew: string | null }) {
  const card = find(cards.value, chosen) ?? chosen;
  const gone = !cards.value.includes(card);
  const { number, head, decisions } = card;
  const earlier = earlierOf(card, knew);
  const request = { number, head, earlier: (earlier?.head !== head && earlier?.head) || undefined };
  const { answer: details, error, retry } = useAnswer<Details>("details", request);
  const ticking = useChecklists(card);
  return (
    <Modal class={head ? "drawer wide" : "drawer"} title={card.title} onClose={() => (opened.value = null)}>
      <div class="dialog-body">
        <p class="about">
          <span class={`chip ${card.column}`}>{COLUMN_NAMES[card.column]}</span>
          <Link url={card.url}>#{number} on GitHub</Link>
          {head && <span>by {card.author}</span>}
          {head && <code>{shortSha(head)}</code>}
        </p>
        <div class="pane">
          {gone && <Warning text="This was closed or merged, and has left the board." />}
          {card.problem && <Warning text={card.problem} />}
          <div class="verdict">
            <Sentence as="strong" text={card.headline} />
            <Sentence text={card.action} />
            <CardFacts card={card} />
          </div>
          {!gone && <Checklists card={card} locked={changeOn(card) !== null} {...ticking} />}
          <div class="later">
            {card.cycles.length > 0 && <Cycles card={card} commands={details?.commands} />}
            <History title="Rejections" decisions={decisions.filter(isRejection)} />
            <History title="Approvals and notes" decisions={decisions.filter((decision) => !isRejection(decision))} />
          </div>
        </div>
        <div class="pane">
          <Screenshots card={card} />
          {error && <Trouble text={error} retry={retry} />}
          {head && !details && !error && <p class="muted">Reading the change…</p>}
          {details && earlier && <Since earlier={earlier} since={details.since} />}
          <div class="later">
            {details?.description && (
              <Section title="Description">
                <Inert class="prose" html={details.description} />
              </Section>
            )}
            {head && details && (
              <Section title="Changed files" count={details.files.length}>
                <Files files={details.files} />
              </Section>
            )}
          </div>
        </div>
      </div>
      {!gone && <DecideBar card={card} checklists={ticking.checklists} />}
    </Modal>
  );
}
