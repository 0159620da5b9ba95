import { MINUTE } from "../../base/duration.ts";
import { UserError } from "../../base/problem.ts";
import type { Comparison } from "../../change/version.ts";
import type { GitHub } from "../../github/api/client.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import { type Board, type BoardCommand, cardsOf, type Policy, type Posted, type Seen } from "./board.ts";
import { readChecklists, tickBox } from "./details/checklists.ts";
import type { Tick } from "./details/details.ts";
import { readDetails, readDiff, readLoopDetails } from "./details/read-details.ts";
import { shownFiles } from "./details/shown-files.ts";
import { createOutbox, NOT_ON_BOARD } from "./outbox.ts";
import { boardReader } from "./read-board.ts";
import { readPolicy } from "./read-policy.ts";

const POLICY_KEPT_FOR = 5 * MINUTE;

/** What the page can ask for. It connects when asked, so that a `gh auth login` takes effect without a restart. */
export function liveBoard(connect: () => Promise<GitHub>) {
  const readBoard = boardReader();
  const outbox = createOutbox();
  let github: GitHub | undefined;
  let board: Board | undefined;
  let kept: { policy: Policy; at: number } | undefined;
  let reading: ReturnType<typeof read> | undefined;
  let ticking: Promise<unknown> = Promise.resolve();
  const connected = async () => (github ??= await connect());

  async function read() {
    let pauseMs = 0;
    try {
      const client = await connected();
      board = await readBoard(client);
      if (!kept || Date.now() - kept.at > POLICY_KEPT_FOR) kept = { policy: await readPolicy(client), at: Date.now() };
      await outbox.follow(client, board);
      return { board, policy: kept.policy };
    } catch (error) {
      github = undefined;
      // GitHub may ban a client that keeps asking while it is limited.
      if (error instanceof GitHubError) pauseMs = Math.min(error.waitMs ?? 0, MINUTE);
      throw error;
    } finally {
      setTimeout(() => (reading = undefined), pauseMs).unref();
    }
  }

  /** Tabs that ask at the same time share one reading. */
  const sharedRead = (): ReturnType<typeof read> => (reading ??= read());

  function isLoop(number: number): boolean {
    const card = board && cardsOf(board).find((card) => card.number === number);
    if (!card) throw new UserError(`#${number} cannot be read.`, NOT_ON_BOARD);
    return card.kind === "loop";
  }

  return {
    read: sharedRead,
    sent: outbox.list,
    shown: shownFiles(connected),
    checklists: async (number: number) => readChecklists(await connected(), number, isLoop(number)),
    diff: async (comparison: Comparison) => readDiff(await connected(), comparison),

    async details(number: number, head: string | null, earlier?: string) {
      if (isLoop(number) || !head) return readLoopDetails(await connected());
      return readDetails(await connected(), number, head, earlier);
    },

    /** In turn, since each writes the whole comment that it has just read. */
    tick(tick: Tick): Promise<void> {
      const done = ticking.then(async () =>
        tickBox(await connected(), { ...tick, head: isLoop(tick.number) ? null : tick.head }),
      );
      ticking = done.catch(() => {});
      return done;
    },

    async decide(decision: BoardCommand, chosen: Seen[]): Promise<Posted[]> {
      // The gate must find the ticks that were made before an approval.
      await ticking;
      return outbox.post(await connected(), decision, chosen, board ?? (await sharedRead()).board);
    },
  };
}

export type LiveBoard = ReturnType<typeof liveBoard>;
