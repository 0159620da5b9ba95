// What can happen to a pull request, as plain data. A number that picks something counts back from the newest.
import fc from "fast-check";
import { CYCLES, SETTINGS, type Setting } from "./repository.ts";

export type Act = {
  do: string;
  pull?: number;
  by?: string;
  pick?: number;
  id?: string;
  label?: string;
  [detail: string]: unknown;
};

/** How the runs of the team's workflow go on. */
export interface CiStep {
  /** In one turn the running checks end, and in the next their followers begin. To the end unless given. */
  turns?: number;
  /** A job that fails, with the number of its leg or called job. */
  fails?: string;
  /** The select step says that every cycle may be skipped. */
  lies?: boolean;
}

export interface Step {
  act: Act;
  /** Seconds since the step before; 2 unless given. */
  gap?: number;
  /** What becomes of the events that it causes; they arrive at once unless given. */
  events?: "late" | "lost" | "twice";
  /** How the jobs that are running afterwards end; they pass unless given. */
  jobs?: "failure" | "running";
  /** Only this leg of each cycle fails. */
  leg?: number;
  ci?: CiStep;
  /** So many reads after its event still show the pull request as it was. */
  lag?: number;
  /** In the next reconcile, the call with this number fails. After a crash, every later one does too. */
  mishap?: { kind: "read" | "before" | "after" | "crash"; at: number };
  /** In the next reconcile, this happens just before the write with this number. With `overlap`, its events wait for nothing. */
  race?: { act: Act; at: number; overlap?: boolean };
}

export interface History {
  door: "action" | "app";
  cycles: string[];
  settings?: Setting[];
  /** The author's role. One with `none` works in a fork. */
  role?: "write" | "admin" | "none";
  /** The team's matrix gives each cycle two jobs, under names of their own or the same. */
  legs?: "named" | "alike";
  /** The team has a workflow of its own. */
  ci?: {
    /** It also runs for merge groups, or for pushes. */
    queue?: boolean;
    push?: "skips" | "passes";
    /** Its matrix legs are not named after their job. */
    nameless?: boolean;
    /** Its select step reads the record as soon as a run begins, or always lies. */
    quick?: boolean;
    liar?: boolean;
  };
  /** Advisory jobs never pass, even while advice is followed. Those that we start may also never end. */
  advice?: "fails" | "hangs";
  /** Each write of ours takes a second. */
  slow?: boolean;
  /** GitHub refuses comments on files. */
  noThreads?: boolean;
  /** Which way is taken where a summary offers several. */
  choice?: number;
  /** How the opening of the pull request goes. */
  opening?: Omit<Step, "act">;
  steps: Step[];
}

const weighted = <T>(choices: [number, fc.Arbitrary<T>][]) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const among = (weights: Record<string, number>) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array<string>(weight).fill(value)));
const rarely = <T>(oneIn: number, arbitrary: fc.Arbitrary<T>) =>
  fc.oneof(
    { withCrossShrink: true },
    { weight: oneIn - 1, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary },
  );

const pick = fc.constantFrom(0, 0, 0, 1, 1, 2, 3);
const OWN = CYCLES.filter(({ jobs }) => !jobs).map(({ id }) => id);
const TEAMS = CYCLES.filter(({ jobs }) => jobs).map(({ id }) => id);
const cycle = fc.constantFrom(...OWN, ...OWN, ...TEAMS);
const setting = fc.constantFrom(...(Object.keys(SETTINGS) as Setting[]));
const anyone = among({
  reviewer: 5,
  maintainer: 4,
  admin: 2,
  colleague: 2,
  author: 2,
  pusher: 2,
  stranger: 1,
  "agent[bot]": 1,
});
const senior = among({ maintainer: 4, admin: 4, reviewer: 1, author: 1 });
const pusher = among({ author: 4, pusher: 2, maintainer: 1 });
const flag = (oneIn: number) => rarely(oneIn, fc.constant(true));

const form = rarely(8, among({ fenced: 1, mailed: 1, "below-quote": 1 }));
const said = { by: anyone, thread: rarely(5, pick), form };
/** A rejection counts even with a question mark. */
const maybeAsked = rarely(5, among({ question: 2, fenced: 1, mailed: 2, "below-quote": 1 }));

const ciStep = {
  turns: rarely(2, fc.constantFrom(1, 2, 3, 4)),
  fails: rarely(2, among({ cycles: 1, build: 2, lint: 1, "test 0": 1, "test 1": 2, "browser 0": 1, "browser 1": 2 })),
  lies: flag(4),
};

/** Each act with its weight and its details. */
const ACTS: Record<string, [number, object?]> = {
  follow: [12],
  push: [
    8,
    {
      by: pusher,
      file: among({ "a.js": 5, "b.js": 4, "c.js": 2, workflow: 1, script: 1, cycle: 1, config: 1, broken: 1, huge: 1 }),
      edition: fc.nat(2),
      rebased: flag(8),
    },
  ],
  "force-push": [5, { by: pusher, pick }],
  rebase: [4, { by: pusher }],
  "move-base": [2, { file: among({ "a.js": 1, "c.js": 2 }) }],
  "edit-cycle": [3, { id: cycle, edition: rarely(2, fc.nat(1)), remove: flag(5) }],
  configure: [3, { setting, broken: flag(8) }],
  retarget: [2],
  draft: [1],
  "share-head": [2],
  move: [
    3,
    { how: among({ same: 2, copy: 1, "built-on": 1, "copy-and-more": 1 }), close: flag(2), pick: rarely(4, pick) },
  ],
  stack: [2, { file: among({ "a.js": 2, "b.js": 2, "c.js": 1, cycle: 1 }) }],
  enqueue: [2],
  close: [1],
  withdraw: [2, { ...said, id: rarely(4, cycle) }],
  approve: [
    12,
    { ...said, form: maybeAsked, id: rarely(4, fc.oneof(cycle, fc.constant("review"))), sha: rarely(3, pick) },
  ],
  reject: [6, { ...said, bare: flag(6) }],
  verify: [3, { ...said, id: rarely(2, fc.oneof(cycle, fc.constant("all"))) }],
  waive: [4, { by: senior, id: among({ unit: 4, perf: 1, both: 1, e2e: 2, site: 1, look: 1 }), bare: flag(12) }],
  override: [2, { by: senior, form: maybeAsked, bare: flag(12) }],
  allow: [2, { by: anyone }],
  review: [2, { by: anyone, state: among({ APPROVED: 3, CHANGES_REQUESTED: 1, DISMISSED: 1 }) }],
  label: [3, { by: anyone, label: among({ approved: 3, rejected: 2, done: 1 }) }],
  edit: [3, { by: rarely(2, anyone), pick, into: among({ typo: 2, talk: 2, approve: 2, reject: 1 }) }],
  delete: [3, { by: rarely(2, anyone), pick }],
  tamper: [
    4,
    { pick: rarely(3, pick), how: among({ delete: 2, "old-record": 2, "no-marker": 1, "other-id": 1, garble: 1 }) },
  ],
  tick: [1],
  "drop-box": [1, { pick }],
  role: [
    2,
    { by: among({ reviewer: 2, maintainer: 1, stranger: 1 }), role: among({ none: 2, write: 1, maintain: 1 }) },
  ],
  "change-of-mind": [1],
  "end-job": [2, { pick, conclusion: among({ success: 2, failure: 2, cancelled: 1, skipped: 1, timed_out: 1 }) }],
  "re-run": [3, { pick, which: among({ all: 1, failed: 1, one: 2 }), job: fc.nat(1) }],
  dispatch: [1, { id: rarely(2, cycle) }],
  check: [2, { state: among({ success: 3, failure: 1, skipped: 1, pending: 1 }), queued: flag(2) }],
  // These only come in the motifs of a team with a workflow.
  "advance-ci": [0, ciStep],
  "cancel-ci": [0],
  "re-run-ci": [0, { which: among({ failed: 2, all: 1 }) }],
  "age-ci": [0],
  outage: [1],
  wait: [1],
  deliver: [2, { pick }],
  sweep: [1],
};

const act = (name: string): fc.Arbitrary<Act> =>
  fc.record({ do: fc.constant(name), pull: rarely(4, fc.constantFrom(1, 2)), ...ACTS[name][1] });
const acts = weighted(Object.entries(ACTS).map(([name, [weight]]) => [weight, act(name)]));

const at = fc.constantFrom(0, 0, 1, 1, 2, 2, 3, 4, 5);

const circumstances = {
  gap: rarely(4, fc.constant(0)),
  events: rarely(4, among({ late: 3, lost: 2, twice: 1 })),
  jobs: rarely(3, among({ failure: 1, running: 1 })),
  mishap: rarely(8, fc.record({ kind: among({ read: 1, before: 2, after: 2, crash: 2 }), at })),
  race: rarely(8, fc.record({ act: acts, at, overlap: flag(3) })),
  leg: rarely(2, fc.nat(1)),
  ci: rarely(2, fc.record(ciStep)),
  lag: rarely(10, fc.constantFrom(1, 2, 9)),
};

const step = (name: string, fixed: Partial<Step> = {}) =>
  fc.record({ act: act(name), ...circumstances }).map((step) => ({ ...step, ...fixed }));

const plainly = (act: Act) => ({ act });

/** Runs of steps that chance alone would seldom line up. */
const motifs = fc.oneof(
  fc.tuple(step("push", { jobs: "failure" }), step("waive"), step("follow")),
  fc.tuple(step("rebase", { jobs: "failure" }), step("waive"), step("waive")),
  fc.tuple(step("configure", { act: { do: "configure", setting: "timer" } }), step("push"), step("wait")),
  fc.tuple(step("follow"), step("reject"), step("push"), step("force-push"), step("approve")),
  fc.tuple(step("push"), step("approve", { events: "late" }), step("force-push")),
  fc.tuple(step("reject"), step("edit"), step("tamper"), step("follow")),
  fc.tuple(step("approve", { events: "late" }), step("edit-cycle")),
  fc.tuple(step("follow"), step("re-run", { jobs: "failure" })),
  fc.tuple(step("share-head"), step("follow"), step("reject")),
  fc.tuple(
    step("share-head"),
    step("sweep"),
    step("override", { act: { do: "override", by: "admin", pull: 2 } }),
    step("override", { race: { at: 0, act: { do: "reject", by: "reviewer", pull: 2 } } }),
  ),
  step("approve").map((approval) => [approval, approval]),
  fc.tuple(step("follow"), step("edit")),
  fc.tuple(step("edit-cycle", { events: "lost" }), step("reject", { mishap: { kind: "crash", at: 0 } }), step("edit")),
  fc.tuple(step("share-head"), step("re-run", { jobs: "failure", mishap: { kind: "crash", at: 0 } }), step("close")),
  fc.tuple(step("approve", { events: "late" }), step("tamper"), step("follow")),
  fc.tuple(step("reject"), step("move")),
  fc.tuple(step("reject"), step("move"), step("follow")),
  fc.tuple(step("move"), step("reject", plainly({ do: "reject", by: "reviewer", pull: 1 }))),
  fc.tuple(step("stack"), step("follow"), step("force-push", plainly({ do: "rebase", pull: 1 }))),
  fc.tuple(step("follow"), step("enqueue"), step("reject")),
  fc.tuple(
    step("follow"),
    step("move"),
    step("follow"),
    step("enqueue", plainly({ do: "enqueue", pull: 1 })),
    step("enqueue"),
  ),
  fc.tuple(step("follow"), step("enqueue", { race: { at: 0, act: { do: "reject", by: "reviewer" } } })),
  fc.tuple(step("follow"), step("withdraw", plainly({ do: "withdraw", by: "reviewer" }))),
  fc.tuple(step("follow"), step("rebase")),
  fc.tuple(step("push", { jobs: "running" }), step("close"), step("close")),
  fc.tuple(
    step("configure", plainly({ do: "configure", setting: "timer" })),
    step("push", plainly({ do: "push", file: "workflow" })),
    step("wait", { race: { at: 0, act: { do: "approve", by: "reviewer", id: "unit" } } }),
  ),
  fc.tuple(step("edit-cycle"), step("stack")),
  step("label").map((label) => [label, label]),
  fc.tuple(step("follow"), step("configure")),
  fc.tuple(step("approve", { events: "late" }), step("role"), step("sweep")),
  fc.tuple(step("push", { jobs: "failure" }), step("change-of-mind"), step("push")),
  fc.tuple(
    step("configure", plainly({ do: "configure", setting: "require-ticks" })),
    step("drop-box", { events: "late" }),
    step("follow"),
  ),
);

const verifyTest = { do: "verify", by: "author", id: "test" };
const ciAct = fc.oneof(...["advance-ci", "advance-ci", "cancel-ci", "re-run-ci", "re-run-ci", "verify"].map(act));
const ciSteps = fc.record({ act: ciAct, ...circumstances, race: rarely(3, fc.record({ act: ciAct, at })) });

const ciMotifs = fc.oneof(
  fc.tuple(ciSteps),
  fc.tuple(ciSteps, ciSteps),
  fc.tuple(step("verify", plainly(verifyTest)), ciSteps),
  fc.tuple(step("push", { jobs: "running" }), step("verify", plainly(verifyTest)), ciSteps),
  fc.tuple(step("age-ci"), step("verify", plainly(verifyTest))),
  fc.tuple(step("push", { events: "late", ci: { fails: "test 1" } }), ciSteps),
  fc.tuple(step("edit-cycle", plainly({ do: "edit-cycle", id: "test" })), step("push")),
  fc.tuple(step("follow", { ci: {} }), step("enqueue"), fc.oneof(ciSteps, step("check"))),
);

/** A push that bears on no required cycle. */
const harmless = fc.record({
  act: fc.record({ do: fc.constant("push"), by: pusher, file: fc.constant("c.js"), edition: fc.nat(9) }),
  ...circumstances,
});
const BETWEEN = "push force-push rebase move-base edit-cycle reject verify waive re-run outage change-of-mind retarget";
const between = fc.oneof(
  ...BETWEEN.split(" ").map((name) => step(name)),
  step("move-base", plainly({ do: "move-base", file: "b.js" })),
);

const carryMotifs = fc.oneof(
  fc.tuple(harmless),
  fc.tuple(between, harmless),
  fc.tuple(between, harmless),
  fc.tuple(harmless, between),
  fc.tuple(harmless, step("enqueue")),
  fc.tuple(step("push", { events: "lost" }), harmless),
  fc.tuple(step("push", { jobs: "failure" }), step("waive"), harmless),
);

/** The change comes to concern every cycle, and they pass and are signed. So there is something to carry. */
const carrying = (passages: [number, fc.Arbitrary<object[]>][]) => ({
  settings: fc.array(setting, { maxLength: 1 }).map((others) => [...new Set(["carry", ...others])]),
  steps: stepsOf(weighted([...passages, [12, carryMotifs]])).map((steps) => [
    plainly({ do: "push", file: "b.js" }),
    plainly({ do: "follow" }),
    ...steps,
  ]),
});

const PASSAGES: [number, fc.Arbitrary<object[]>][] = [
  [3, fc.tuple(fc.record({ act: acts, ...circumstances }))],
  [1, motifs],
];

/** Most faults show within a few steps, and a step costs more the later it comes. So few histories are long. */
function stepsOf(passages: fc.Arbitrary<object[]>) {
  const upTo = (maxLength: number) => fc.array(passages, { minLength: 1, maxLength, size: "max" });
  return weighted([
    [9, upTo(3)],
    [1, upTo(12)],
  ]).map((passages) => passages.flat());
}

const historiesWith = (parts: object) =>
  fc.record(
    {
      door: among({ action: 1, app: 1 }),
      settings: fc.array(setting, { maxLength: 3 }),
      role: rarely(3, among({ admin: 1, none: 1 })),
      legs: rarely(3, among({ named: 1, alike: 1 })),
      advice: rarely(2, among({ fails: 1, hangs: 1 })),
      slow: flag(3),
      noThreads: flag(8),
      choice: fc.nat(5),
      opening: fc.record(circumstances),
      ...parts,
    },
    { noNullPrototype: true },
  ) as fc.Arbitrary<unknown> as fc.Arbitrary<History>;

const team = {
  cycles: fc.tuple(fc.subarray(TEAMS, { minLength: 1 }), fc.subarray(OWN, { maxLength: 1 })).map((ids) => ids.flat()),
  ci: fc.record({
    queue: flag(2),
    push: rarely(2, among({ skips: 1, passes: 1 })),
    nameless: flag(3),
    quick: flag(2),
    liar: flag(8),
  }),
};

export const histories = weighted([
  [12, historiesWith({ cycles: fc.subarray(OWN, { maxLength: 4 }), steps: stepsOf(weighted(PASSAGES)) })],
  [4, historiesWith({ ...team, steps: stepsOf(weighted([...PASSAGES, [4, ciMotifs]])) })],
  [2, historiesWith({ cycles: fc.subarray(OWN, { minLength: 1, maxLength: 3 }), ...carrying(PASSAGES) })],
  [1, historiesWith({ ...team, ...carrying([...PASSAGES, [2, ciMotifs]]) })],
]);
