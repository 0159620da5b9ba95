// A pull request as plain data. Every time is in milliseconds, by GitHub's clock.

export interface Actor {
  /** A bot's ends in `[bot]`, so that no person can share it. */
  login: string;
  bot: boolean;
}

export interface Comment {
  id: string;
  /** `thread` is a comment on a file; `review` is the body of a submitted review. */
  place: "conversation" | "thread" | "review";
  nodeId: string;
  url: string;
  author: Actor;
  body: string;
  createdAt: number;
  /** When it last became what it is: written, published with a review, or edited. */
  changedAt: number;
  /** The last editor, or null if it was never edited. */
  editor: string | null;
  /** The id of the thread's first comment. */
  thread?: string;
  review?: { state: string; commit: string };
  /** It has our reaction. */
  acknowledged: boolean;
}

export interface LabelEvent {
  id: string;
  label: string;
  actor: Actor;
  at: number;
}

export interface Deletion {
  id: string;
  actor: string;
  author: string;
  at: number;
}

/** A status or a check run on a commit. */
export interface CommitCheck {
  name: string;
  kind: "status" | "check-run";
  state: "success" | "failure" | "pending" | "waiting" | "skipped";
  title: string;
  url: string;
  creator: string | null;
  /** When it was written or started. */
  at?: number;
  /** Of a check run. */
  id?: number;
  externalId?: string;
  /** A failure that says nothing about the change. */
  cancelled?: boolean;
  /** The workflow run of a job's check. */
  run?: { id: number; file: string; event: string; ended: boolean };
}

export interface Pull {
  number: number;
  nodeId: string;
  url: string;
  open: boolean;
  draft: boolean;
  fork: boolean;
  queued: boolean;
  author: Actor;
  head: string;
  headBranch: string;
  /** `owner/name`, or null once a fork is deleted. */
  headRepository: string | null;
  /** The tip that the change is measured against. */
  base: string;
  baseBranch: string;
  /** The branch that gives the rules: the target, or a stack's base. */
  target: { branch: string; commit: string };
  defaultBranch: { branch: string; commit: string };
  labels: string[];
  repositoryLabels: string[];
  comments: Comment[];
  labelEvents: LabelEvent[];
  /** Of labels that were taken off. */
  unlabelEvents: LabelEvent[];
  deletions: Deletion[];
  /** The login that we write as. */
  identity: string;
  updatedAt: number;
  now: number;
}

export interface Head {
  checks: CommitCheck[];
  /** The open pull requests whose head this is. */
  pulls: number[];
  /** Those, and the others that hold this commit, as far as GitHub says. */
  holders: number[];
  /** The token may not read everything here. The gate never judges such a head; `explain` and `feedback` do. */
  partial?: boolean;
}

export type Role = "admin" | "maintain" | "write" | "none";

export interface Person {
  role: Role;
  /** Has work in the change: pushed it, wrote it, or asked an agent for it. */
  pushed: boolean;
  /** Of the teams that the rules name, those they are in, and those that our token may not read. */
  teams: string[];
  hiddenTeams: string[];
}

export const LABELS = {
  approved: "verify:approved",
  rejected: "verify:rejected",
  todo: "verify:todo",
  doing: "verify:doing",
  check: "verify:check",
  done: "verify:done",
} as const;

export const COLUMNS = ["todo", "doing", "check", "done"] as const;
export type Column = (typeof COLUMNS)[number];

export const sameLogin = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Twelve digits, since a commit that shares seven can be made in seconds. */
export const shortSha = (sha: string): string => sha.slice(0, 12);
