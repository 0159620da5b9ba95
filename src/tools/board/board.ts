// The board as plain data: what `board --json` prints and the page draws. The page imports this, so it needs no Node.

import { DAY, HOUR, MINUTE } from "../../base/duration.ts";
import type { Column } from "../../gate/pull/pull.ts";
import type { Failure } from "../../run/evidence/evidence.ts";
import type { Charts } from "./charts.ts";

/** What a cycle's job left. It is the pull request's own word. */
export interface CardEvidence {
  /** The first of `failureCount`. */
  failures: (Failure & { place: string })[];
  failureCount: number;
  notes: string[];
  /** `carriedFrom` is their commit, if that is not the head. */
  files: { artifact: number; url: string; count: number; carriedFrom: string | null } | null;
}

export interface CardCycle {
  id: string;
  title: string;
  /** As the gate left it: failed, running, waiting, waived, passed, approved, note or skipped. */
  state: string;
  /** Why it was selected or skipped. */
  reason: string;
  detail: string | null;
  output: string | null;
  url: string | null;
  /** When a loop cycle failed. */
  at: string | null;
  evidence?: CardEvidence;
}

export interface CardDecision {
  kind: string;
  /** Its comment, review or label event. */
  source: string;
  by: string;
  at: string;
  /** A rejection's reason, or an approval's note. */
  text: string;
  /** The last head that held the change which it was for, if that is still known. */
  head: string | null;
  iteration: number | null;
  restartFrom: string | null;
  /** Why it did not count. */
  refused: string | null;
  /** It counted once, and no longer does. */
  outdated: boolean;
}

export interface Card {
  kind: "pull" | "loop";
  number: number;
  title: string;
  url: string;
  author: string;
  column: Column;
  draft: boolean;
  /** Null for a loop card. */
  head: string | null;
  /** What blocks, and who can act. The only markup is `backticks`. */
  headline: string;
  action: string;
  /** Why its record was not used. */
  problem: string | null;
  /** An `/approve` is what it waits for. */
  waitsForApproval: boolean;
  /** What an approval would sign or lift, besides the head. They are only fit to be compared. */
  terms: string[];
  iteration: number | null;
  /** All its stays together. Null if it has had none. */
  msInCheck: number | null;
  cycles: CardCycle[];
  decisions: CardDecision[];
  /** The ids of the cycles that failed, once for each change on which they did. */
  failures: string[];
}

export interface Board {
  repository: string;
  viewer: string;
  /** By GitHub's clock. */
  readAt: string;
  columns: Record<Column, Card[]>;
  charts: Charts;
  warnings: string[];
}

/** A card as it was when somebody chose it. */
export type Seen = Pick<Card, "number" | "head"> & { terms?: string[] };

export type BoardCommand = { kind: "approve"; note: string } | { kind: "reject"; reason: string; from: string };

/** What became of one card's comment. */
export type Posted = { number: number; source: string } | { number: number; error: string };

/** The last decision that the board sent for a card. `unsure` means that GitHub's reply was lost. */
export interface Sent extends Pick<Card, "number" | "head"> {
  kind: BoardCommand["kind"];
  at: number;
  state: "posting" | "posted" | "unsure" | "failed";
  source?: string;
  error?: string;
}

/** The settings by which the gate would refuse an approval. */
export interface Policy {
  allowsOwn: boolean;
  needsTicks: boolean;
}

export const COLUMN_NAMES: Record<Column, string> = { todo: "Todo", doing: "Doing", check: "Check", done: "Done" };

/** The gate keeps no more of a reason, or of a note. */
export const MOST_REASON = 2000;
export const MOST_NOTE = 500;
/** GitHub limits how fast anyone may comment. */
export const MOST_AT_ONCE = 50;

export const cardsOf = ({ columns }: Pick<Board, "columns">): Card[] => Object.values(columns).flat();

/** A wait, as coarsely as a person would say it. */
export function describeWait(ms: number): string {
  if (ms < MINUTE) return "under a minute";
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)} h` : `${Math.floor(ms / DAY)} days`;
}
