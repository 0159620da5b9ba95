import type { Problem } from "../../base/problem.ts";
import type { CiJob } from "../ci/job.ts";

export const CYCLE_FOLDERS = [".claude/verify-cycles", ".codex/verify-cycles"];

export const LABELS = [
  "When",
  "Run",
  "Paths",
  "Timeout",
  "Check",
  "Approvers",
  "Every",
  "Local",
  "Required",
  "Retries",
  "Report",
  "Show",
  "Preview",
  "Fails-before",
] as const;
export type LabelName = (typeof LABELS)[number];

export const holdsCommand = (name: LabelName): boolean => name === "Run" || name === "Local";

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
  /** How often a command that fails is run again. */
  retries: number;
  /** Each `Check:`, as it is written. */
  checks: string[];
  /** The jobs of the repository's workflows that make those checks. Only `loadRules` finds them. */
  jobs: CiJob[];
  /** The commands that stand in for the checks on a developer's machine. */
  local: string[];
  /** An advisory cycle is not. It runs and is shown, and decides nothing. */
  required: boolean;
  /** Logins and `org/team` names, without the @. */
  approvers: string[];
  /** Among those, `codeowners` was written without an @, and so stands for the owners of files. */
  codeowners?: true;
  everyMs: number | null;
  /** Globs of the JUnit reports that the commands write. */
  report: string[];
  /** Globs of the files that the commands write for a reviewer to look at. */
  show: string[];
  /** The deployment or status whose address the checklist links to. */
  preview: string | null;
  /** Globs of the tests that should fail without the rest of the change. */
  failsBefore: string[];
  /** The text of each `- [ ]` item. */
  checklist: string[];
}

export interface CycleSet {
  cycles: Cycle[];
  problems: Problem[];
  /** Paths outside the cycle folders that were read through a link. A change to one changes the rules. */
  linked: string[];
}

/** What a developer's machine runs. A cycle has `Run:` or `Local:`, never both. */
export const commandsOf = ({ run, local }: Pick<Cycle, "run" | "local">): string[] => (run.length > 0 ? run : local);

/** Its job has more to tell than that it passed. */
export const leavesEvidence = ({ show, failsBefore }: Cycle): boolean => show.length + failsBefore.length > 0;

/** An automated cycle that has boxes or approvers needs its commands and a person. */
export const needsPerson = (cycle: Cycle): boolean =>
  cycle.kind === "manual" || cycle.checklist.length > 0 || cycle.approvers.length > 0;
