import { MINUTE } from "../../base/duration.ts";
import { UserError } from "../../base/problem.ts";
import type { GitHub } from "../../github/api/client.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import { type Board, type BoardCommand, type Card, cardsOf, type Posted, type Seen } from "./board.ts";
import { postDecision } from "./post-decision.ts";
import { boardReader } from "./read-board.ts";
import { readChecklists } from "./read-checklists.ts";

const notOnBoard = (number: number) =>
  new UserError(`#${number} is not on the board any more.`, "It may have been merged or closed.");

/** What the page can ask for. It connects when asked, so that a `gh auth login` takes effect without a restart. */
export function liveBoard(connect: () => Promise<GitHub>) {
  const readBoard = boardReader();
  let github: GitHub | undefined;
  let cards: Card[] = [];
  let reading: Promise<Board> | undefined;
  const connected = async () => (github ??= await connect());

  async function read(): Promise<Board> {
    let pauseMs = 0;
    try {
      const board = await readBoard(await connected());
      cards = cardsOf(board);
      return board;
    } catch (error) {
      github = undefined;
      // GitHub may ban a client that keeps asking while it is limited.
      if (error instanceof GitHubError) pauseMs = Math.min(error.waitMs ?? 0, MINUTE);
      throw error;
    } finally {
      setTimeout(() => (reading = undefined), pauseMs).unref();
    }
  }

  return {
    /** Tabs that ask at the same time share one reading. */
    read: (): Promise<Board> => (reading ??= read()),

    async checklists(number: number) {
      const card = cards.find((card) => card.number === number);
      if (!card) throw notOnBoard(number);
      return readChecklists(await connected(), card);
    },

    async decide(decision: BoardCommand, chosen: Seen[]): Promise<Posted[]> {
      const shown = chosen.filter(({ number, head }) =>
        cards.some((card) => card.number === number && (card.head === null) === (head === null)),
      );
      const gone = chosen.filter((card) => !shown.includes(card));
      const posted = await postDecision(await connected(), decision, shown);
      return [...posted, ...gone.map(({ number }) => ({ number, error: notOnBoard(number).message }))];
    },
  };
}

export type LiveBoard = ReturnType<typeof liveBoard>;
