import * as z from "zod/mini";
import { COLUMNS } from "../pull/pull.ts";
import type { Refusal } from "./refusal.ts";

export const VERSION = 2;

export const PHASES = ["task", "plan", "implementation"] as const;
export type Phase = (typeof PHASES)[number];

const texts = z.array(z.string());
const signed = z.object({ id: z.string(), stamp: z.string() });
const ticked = z.object({ id: z.string(), ticks: z.array(z.number()) });

const phaseGate = z.object({
  phase: z.string(),
  state: z.enum(["passed", "failed", "not-reached"]),
  restartFrom: z.nullable(z.enum(PHASES)),
  problems: texts,
  /** The cycles' commands that its report says passed. */
  claims: texts,
});

/** Changed files that have the same owners, and one of them. With no `owners`, CODEOWNERS gives only e-mail addresses or slips. */
const owned = z.object({ file: z.string(), owners: texts });

/** What we learnt by reading the change, kept so that an unchanged pull request is not read again. */
const facts = z.object({
  /** Of the head, the merge base and the rules. */
  key: z.string(),
  head: z.string(),
  mergeBase: z.optional(z.string()),
  fingerprint: z.string(),
  files: z.number(),
  complete: z.boolean(),
  /** A file for checklists that have none of their own. */
  anchor: z.string(),
  outsider: z.boolean(),
  /** What it changes of the things that judge it: the first few, and how many more. */
  judges: texts,
  moreJudges: z.number(),
  /** A sample of its files, by which a rejection can follow it. */
  marks: z.optional(texts),
  /** The cycles with `Fails-before:` that do not hold this change to it. */
  needNoProof: z.optional(texts),
  /** For `Approvers: codeowners`. `all` is null if the files or their owners are too many to list. */
  owned: z.optional(
    z.object({
      all: z.nullable(z.array(owned)),
      byPaths: z.array(z.object({ id: z.string(), parts: z.array(owned) })),
    }),
  ),
  /** It changes the rules and leaves them readable. */
  repairs: z.boolean(),
  errors: texts,
  warnings: texts,
  gates: z.array(phaseGate),
});

/** What the summary showed from one moment on. A decision is for what its author could see. */
const showing = z.object({
  head: z.string(),
  change: z.string(),
  branch: z.string(),
  checklists: z.array(signed),
  /** Null in the write that first shows it, since only GitHub knows when that lands. */
  at: z.nullable(z.number()),
});

const selection = z.object({
  id: z.string(),
  title: z.string(),
  /** Of the change, the cycle and `model.send`. */
  stamp: z.string(),
  /** For a skip by the model: the stamp of what the look-up read. */
  lookedUp: z.optional(z.string()),
  selected: z.boolean(),
  by: z.enum(["forced", "always", "paths", "model", "fallback"]),
  reason: z.string(),
  file: z.string(),
});

const failure = z.object({
  name: z.string(),
  file: z.nullable(z.string()),
  line: z.nullable(z.number()),
  message: z.string(),
});

/** The artifact that holds the files of `Show:`. */
const shownFiles = z.object({ artifact: z.number(), url: z.string(), count: z.number() });

/** How the commands ended without the change. */
const before = z.object({
  outcome: z.enum(["failed", "passed", "unknown"]),
  how: z.optional(z.string()),
  output: z.optional(z.string()),
});

/** What a job's log says that its commands left. It is shown, and decides nothing. */
export const evidenceSchema = z.object({
  failures: z.optional(z.array(failure)),
  failureCount: z.optional(z.number()),
  notes: z.optional(texts),
  files: z.optional(shownFiles),
  before: z.optional(before),
});

const run = z.object({
  id: z.string(),
  /** What its result holds for. */
  stamp: z.string(),
  /** What its job is found by. */
  key: z.string(),
  run: z.number(),
  attempt: z.number(),
  state: z.enum(["running", "passed", "failed", "timed-out", "cancelled", "never-ran"]),
  job: z.optional(z.number()),
  url: z.optional(z.string()),
  /** Which of several jobs that is. */
  leg: z.optional(z.string()),
  /** The tip of the pull request's target when it started. */
  base: z.optional(z.object({ branch: z.string(), commit: z.string() })),
  /** What became of merging the head into that. Only with `made` was the merge tested. */
  merge: z.optional(z.enum(["made", "failed", "left-out"])),
  /** Its cycle has `Retries:`, so its log is read even if it passes. */
  retries: z.optional(z.number()),
  /** So is that of a cycle with `Show:` or `Fails-before:`. */
  leavesEvidence: z.optional(z.boolean()),
  /** What its job's steps say of `Fails-before:`. Only with `given` did the commands fail without the change. */
  proof: z.optional(z.enum(["given", "no-step"])),
  /** From the log, and so for display only. */
  flaky: z.optional(z.number()),
  conflict: z.optional(z.object({ files: texts, count: z.number() })),
  detail: z.optional(z.string()),
  missing: z.optional(z.string()),
  output: z.optional(z.string()),
  evidence: z.optional(evidenceSchema),
});

/** A wish to run a cycle's jobs again, in a run of the team's own workflow. */
const rerun = z.object({
  id: z.string(),
  run: z.number(),
  /** The run's newest check when it had ended and we asked. */
  after: z.optional(z.number()),
  /** What GitHub said. */
  refused: z.optional(z.string()),
});

/** A cycle's last real pass, for carry-over. */
const pass = z.object({
  id: z.string(),
  /** Of the cycle's text, the target and the last rejection. */
  stamp: z.string(),
  head: z.string(),
  /** The tip of the target then. */
  base: z.string(),
  /** The head alone, its merge into `base`, or the merge that these select jobs of the team's runs were given. */
  tested: z.union([z.enum(["head", "merge"]), z.array(z.number())]),
  url: z.optional(z.string()),
  files: z.optional(shownFiles),
  /** The later head for which it holds. */
  carriedTo: z.optional(z.string()),
});

/** How a selected cycle's `Preview:` stands on one commit. It is for display only. */
const preview = z.object({
  id: z.string(),
  name: z.string(),
  head: z.string(),
  /** With `unreadable`, there is no such status and our token may not read deployments. */
  state: z.enum(["ready", "awaited", "failed", "gone", "no-address", "unreadable"]),
  url: z.optional(z.string()),
});

const decision = z.object({
  id: z.string(),
  kind: z.enum(["approve", "withdraw", "reject", "verify", "waive", "override", "allow", "auto-approve"]),
  /** The comment, review or label event that it came from. */
  source: z.string(),
  via: z.enum(["comment", "label", "review", "timer"]),
  by: z.string(),
  at: z.number(),
  /** When the summary first showed it. Null in the write that does, as for a showing. */
  shownAt: z.optional(z.nullable(z.number())),
  /** `by` edited this person's comment, so we cannot tell whose word it is. */
  inCommentOf: z.optional(z.string()),
  refused: z.optional(z.custom<Refusal>((refusal) => refusal instanceof Object)),
  /** It needs no reply: it was not addressed to us, or has had one. */
  quiet: z.optional(z.boolean()),
  /** It was taken back, its comment edited or deleted, or its review dismissed. */
  withdrawn: z.optional(z.boolean()),
  change: z.optional(z.string()),
  branch: z.optional(z.string()),
  signs: z.optional(z.array(signed)),
  /** The commit that an approval was given on. */
  head: z.optional(z.string()),
  /** The later change that an approval was last held against, and the checklists for which it holds there. */
  carried: z.optional(z.object({ to: z.string(), ids: texts })),
  /** The teams that an approval's giver was in, for `Approvers: codeowners`. */
  teams: z.optional(texts),
  maintainer: z.optional(z.boolean()),
  /** By the author or a pusher, under `allow-author`. */
  own: z.optional(z.boolean()),
  /** The reason, or an approval's note. */
  text: z.optional(z.string()),
  from: z.optional(z.enum(PHASES)),
  iteration: z.optional(z.number()),
  ticks: z.optional(z.array(ticked)),
  marks: z.optional(texts),
});

/** `by` is empty if the other pull request's record is lost. */
const rejectedElsewhere = z.object({ pull: z.number(), by: z.string(), text: z.string(), at: z.number() });

export const recordSchema = z.object({
  version: z.literal(VERSION),
  /** When we found an earlier record edited or deleted. */
  lostAt: z.nullable(z.number()),
  facts: z.nullable(facts),
  shown: z.array(showing),
  selections: z.array(selection),
  selectionWarnings: texts,
  /** Cycles that a person asked for. They stay selected, or the next push would hide the failure. */
  forced: z.array(z.object({ id: z.string(), by: z.string() })),
  runs: z.array(run),
  reruns: z.optional(z.array(rerun)),
  passes: z.optional(z.array(pass)),
  /** Cycles that are skipped or carried, but whose job another cycle needs. */
  sharedJobs: z.optional(texts),
  previews: z.optional(z.array(preview)),
  decisions: z.array(decision),
  /** Commands up to this time were weighed, and may have been dropped from `decisions` for room. */
  weighedUntil: z.number(),
  /** The rejections that were dropped for room: by whom, and the start of each change's fingerprint. */
  oldRejections: z.array(z.object({ by: z.string(), changes: texts })),
  rejectedElsewhere: z.array(rejectedElsewhere),
  /** Each cycle that has failed: on which change last, and on which it then passed or was waived. */
  failures: z.array(z.object({ id: z.string(), change: z.string(), settled: z.optional(z.string()) })),
  /** `written` is a checksum of the comment as we wrote it. `stamp` is what its ticks are for, if its marker is older. */
  checklists: z.array(
    z.extend(ticked, { comment: z.string(), written: z.optional(z.string()), stamp: z.optional(z.string()) }),
  ),
  /** Each change whose commands all ended, with those that failed. */
  rounds: z.array(z.object({ change: z.string(), failed: texts })),
  /** Each stay in Check. */
  stays: z.array(z.object({ entered: z.number(), left: z.nullable(z.number()) })),
  /** What was last said, for readers that do not judge, such as the board. */
  verdict: z.nullable(
    z.object({
      column: z.enum(COLUMNS),
      headline: z.string(),
      action: z.string(),
      iteration: z.number(),
      rows: z.array(z.object({ id: z.string(), state: z.string() })),
    }),
  ),
});

export type PullRecord = z.infer<typeof recordSchema>;
export type Facts = z.infer<typeof facts>;
export type PhaseGate = z.infer<typeof phaseGate>;
export type Showing = z.infer<typeof showing>;
export type Signed = z.infer<typeof signed>;
export type KeptSelection = z.infer<typeof selection>;
export type RejectedElsewhere = z.infer<typeof rejectedElsewhere>;
export type Run = z.infer<typeof run>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type Before = z.infer<typeof before>;
export type Rerun = z.infer<typeof rerun>;
export type Pass = z.infer<typeof pass>;
export type Preview = z.infer<typeof preview>;
export type Owned = z.infer<typeof owned>;
export type Decision = z.infer<typeof decision>;

/** What weighing a command adds to its decision. */
export type Weight = Partial<Decision>;

export const emptyRecord = (): PullRecord => ({
  version: VERSION,
  lostAt: null,
  facts: null,
  shown: [],
  selections: [],
  selectionWarnings: [],
  forced: [],
  runs: [],
  decisions: [],
  weighedUntil: 0,
  oldRejections: [],
  rejectedElsewhere: [],
  failures: [],
  checklists: [],
  rounds: [],
  stays: [],
  verdict: null,
});
