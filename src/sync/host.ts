import type { Change } from "../change/change.ts";
import type { Tree } from "../change/tree.ts";
import type { Comment, CommitCheck, Head, Pull, Role } from "../gate/pull.ts";
import type { Rules } from "../gate/rules.ts";
import type { Job, WorkflowJob } from "../gate/runs.ts";
import type { Selected, SelectionRequest } from "../select/selection.ts";
import type { Check } from "./write/check.ts";
import type { Write } from "./write/plan-writes.ts";

export interface Push {
  actor: string;
  /** Null if it made the branch. */
  before: string | null;
  after: string;
}

export interface CommitPeople {
  merge: boolean;
  byAgent: boolean;
  /** Logins of its author and co-authors. */
  authors: string[];
  committer: string | null;
}

export interface QueueEntry {
  pull: number;
  /** Its merge group's commit, once GitHub has made one. */
  commit: string | null;
}

/** One repository, as `reconcile` needs it. What cannot be read is an error, never an empty answer. */
export interface Host {
  /** How the required check is written. */
  publishes: CommitCheck["kind"];
  readPull(number: number): Promise<Pull>;
  /** It takes more requests to find the pull requests on a fork's commit. */
  readHead(commit: string, fork?: boolean): Promise<Head>;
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
  /** Of every attempt. A run that is gone has none. */
  readJobs(run: number): Promise<WorkflowJob[]>;
  hasEnded(run: number, attempt: number): Promise<boolean>;
  /** Null if the log cannot be had. */
  readLog(job: number): Promise<{ detail?: string; output: string } | null>;
  /** First in line first. */
  readQueue(branch: string): Promise<QueueEntry[]>;
  /** Gives the comment that a `post` made. */
  apply(pull: number, write: Write): Promise<Comment | undefined>;
  publish(check: Check, previous: CommitCheck | undefined): Promise<void>;
}

/** Cycles to run, each in a job of its own. */
export interface Work {
  jobs: Job[];
  /** The commit to run them on. */
  head: string;
  /** The trusted commit that holds them. */
  rules: string;
  /** 0 if they are not for a pull request. */
  pull: number;
}

/** What the front door can do, and what it knows beyond the pull request's number. With none of it, we only read results. */
export interface Door {
  select?(request: Omit<SelectionRequest, "env">): Promise<Pick<Selected, "selections" | "warnings">>;
  /** Throws a `Refusal` if the workflow cannot be started until someone mends it. */
  start?(work: Work): Promise<{ run: number; attempt: number }>;
  /** A dispatch or a re-run, which means what `/verify WORDS` means. */
  rerun?: { by: string; words: string };
  /** Read finished results again, since a job may have been re-run. */
  recheck?: boolean;
  /** A run whose cycle jobs are over, though the run itself goes on to report them. */
  ended?: number;
  planFailed?: boolean;
}
