import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { SECOND } from "../../../../base/duration.ts";
import { messageOf } from "../../../../base/problem.ts";
import { type Board, cardsOf, type Policy, type Sent } from "../../board.ts";

const WHILE_WAITING_MS = 3 * SECOND;
const STOPPED = "The board's server has stopped. Run `verify-cycles board --web` again, and open its new address.";

/** The server said no. After any other error, it may have done what it was asked. */
export class Refused extends Error {}

/** Paths are relative, since the page's own address holds the secret. With a body it is a POST. */
export async function askServer<T>(path: string, body?: object, keepalive = false): Promise<T> {
  const stopped = () => Promise.reject(new Error(STOPPED));
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body), keepalive }).catch(stopped);
  const answer: unknown = await response.json().catch(stopped);
  if (!response.ok) throw new Refused((answer as { error: string }).error);
  return answer as T;
}

type Answer = { board: Board; policy: Policy; sent: Sent[]; refreshMs: number };

/** The last board that could be read stays on show under an error. */
export const reading = signal<Partial<Answer> & { readAt?: Date; error?: string; triedAt: number; refreshMs: number }>({
  triedAt: 0,
  refreshMs: 15 * SECOND,
});

/** What is on show is two refreshes old, and the next reading has not come. */
export const isOverdue = signal(false);

export const cards = computed(() => (reading.value.board ? cardsOf(reading.value.board) : []));

let underWay: Promise<void> | undefined;

async function read(): Promise<void> {
  const { triedAt, refreshMs } = reading.value;
  // A tab that was hidden is old already, and gets a moment to catch up.
  const patience = triedAt ? Math.max(SECOND, triedAt + 1.8 * refreshMs - Date.now()) : refreshMs;
  const timer = setTimeout(() => (isOverdue.value = true), patience);
  const news = await askServer<Answer>("board").then(
    (answer) => ({ ...answer, readAt: new Date() }),
    (error: unknown) => ({ ...reading.value, error: messageOf(error) }),
  );
  clearTimeout(timer);
  underWay = undefined;
  isOverdue.value = false;
  reading.value = { ...news, triedAt: Date.now() };
}

export const refresh = (): Promise<void> => (underWay ??= read());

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
