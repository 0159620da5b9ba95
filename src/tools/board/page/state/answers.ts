// What became of the last decision on a card. It is worked out from each reading, so it says what is true now.
import { MINUTE } from "../../../../base/duration.ts";
import { shortSha } from "../../../../gate/pull/pull.ts";
import type { Card, CardDecision, Sent } from "../../board.ts";
import { reading } from "./reading.ts";
import { heldFor, sentFor } from "./sending.ts";

/** A runner can take this long to start. */
const USUAL_ANSWER_MS = 2 * MINUTE;

const YOURS = { approve: "Your approval", reject: "Your rejection" };
export const UNDER_WAY = { approve: "Approving", reject: "Rejecting" };

type Answer = { state: "running" | "passed" | "failed" | "warning"; text: string };

function fromGate({ refused, outdated, head }: CardDecision, sent: Sent, card: Card): Answer {
  const yours = YOURS[sent.kind];
  if (refused) return { state: "failed", text: `${yours} did not count. ${refused}` };
  if (sent.head !== card.head && head !== card.head)
    return { state: "warning", text: `${yours} was for \`${shortSha(sent.head ?? "")}\`, not for the newer commit.` };
  return outdated
    ? { state: "warning", text: `${yours} no longer counts.` }
    : { state: "passed", text: `${yours} counted.` };
}

export function answerOn(card: Card): Answer | null {
  const waiting = heldFor(card);
  if (waiting) return { state: "running", text: `${UNDER_WAY[waiting.decision.kind]}…` };
  const sent = sentFor(card);
  if (!sent) return null;
  const yours = YOURS[sent.kind];
  if (sent.state === "posting") return { state: "running", text: `${yours} is being posted…` };
  if (sent.state === "unsure") return { state: "running", text: `${yours} may have been posted. Finding out…` };
  if (sent.state === "failed") return { state: "failed", text: `${yours} was not posted. ${sent.error}` };
  const weighed = card.decisions.find(({ source }) => source === sent.source);
  if (weighed) return fromGate(weighed, sent, card);
  if (reading.value.triedAt - sent.at < USUAL_ANSWER_MS)
    return { state: "running", text: `${yours} is posted. Waiting for the gate…` };
  const text = `${yours} is posted, but the gate has not answered. \`verify-cycles doctor\` may say why.`;
  return { state: "warning", text };
}

/** A decision is on its way. */
export const isPending = (card: Card): boolean => answerOn(card)?.state === "running";
