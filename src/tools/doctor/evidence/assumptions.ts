// What the gate assumes of GitHub and no test can confirm. docs/security.md says what follows if one is wrong.

import type { Evidence } from "./read-evidence.ts";
import * as weigh from "./weigh-evidence.ts";

export interface Assumption {
  id: string;
  assumption: string;
  /** `unseen`: nothing that was read bears on it. `unknowable`: nothing that `doctor` can read ever would. */
  result: "confirmed" | "refuted" | "unseen" | "unknowable";
  evidence: string | null;
}

const GATES_TOKEN = "Only the gate's own token can try it.";

/** Each with the way to weigh it, or the reason why there is none. */
const ASSUMPTIONS: [id: string, assumption: string, way: string | ((evidence: Evidence) => weigh.Seen)][] = [
  [
    "superseding",
    "A check run in progress supersedes the App's earlier success.",
    "Only the merge button shows it, while that run lasts.",
  ],
  ["editor", "A comment or its history names a bot that edits it.", weigh.namesEditor],
  ["fork-activity", "The gate can read a fork's activity log.", GATES_TOKEN],
  ["schedule", "A sweep that the gate switches on runs on its schedule.", weigh.resumesSchedule],
  ["policy", "With the policy, pull_request_target starts the gate in a public repository.", weigh.policyUnblocks],
  ["pinned-status", "The gate's status satisfies a rule that is pinned to GitHub Actions.", weigh.satisfiesPin],
  [
    "queue-status",
    "A merge queue accepts the gate's status, also from a run that the doorbell started.",
    "GitHub does not say why a group merged.",
  ],
  ["fork-checkout", "A dispatched run can check out a fork's head.", weigh.checksOutFork],
  ["job-names", "Jobs keep their names after a re-run.", weigh.keepsJobNames],
  ["skipped-run", "A manual run whose jobs are all skipped sends its webhook.", "Only the App's log shows it."],
  ["queue-read", "The gate can read the merge queue, or else its branches.", GATES_TOKEN],
  ["threads", "The gate is told when a branch requires resolved conversations.", weigh.knowsOfThreads],
  ["review-reaction", "GITHUB_TOKEN can react to a review.", weigh.reactsToReview],
  [
    "doorbell",
    "The doorbell's end starts the gate, although its runs are named by number.",
    weigh.hearsDoorbell("success"),
  ],
  [
    "held-doorbell",
    "A doorbell that GitHub holds for approval still starts the gate.",
    weigh.hearsDoorbell("action_required"),
  ],
  ["artifact", "An unzipped artifact opens in a browser.", "Only a browser shows it."],
  ["ghe-com", "The App finds the API of a host under ghe.com.", weigh.worksOnGheCom],
  ["copy", "A runner starts the copied Action from under .git.", weigh.startsCopy],
  ["model-time", "The model answers within its time limit.", weigh.modelIsInTime],
];

export const weighAssumptions = (evidence: Evidence): Assumption[] =>
  ASSUMPTIONS.map(([id, assumption, way]) => {
    if (typeof way === "string") return { id, assumption, result: "unknowable", evidence: way };
    const seen = way(evidence);
    const result = seen ? (seen.holds ? "confirmed" : "refuted") : "unseen";
    return { id, assumption, result, evidence: seen?.evidence ?? null };
  });
