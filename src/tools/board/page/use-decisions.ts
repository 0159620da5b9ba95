import { useState } from "preact/hooks";
import { MINUTE } from "../../../base/duration.ts";
import { messageOf } from "../../../base/problem.ts";
import type { BoardCommand, Card, Posted, Seen } from "../board.ts";
import { askServer } from "./ask-server.ts";
import { find, has, without } from "./by-number.ts";

/** A runner can take this long to start. */
const USUAL_ANSWER_MS = 2 * MINUTE;

const NOUNS = { approve: "approval", reject: "rejection" };

export type NotPosted = Extract<Posted, { error: string }>;

interface Sent extends Seen {
  kind: BoardCommand["kind"];
  at: number;
  posted?: Posted;
}

export interface GateAnswer {
  state: "posting" | "waiting" | "late" | "counted" | "refused" | "failed";
  text: string;
}

function answerTo({ kind, head, at, posted }: Sent, card: Card): GateAnswer | null {
  const yours = `Your ${NOUNS[kind]}`;
  if (!posted) return { state: "posting", text: `Posting your ${NOUNS[kind]}…` };
  if ("error" in posted) return { state: "failed", text: `${yours} was not posted. ${posted.error}` };
  const weighed = card.decisions.find(({ source }) => source === posted.source);
  if (weighed?.refused) return { state: "refused", text: `${yours} did not count. ${weighed.refused}` };
  if (weighed) return head === card.head ? { state: "counted", text: `${yours} counted.` } : null;
  if (Date.now() - at < USUAL_ANSWER_MS) return { state: "waiting", text: `${yours} is posted. Waiting for the gate…` };
  const text = `${yours} is posted, but the gate has not answered. \`verify-cycles doctor\` may say why.`;
  return { state: "late", text };
}

export const isPending = (answer: GateAnswer | null): boolean =>
  answer?.state === "posting" || answer?.state === "waiting";

/** The decisions made on this page, and what the gate said to each. */
export function useDecisions() {
  const [sent, setSent] = useState<Sent[]>([]);

  /** Gives the cards whose comment could not be posted. */
  async function send(decision: BoardCommand, cards: Seen[]): Promise<NotPosted[]> {
    const keep = (results: Posted[]) =>
      setSent((earlier) => [
        ...without(earlier, cards),
        ...cards.map((card) => ({ ...card, kind: decision.kind, at: Date.now(), posted: find(results, card) })),
      ]);
    keep([]);
    const results = await askServer<Posted[]>("decisions", { decision, cards }).catch((error: unknown) =>
      cards.map(({ number }) => ({ number, error: messageOf(error) })),
    );
    keep(results);
    return results.flatMap((posted) => ("error" in posted ? posted : []));
  }

  function answerOn(card: Card): GateAnswer | null {
    const last = find(sent, card);
    return last ? answerTo(last, card) : null;
  }

  /** A loop card that closed will come back under the same number, with nothing decided. */
  const keepOnly = (cards: Card[]) => setSent((earlier) => earlier.filter((card) => has(cards, card)));

  return { send, answerOn, keepOnly };
}
