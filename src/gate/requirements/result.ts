// What a cycle requires, and how each requirement can stand. Pull requests, merge groups, loops and local runs share it.

import { type Cycle, needsPerson } from "../../rules/cycles/cycle.ts";
import type { CycleEnd } from "../../run/run-cycle.ts";
import type { Evidence } from "../record/record.ts";

export type Requirement = { kind: "command" } | { kind: "check"; name: string } | { kind: "signature" };

export const requirementsOf = (cycle: Cycle): Requirement[] => [
  ...(cycle.run.length > 0 ? [{ kind: "command" } as const] : []),
  ...cycle.checks.map((name) => ({ kind: "check", name }) as const),
  ...(needsPerson(cycle) ? [{ kind: "signature" } as const] : []),
];

/** Worst first. Nothing from `waived` on keeps the check closed. */
export const STANDINGS = [
  "failed",
  "running",
  "waiting",
  "waived",
  "advisory",
  "passed",
  "approved",
  "note",
  "skipped",
] as const;
export type Standing = (typeof STANDINGS)[number];

const STANDING_OF = {
  // Selection
  unselected: "running",
  skipped: "skipped",
  // A command
  "not-started": "running",
  running: "running",
  passed: "passed",
  failed: "failed",
  "timed-out": "failed",
  cancelled: "failed",
  "never-ran": "failed",
  "script-not-found": "failed",
  conflict: "failed",
  // A check in other CI
  "check-missing": "running",
  "check-starting": "running",
  "check-running": "running",
  "check-passed": "passed",
  "check-failed": "failed",
  "check-skipped": "failed",
  // Either of those, on an earlier commit
  carried: "passed",
  // Either of those, where a local run cannot settle it
  "left-to-ci": "waiting",
  // A signature
  draft: "waiting",
  unsigned: "waiting",
  signed: "approved",
  note: "note",
  // A phase gate
  "phase-passed": "passed",
  "phase-failed": "failed",
  "phase-not-reached": "skipped",
} as const satisfies Record<string, Standing>;

export interface Result {
  kind: keyof typeof STANDING_OF;
  /** Of the check, of the script that was not found, or of the commit that a pass is carried from. */
  name?: string;
  /** What the command or its job said, such as an exit code. It is shown, and decides nothing. */
  detail?: string;
  /** Which of several jobs it is from. */
  leg?: string;
  /** The retries that a pass took. */
  flaky?: number;
  /** The branch that the head should have been merged into, and was not. */
  unmerged?: string;
  conflict?: { files: string[]; count: number };
  /** The check is a job's, which the gate can run again unless GitHub has `refused`. */
  isJob?: boolean;
  refused?: string;
  /** The check did not pass, but says nothing about the change. */
  cancelled?: boolean;
  /** The failed check of a job that a skipped one needs. */
  needed?: string;
  output?: string;
  evidence?: Evidence;
  url?: string;
}

export const endResult = ({ result, detail }: CycleEnd): Result =>
  result === "script-not-found" ? { kind: result, name: detail } : { kind: result, detail };

export const standingOf = ({ kind }: Result): Standing => STANDING_OF[kind];

/** Every requirement must be met, so the worst result speaks for them all. */
export const worstOf = (results: Result[]): Result | undefined =>
  results.toSorted((a, b) => STANDINGS.indexOf(standingOf(a)) - STANDINGS.indexOf(standingOf(b)))[0];

/** What waiting will not mend. Another CI's check may never come. */
export const isWaivable = (result: Result): boolean =>
  standingOf(result) === "failed" || (standingOf(result) === "running" && result.kind.startsWith("check-"));
