import { needsPerson } from "../../rules/cycles/cycle.ts";
import type { Result } from "../requirements/result.ts";
import { standingOf } from "../requirements/result.ts";
import { isDue, type LoopCycle, type LoopIssue } from "./loop.ts";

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
  if (news && standing === "failed") return issue?.about === news.about ? null : { to: "failing", news };

  const open = issue !== undefined && issue.closedAt === null;
  if (open && !issue.manual && news && standing === "passed") {
    return needsPerson(cycle) ? { to: "due", about: `passed ${news.about}` } : { to: "closed", news };
  }
  if (!needsPerson(cycle) || (open && (issue.manual || cycle.kind === "automated"))) return null;
  // A cycle with a command and boxes asks a person only once its command has passed.
  if (cycle.kind === "automated" && standing !== "passed") return null;
  const due = issue === undefined || issue.closedAt === null || isDue(cycle, issue.closedAt, now);
  return due ? { to: "due", about: `due ${now}` } : null;
}
