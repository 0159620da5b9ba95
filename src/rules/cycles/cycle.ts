import type { Problem } from "../../base/problem.ts";

export const CYCLE_FOLDERS = [".claude/verify-cycles", ".codex/verify-cycles"];

export const LABELS = ["When", "Run", "Paths", "Timeout", "Check", "Approvers", "Every"] as const;
export type LabelName = (typeof LABELS)[number];

/** A mistake in a cycle's file, and the label that it leaves in doubt. */
export type Fault = Omit<Problem, "file"> & { about?: LabelName };

export interface Cycle {
  id: string;
  title: string;
  /** From the repository's root. */
  file: string;
  /** The whole file, decoded, with \n line ends. */
  text: string;
  /** Of the id and the text. Selections, results and approvals are bound to it. */
  hash: string;
  /** Automated when it has `Run:` or `Check:`. */
  kind: "automated" | "manual";
  when: string | null;
  /** `When: always`, or a `When:` or `Paths:` that is in doubt. */
  always: boolean;
  run: string[];
  paths: string[];
  timeoutMs: number;
  check: string | null;
  /** Logins and `org/team` names, without the @. */
  approvers: string[];
  everyMs: number | null;
  /** The text of each `- [ ]` item. */
  checklist: string[];
}

export interface CycleSet {
  cycles: Cycle[];
  problems: Problem[];
  /** Paths outside the cycle folders that were read through a link. A change to one changes the rules. */
  linked: string[];
}

/** An automated cycle that has boxes or approvers needs its commands and a person. */
export const needsPerson = (cycle: Cycle): boolean =>
  cycle.kind === "manual" || cycle.checklist.length > 0 || cycle.approvers.length > 0;
