import { SECOND } from "../../base/duration.ts";
import type { GitHub } from "../../github/api/client.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import { type Board, type BoardCommand, cardsOf, type Posted, type Seen, type Sent } from "./board.ts";
import { describeError } from "./details/board-error.ts";
import { type Attempt, commentFor, findComments, postComment } from "./post-decision.ts";

/** GitHub can take a comment, fail to say so, and show it only this much later. */
const SHOWS_WITHIN = 10 * SECOND;

export const NOT_ON_BOARD = "It is not on the board any more, and may have been merged or closed.";

type Entry = { sent: Sent; attempt: Attempt };

const mayHaveArrived = (error: unknown) => error instanceof GitHubError && (error.status === 0 || error.status >= 500);

/** Why it is not the card that the person saw. A newer head is left to the gate, since the comment names the old one. */
function whyNot({ kind }: BoardCommand, { number, head, terms }: Seen, board: Board): string | null {
  const card = cardsOf(board).find((card) => card.number === number && (card.head === null) === (head === null));
  if (!card) return NOT_ON_BOARD;
  const asksMore = kind === "approve" && terms && card.head === head && card.terms.some((one) => !terms.includes(one));
  return asksMore ? "What it asks you to sign has changed. Open it again." : null;
}

/** The last decision on each card. It is kept here and not in the page, so that a reload or a second tab knows of it. */
export function createOutbox() {
  const entries = new Map<number, Entry>();
  const sources = new Set<string>();

  function markPosted({ sent }: Entry, source: string): void {
    sources.add(source);
    Object.assign(sent, { state: "posted", source, error: undefined });
  }

  async function lookFor(github: GitHub, entry: Entry): Promise<void> {
    const isLate = Date.now() - entry.sent.at > SHOWS_WITHIN;
    const source = (await findComments(github, entry.attempt)).find((one) => !sources.has(one));
    if (source) markPosted(entry, source);
    else if (isLate && entry.sent.state === "unsure") entry.sent.state = "failed";
  }

  function begin(decision: BoardCommand, seen: Seen, board: Board): Entry {
    const { number, head } = seen;
    const attempt = { ...seen, body: commentFor(decision, head), by: board.viewer, after: Date.parse(board.readAt) };
    const last = entries.get(number);
    // The same again, while the first may yet arrive, would be posted twice.
    if (last?.attempt.body === attempt.body && ["posting", "unsure"].includes(last.sent.state)) return last;
    const error = whyNot(decision, seen, board) ?? undefined;
    const state = error ? "failed" : "posting";
    return { attempt, sent: { number, head, kind: decision.kind, at: Date.now(), state, error } };
  }

  return {
    list: (): Sent[] => [...entries.values()].map(({ sent }) => sent),

    /** One comment after another, as GitHub asks. A card that fails does not stop the rest, but a rate limit does. */
    async post(github: GitHub, decision: BoardCommand, chosen: Seen[], board: Board): Promise<Posted[]> {
      const batch = chosen.map((seen) => begin(decision, seen, board));
      const fresh = batch.filter((entry) => entries.get(entry.sent.number) !== entry);
      for (const entry of fresh) entries.set(entry.sent.number, entry);
      let limit: GitHubError | undefined;
      for (const entry of fresh.filter(({ sent }) => sent.state === "posting")) {
        try {
          if (limit) throw limit;
          markPosted(entry, await postComment(github, entry.sent.number, entry.attempt.body));
        } catch (error) {
          if (error instanceof GitHubError && error.waitMs !== null) limit = error;
          Object.assign(entry.sent, {
            state: mayHaveArrived(error) ? "unsure" : "failed",
            error: describeError(error),
          });
        }
        entry.sent.at = Date.now();
      }
      return batch.map(({ sent: { number, source, state, error = "" } }) =>
        source
          ? { number, source }
          : { number, error: state === "failed" ? error : `It may have been posted. ${error}` },
      );
    },

    /** After each reading. A loop card that closed will come back under the same number, with nothing decided. */
    async follow(github: GitHub, board: Board): Promise<void> {
      const numbers = cardsOf(board).map(({ number }) => number);
      for (const [number, entry] of entries) {
        if (!numbers.includes(number)) entries.delete(number);
        else if (entry.sent.state === "unsure") await lookFor(github, entry);
      }
    },
  };
}
