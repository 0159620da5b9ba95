import { MINUTE } from "../../base/duration.ts";
import { type Cycle, needsPerson } from "../../rules/cycles/cycle.ts";
import { marker } from "../pull/markers.ts";
import type { Comment } from "../pull/pull.ts";
import { type Result, standingOf } from "../requirements/result.ts";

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

/** A result that has just come in, and the run or commit that it is from. */
export interface News {
  result: Result;
  about: string;
}

export type IssueChange = { to: "failing"; news: News } | { to: "due"; about: string } | { to: "closed"; news: News };

/** What should become of a loop cycle's issue; null if nothing. The same news twice changes nothing. */
export function planIssue(
  cycle: LoopCycle,
  issue: LoopIssue | undefined,
  news: News | null,
  now: number,
): IssueChange | null {
  const standing = news && standingOf(news.result);
  const open = issue !== undefined && issue.closedAt === null;
  if (news && standing === "failed") return open && issue.about === news.about ? null : { to: "failing", news };
  if (open && !issue.manual && news && standing === "passed") {
    return needsPerson(cycle) ? { to: "due", about: `passed ${news.about}` } : { to: "closed", news };
  }
  if (!needsPerson(cycle) || (open && (issue.manual || cycle.kind === "automated"))) return null;
  // A cycle with a command and boxes asks a person only once its command has passed.
  if (cycle.kind === "automated" && standing !== "passed") return null;
  // A pass is news only once, so a late signature must not put the next one off.
  const due =
    !issue || issue.closedAt === null || isDue(cycle, cycle.run.length > 0 ? issue.since : issue.closedAt, now);
  return due ? { to: "due", about: `due ${now}` } : null;
}

/** The pull requests that were merged without a cycle, among the latest `among`, or all those since its last pass. */
export interface Skips {
  pulls: { number: number; reason: string; carriedFrom?: string }[];
  among?: number;
}
