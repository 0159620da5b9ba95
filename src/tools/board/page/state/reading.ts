import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { SECOND } from "../../../../base/duration.ts";
import { messageOf } from "../../../../base/problem.ts";
import { type Board, cardsOf } from "../../board.ts";

const WHILE_WAITING_MS = 3 * SECOND;
const STOPPED = "The board's server has stopped. Run `verify-cycles board --web` again, and open its new address.";

/** Paths are relative, since the page's own address holds the secret. With a body it is a POST. */
export async function askServer<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error(STOPPED);
  });
  const answer: unknown = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as T;
}

/** The last board that could be read stays on show under an error. */
export const reading = signal<{ board?: Board; readAt?: Date; error?: string; triedAt: number; refreshMs: number }>({
  triedAt: 0,
  refreshMs: 15 * SECOND,
});

export const cards = computed(() => (reading.value.board ? cardsOf(reading.value.board) : []));

export async function refresh(): Promise<void> {
  const news = await askServer<{ board: Board; refreshMs: number }>("board").then(
    (answer) => ({ ...answer, readAt: new Date() }),
    (error: unknown) => ({ ...reading.value, error: messageOf(error) }),
  );
  reading.value = { ...news, triedAt: Date.now() };
}

/** Keeps the board up to date while the tab is visible, and more often while an answer is due. */
export function keepReading(answerIsDue: ReadonlySignal<boolean>): void {
  const refreshIfVisible = () => void (document.hidden || refresh());
  void refresh();
  document.addEventListener("visibilitychange", refreshIfVisible);
  effect(() => {
    const ms = Math.min(reading.value.refreshMs, answerIsDue.value ? WHILE_WAITING_MS : Infinity);
    const timer = setTimeout(refreshIfVisible, ms);
    return () => clearTimeout(timer);
  });
}
