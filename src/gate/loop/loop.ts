import { MINUTE } from "../../base/duration.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import { marker } from "../pull/markers.ts";
import type { Comment } from "../pull/pull.ts";

export const LOOP_LABEL = "verify:loop";

export type LoopCycle = Cycle & { everyMs: number };

/** A loop cycle's one issue. It is closed and reopened, so its history stays in one place. */
export interface LoopIssue {
  number: number;
  /** The cycle's. */
  id: string;
  /** It waits for a person, and not for a command to pass. */
  manual: boolean;
  /** When it last fell due or failed. */
  since: number;
  /** The run or commit that it reports. */
  about: string;
  /** Null while it is open. */
  closedAt: number | null;
  comments: Comment[];
}

export const loopMarker = (data: Pick<LoopIssue, "id" | "manual" | "since" | "about">): string =>
  marker("loop", { version: 1, ...data });

/** A little early counts as due. Otherwise a schedule that is a minute early would add a whole hour each time. */
export const isDue = ({ everyMs }: LoopCycle, last: number, now: number): boolean =>
  now - last >= everyMs - Math.min(30 * MINUTE, everyMs / 4);
