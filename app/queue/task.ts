import type { Press } from "../../src/gate/commands/requests.ts";
import type { Ended } from "../../src/gate/pull/ended.ts";
import type { PullNews } from "../../src/gate/pull/news.ts";
import type { MergeGroup } from "../../src/sync/merge-group.ts";

export interface Repository {
  id: number;
  owner: string;
  name: string;
}

/** What reading a pull request would not tell us. Asks with one `delivery` are one ask. */
export type Ask =
  /** `shownAt` is when the check run that bears the button was written. */
  | { kind: "press"; press: Press; delivery: string; receivedAt: number; shownAt?: number }
  | { kind: "rerun"; by: string; delivery: string }
  /** What the read must show before it is believed. */
  | { kind: "news"; news: PullNews; delivery: string }
  | { kind: "ended"; commit: string; ended: Ended; delivery: string }
  /** A status or a deployment of this name has ended, which may be a cycle's `Preview:`. */
  | { kind: "preview"; name: string; delivery: string }
  /** Read finished results again. `ended` is a run that is said to be over. */
  | { kind: "recheck"; ended?: number; delivery: string };

/** What to look at in a repository. What is true of it is read from GitHub when its turn comes. */
export type Subject =
  | { kind: "pull"; number: number }
  | ({ kind: "group" } & MergeGroup)
  /** The pull requests that have this head or, with its `ref`, the merge group. */
  | { kind: "commit"; commit: string; ref?: string }
  | { kind: "push"; branch: string; onDefault: boolean; before: string; after: string }
  | { kind: "loops" }
  /** What runs commands for no one pull request: merge groups and loop cycles. */
  | { kind: "other-runs" }
  | { kind: "sweep-repository" }
  | { kind: "sweep-pull"; number: number };

export type Task = ((Subject & { repository: Repository }) | { kind: "sweep-installation" } | { kind: "sweep-app" }) & {
  /** 0 for the App itself. */
  installation: number;
  asks?: Ask[];
  /** How often it has failed. */
  tries?: number;
};

export const SWEEP: Task = { kind: "sweep-app", installation: 0 };

function subjectIdOf(task: Task): string | number {
  if ("number" in task) return task.number;
  if ("commit" in task) return task.commit;
  return task.kind === "push" ? `${task.before} ${task.after} ${task.branch}` : "";
}

/** Tasks with one key are folded into one, and never run side by side. */
export const keyOf = (task: Task): string =>
  `${task.kind} ${"repository" in task ? task.repository.id : task.installation} ${subjectIdOf(task)}`;

/** Nobody is waiting for it, so it gives way to what people did. */
export const isSweep = (task: Task): boolean => task.kind.startsWith("sweep-");

export function fold(earlier: Task | undefined, later: Task): Task {
  const asks = [...(earlier?.asks ?? []), ...(later.asks ?? [])];
  return { ...later, asks: [...new Map(asks.map((ask) => [ask.delivery, ask])).values()] };
}
