import { useEffect, useState } from "preact/hooks";
import { SECOND } from "../../../base/duration.ts";
import { messageOf } from "../../../base/problem.ts";
import type { Board } from "../board.ts";
import { askServer } from "./ask-server.ts";

const WHILE_WAITING_MS = 3 * SECOND;

interface BoardReading {
  /** The last that could be read. It stays on show under an error. */
  board: Board | null;
  readAt: Date | null;
  error: string | null;
  refreshMs: number;
}

/** Keeps the board up to date while the tab is visible, and more often while `isWaiting` says that an answer is due. */
export function useBoard(isWaiting: (board: Board) => boolean) {
  const [reading, setReading] = useState<BoardReading>({
    board: null,
    readAt: null,
    error: null,
    refreshMs: 15 * SECOND,
  });

  async function refresh(): Promise<void> {
    try {
      const answer = await askServer<{ board: Board; refreshMs: number }>("board");
      setReading({ ...answer, readAt: new Date(), error: null });
    } catch (error) {
      setReading((last) => ({ ...last, error: messageOf(error) }));
    }
  }

  const refreshIfVisible = () => void (document.hidden || refresh());

  useEffect(() => {
    void refresh();
    document.addEventListener("visibilitychange", refreshIfVisible);
    return () => document.removeEventListener("visibilitychange", refreshIfVisible);
  }, []);

  const waiting = reading.board !== null && isWaiting(reading.board);
  useEffect(() => {
    const timer = setTimeout(refreshIfVisible, Math.min(reading.refreshMs, waiting ? WHILE_WAITING_MS : Infinity));
    return () => clearTimeout(timer);
  }, [reading, waiting]);

  return { ...reading, refresh };
}
