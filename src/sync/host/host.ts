import type { Change } from "../../change/change.ts";
import type { Tree } from "../../change/tree.ts";
import type { Asked } from "../../gate/asks.ts";
import type { LoopIssue } from "../../gate/loop/loop.ts";
import type { Actor, Comment, Head, Pull, Role } from "../../gate/pull/pull.ts";
import type { PhaseGate } from "../../gate/record/record.ts";
import type { WorkflowJob } from "../../gate/requirements/command.ts";
import type { RerunCall } from "../../gate/requirements/reruns.ts";
import type { JobLog } from "../../render/job-log.ts";
import type { Rules } from "../../rules/load-rules.ts";
import type { Publisher } from "./check.ts";

export interface Push {
  actor: string;
  /** Null if it made the branch. */
  before: string | null;
  after: string;
}

export interface CommitPeople {
  commit: string;
  parents: string[];
  /** Logins of its author and co-authors. */
  authors: string[];
  committer: string | null;
}

export interface Edit {
  /** The node id of its comment. */
  of: string;
  by: Actor;
  at: number;
}

export interface Deployment {
  environment: string;
  state: "success" | "failure" | "pending" | "inactive";
  url: string;
}

export interface QueueEntry {
  pull: number;
  /** Its merge group's commit. */
  commit: string;
  /** What that is built on, if the entry is known only from the group's branch. */
  base?: string;
}

export type Write =
  /** On `file` or in `thread` if GitHub lets us, and otherwise in the conversation. */
  | { kind: "post"; body: string; file?: { path: string; commit: string }; thread?: string; checklist?: string }
  | { kind: "edit"; comment: Comment; body: string }
  | { kind: "delete"; comment: Comment }
  | { kind: "react"; comment: Comment }
  /** Requests a review of a user or an `org/team`. It fails with a 422 if GitHub will not have them. */
  | { kind: "ask"; reviewer: string }
  | { kind: "create-label" | "add-label" | "remove-label"; label: string };

/** One repository, as `reconcile` needs it. What cannot be read is an error, never an empty answer. */
export interface Host extends Publisher {
  /** The phase gates of a head, where the rules enforce a flow. */
  phaseGates(tree: Tree, changed: string[], rules: Rules): Promise<PhaseGate[]>;
  readPull(number: number): Promise<Pull>;
  /** It takes more requests to find the pull requests on a fork's commit. */
  readHead(commit: string, fork?: boolean): Promise<Head>;
  /** Oldest first. Null if our token may not read them. */
  readDeployments(commit: string): Promise<Deployment[] | null>;
  /** When the gate asked each user or `org/team` for a review. Null if our token may not read that. */
  readAsked(pull: Pull): Promise<Asked[] | null>;
  /** The users and teams whom GitHub shows as yet to review, whoever asked them. */
  readRequested(pull: number): Promise<string[]>;
  readRules(commit: string): Promise<Rules>;
  tree(commit: string): Tree;
  readMergeBase(base: string, head: string): Promise<string>;
  /** With a pull request's number, GitHub's view of it pairs up the renames. */
  readChange(mergeBase: string, head: string, pull?: number): Promise<Change>;
  readRole(login: string): Promise<Role>;
  /** Null if our token may not see the team. */
  isMember(team: string, login: string): Promise<boolean | null>;
  /** Null if our token may not see the branch. */
  readPushes(pull: Pull): Promise<Push[] | null>;
  readCommits(pull: number): Promise<CommitPeople[]>;
  /** Those updated last, open or not, and more of those that are in Todo. `sentBack` says that one ever was. */
  readRecentPulls(): Promise<{ number: number; head: string; open: boolean; sentBack: boolean }[]>;
  /** The first hundred comments. */
  readConversation(pull: number): Promise<Comment[]>;
  /** Of every attempt. A run that is gone has none. */
  readJobs(run: number): Promise<WorkflowJob[]>;
  hasEnded(run: number, attempt: number): Promise<boolean>;
  /** Null if the log cannot be had. */
  readLog(job: number): Promise<JobLog | null>;
  /** The id of a run's artifact. Null if there is none, or that cannot be told. */
  findArtifact(run: number, name: string): Promise<number | null>;
  /** The tip of the target that a select job's run merged `head` into. Null if its log does not say. */
  readTestedBase(job: number, head: string): Promise<string | null>;
  /** First in line first. With `upTo`, that group and those ahead of it, or none if it has left. */
  readQueue(branch: string, upTo?: string): Promise<QueueEntry[]>;
  /** Whether a pull request can merge into this branch with a review thread left open. */
  allowsThreads(branch: string): Promise<boolean>;
  /** The edits of up to 100 comments, where GitHub names the editor. */
  readEdits(comments: Comment[]): Promise<Edit[]>;
  /** Runs jobs of the team's own workflow again. Gives why GitHub will not, and what to do then. */
  rerun(call: RerunCall): Promise<string | undefined>;
  /** Gives the comment that a `post` made. */
  apply(pull: number, write: Write): Promise<Comment | undefined>;
  /** Lets `work` spend the last requests of the hour, or a share of them. All else gets `NearlySpent` instead. */
  withReserve<T>(work: () => Promise<T>, share?: number): Promise<T>;
}

export interface Loops {
  identity: string;
  now: number;
  /** The default branch, and its tip. */
  branch: string;
  commit: string;
  url: string;
  /** Ours, oldest first. */
  issues: LoopIssue[];
}

/** What loop cycles need beyond that. */
export interface LoopHost extends Host {
  /** Null for a repository that has no commit. */
  readLoops(): Promise<Loops | null>;
  /** The commit that last changed a file. */
  lastChange(commit: string, path: string): Promise<string>;
  /** The latest pull requests that were merged into a branch, newest first. */
  readMerged(branch: string): Promise<{ number: number; at: number; commit?: string }[]>;
  /** When the run began for which we last wrote a success under this name. */
  readLastPass(commit: string, name: string): Promise<number | undefined>;
  /** Opens a new issue, or rewrites and reopens this one. */
  openIssue(issue: LoopIssue | undefined, text: { title: string; body: string }): Promise<void>;
  closeIssue(issue: LoopIssue, why: "completed" | "not_planned"): Promise<void>;
}
