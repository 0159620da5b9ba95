import { describeProblem } from "../base/problem.ts";
import { type Limit, limitReached } from "./limits.ts";
import type { Column, CommitCheck } from "./pull/pull.ts";
import type { Decision, Phase } from "./record/record.ts";
import { unstartedCycles } from "./requirements/command.ts";
import { type Row, rowsOf } from "./requirements/rows.ts";
import { type Checklist, checklistsOf } from "./requirements/signature.ts";
import { inForce, iterationOf } from "./state/in-force.ts";
import { undecidedCycles } from "./state/selections.ts";
import { brokenRules, isHeld, type State } from "./state/state.ts";

export type Reason =
  | { kind: "overridden" | "rejected"; decision: Decision }
  /** The target's rules cannot be read, or the change's own. */
  | { kind: "broken-rules" | "breaks-rules"; problem: string }
  | { kind: "phase-failed" | "failed" | "running"; row: Row; others: Row[] }
  | { kind: "held" | "plan-failed" | "draft" | "unselected" | "needs-people" | "passed" };

/** `waiting` is for a person; `pending` is for a machine or the author. */
const PLACES = {
  overridden: { column: "done", state: "success" },
  rejected: { column: "todo", state: "failure" },
  "broken-rules": { column: "doing", state: "failure" },
  "breaks-rules": { column: "doing", state: "failure" },
  held: { column: "check", state: "waiting" },
  "phase-failed": { column: "todo", state: "failure" },
  failed: { column: "doing", state: "failure" },
  "plan-failed": { column: "doing", state: "failure" },
  draft: { column: "doing", state: "pending" },
  unselected: { column: "doing", state: "pending" },
  running: { column: "doing", state: "pending" },
  "needs-people": { column: "check", state: "waiting" },
  passed: { column: "done", state: "success" },
} as const satisfies Record<Reason["kind"], { column: Column; state: CommitCheck["state"] }>;

export interface Verdict {
  reason: Reason;
  state: (typeof PLACES)[Reason["kind"]]["state"];
  column: Column;
  rows: Row[];
  checklists: Checklist[];
  iteration: number;
  /** The limit that a failing pull request has reached. */
  limit: Limit | null;
}

/** A verdict, and what it was drawn from. */
export interface Judged {
  state: State;
  verdict: Verdict;
}

/** The first thing that blocks gives the verdict. Green is what is left when nothing does. */
function reasonFor(rows: Row[], planFailed: boolean, state: State): Reason {
  const override = inForce(state, "override").at(-1);
  if (override) return { kind: "overridden", decision: override };
  const rejections = inForce(state, "reject");
  const rejection = rejections.findLast(({ text }) => text) ?? rejections.at(-1);
  if (rejection) return { kind: "rejected", decision: rejection };

  const [onTarget] = brokenRules(state);
  if (onTarget) return { kind: "broken-rules", problem: describeProblem(onTarget) };
  const [inChange] = state.facts.errors;
  if (inChange) return { kind: "breaks-rules", problem: inChange };
  if (isHeld(state)) return { kind: "held" };

  const phase = rows.find(({ result }) => result.kind === "phase-failed");
  if (phase) return { kind: "phase-failed", row: phase, others: [] };
  const [failed, ...alsoFailed] = rows.filter((row) => row.state === "failed");
  if (failed) return { kind: "failed", row: failed, others: alsoFailed };

  const unselected = undecidedCycles(state).length > 0;
  if (planFailed && (unselected || unstartedCycles(state).some(({ required }) => required)))
    return { kind: "plan-failed" };
  if (state.pull.draft) return { kind: "draft" };
  if (unselected) return { kind: "unselected" };
  const [running, ...alsoRunning] = rows.filter((row) => row.state === "running");
  if (running) return { kind: "running", row: running, others: alsoRunning };

  return { kind: rows.some((row) => row.state === "waiting") ? "needs-people" : "passed" };
}

/** The one decision. No network and no clock: the same state gives the same verdict. */
export function judge(state: State, planFailed = false): Verdict {
  const checklists = checklistsOf(state);
  const rows = rowsOf(checklists, state);
  const reason = reasonFor(rows, planFailed, state);
  const place = PLACES[reason.kind];
  const limit = place.state === "failure" ? limitReached(state) : null;
  return { reason, ...place, rows, checklists, iteration: iterationOf(state), limit };
}

/** The phase that the author is sent back to, if any. */
export function restartFrom({ reason }: Verdict): Phase | null {
  if (reason.kind === "rejected") return reason.decision.from ?? "plan";
  return reason.kind === "phase-failed" ? (reason.row.phase?.restartFrom ?? "implementation") : null;
}
