// One look at a pull request, as a list of steps. It does no I/O: it yields what it needs to know or have done, and its
// caller answers.

import type { Cycle } from "../rules/cycles/cycle.ts";
import { carryQuestions, endCarrying, keepCarried, notePasses, type Since } from "./carry-over.ts";
import { followEdits, recallRejections } from "./commands/follow-edits.ts";
import { keepRejectedElsewhere } from "./commands/rejected-elsewhere.ts";
import { notYetWeighed, type Request, readRequests } from "./commands/requests.ts";
import { keepShowing } from "./commands/showings.ts";
import { askAgain, askedIn, weighRequests } from "./commands/weigh.ts";
import { ableSigners, NOBODY, wantedFor } from "./commands/who-may.ts";
import { type Judged, judge } from "./judge.ts";
import { keepSharedJobs } from "./left-out.ts";
import { keepRound } from "./limits.ts";
import type { Head, Person } from "./pull/pull.ts";
import type { Facts, PullRecord, RejectedElsewhere, Run } from "./record/record.ts";
import { boundRecord } from "./record/record-format.ts";
import { ciOf, hasFailed } from "./requirements/check.ts";
import { currentRuns, type Job, jobFor, newRun, type Start, unstartedCycles } from "./requirements/command.ts";
import { isBehind, pinned } from "./requirements/merge.ts";
import { wishReruns } from "./requirements/reruns.ts";
import { standingOf } from "./requirements/result.ts";
import { restampVersion1 } from "./restamp.ts";
import { OPENING } from "./state/in-force.ts";
import { type Chosen, forgetFallbacks, keepSelections, noteFailures, undecidedCycles } from "./state/selections.ts";
import type { State } from "./state/state.ts";
import { autoApproval, keepStay } from "./waiting.ts";

export interface Needs {
  /** The runs, brought up to date. `doubted` says that somebody asks for a rerun. */
  runs(runs: Run[], doubted: boolean): Run[];
  head(commit: string): Head;
  rejectedElsewhere(): RejectedElsewhere[];
  /** Null if we may not ask. */
  approver(login: string): Person | null;
  people(requests: Request[]): Map<string, Person>;
  /** These give null where the caller only reads. */
  select(cycles: Cycle[], forced: string[]): Chosen | null;
  skippedSince(questions: Since[]): string[][] | null;
  start(jobs: Job[]): Start | null;
}

type Steps<T> = Generator<{ need: keyof Needs; args: unknown[] }, T, unknown>;

function* ask<Need extends keyof Needs>(need: Need, ...args: Parameters<Needs[Need]>): Steps<ReturnType<Needs[Need]>> {
  return (yield { need, args }) as ReturnType<Needs[Need]>;
}

export interface Occasion {
  /** A dispatch or a re-run, which means what `/verify` with these cycles means. */
  rerun?: { by: string; ids: string[] };
  /** Trust nothing remembered about other pull requests. */
  recheck?: boolean;
  planFailed?: boolean;
}

export function* advance(found: State, { rerun, recheck, planFailed }: Occasion): Steps<Judged & { started: Job[] }> {
  let state = restampVersion1(found);
  const keep = (changes: Partial<PullRecord>) => (state = { ...state, record: { ...state.record, ...changes } });
  const { pull, rules, facts } = state;
  const before = state.record.facts;
  if (before?.head !== pull.head) keep(forgetFallbacks(state.record));
  keep({ facts });
  keep(recallRejections(state));

  const requests = readRequests(pull, rules.config.approval.reviews);
  keep(followEdits(requests, state));
  const fresh = notYetWeighed(requests, state.record);
  const isNews = recheck || before?.key !== facts.key || fresh.some(({ kind }) => OPENING.includes(kind));
  if (isNews) keep(keepRejectedElsewhere(state.record, yield* ask("rejectedElsewhere")));
  const doubted = rerun !== undefined || fresh.some(({ kind }) => kind === "verify");
  keep(yield* readResults(state, before, doubted));
  keep({ runs: currentRuns(state) });
  const people = yield* ask("people", fresh);

  // These two say what to select and run. The other commands are about what that turns out to be.
  const steers = ({ kind, withdraws }: Request) => (withdraws ?? kind) === "allow" || kind === "verify";
  keep(weighRequests(fresh.filter(steers), people, state));
  if (rerun) keep(askAgain(state.record, rerun.ids, rerun.by));

  const undecided = undecidedCycles(state);
  const forced = state.record.forced.map(({ id }) => id).filter((id) => undecided.some((cycle) => cycle.id === id));
  const selected = undecided.length > 0 ? yield* ask("select", undecided, forced) : null;
  if (selected) keep(keepSelections(state, selected));

  // A rejection cannot wait for selection, or its comment could be edited away before it is on record. Nor can an
  // override, which is also the way out of a selection that never ends.
  const isDecided = undecidedCycles(state).length === 0;
  const isUrgent = ({ kind }: Request) => kind === "reject" || kind === "override";
  const others = fresh.filter((request) => !steers(request) && (isDecided || isUrgent(request)));
  keep(endCarrying(state));
  const questions = isDecided ? carryQuestions(state) : [];
  const skipped = questions.length > 0 ? yield* ask("skippedSince", questions) : null;
  if (skipped) keep(keepCarried(state, questions, skipped));
  keep(weighRequests(others, people, state));
  // One of those may have been a rejection.
  keep(endCarrying(state));

  const asked = [...(rerun ? [rerun.ids] : []), ...askedIn(fresh, state)];
  if (asked.some((ids) => ids.length === 0)) keep({ runs: state.record.runs.filter((run) => !isBehind(run, pull)) });
  const reruns = wishReruns(state, (id) => asked.some((ids) => ids.length === 0 || ids.includes(id)));
  keep({ reruns: reruns.length > 0 ? reruns : undefined });

  // A run is heard when all its jobs have ended, so advisory cycles get a run of their own, in the next look.
  const unstarted = unstartedCycles(state);
  const cycles = unstarted.some(({ required }) => required) ? unstarted.filter(({ required }) => required) : unstarted;
  const jobs = cycles.map((cycle) => ({ ...jobFor(cycle, pull.head), base: pull.base }));
  const start = jobs.length > 0 ? yield* ask("start", jobs) : null;
  const runs = start ? cycles.map((cycle) => ({ ...newRun(cycle, pull.head, start), ...pinned(cycle, pull) })) : [];
  keep({ runs: [...state.record.runs, ...runs] });
  const judged = conclude(state, planFailed);
  const approvers = yield* lookUpApprovers(judged);
  return { ...judged, state: { ...judged.state, approvers }, started: start && "run" in start ? jobs : [] };
}

/** An earlier head's jobs and checks are read once more, so that a push cannot outrun a failure. */
function* readResults(state: State, before: Facts | null, doubted: boolean): Steps<Partial<PullRecord>> {
  const { record, rules, pull, facts } = state;
  const runs = yield* ask("runs", record.runs, doubted);
  const ends: { id: string; kind: string }[] = runs.flatMap((run) =>
    record.runs.includes(run) ? [] : { id: run.id, kind: run.state },
  );
  const failedOn = (head: Head, cycles: Cycle[]) =>
    cycles.flatMap(({ id, checks }) =>
      hasFailed(checks, { ...ciOf(state), checks: head.checks }) ? { id, kind: "check-failed" } : [],
    );
  const checked = rules.cycles.filter(({ checks }) => checks.length > 0);
  if (before && before.head !== pull.head && checked.length > 0) {
    // What was settled there, by a waiver, stays so.
    const open = checked.filter(
      ({ id }) => !record.failures.some((one) => one.id === id && one.settled === before.fingerprint),
    );
    ends.push(...failedOn(yield* ask("head", before.head), open));
  }
  const earlier = noteFailures(record.failures, before?.fingerprint ?? "", ends);
  // A check that fails counts even if selection skipped its cycle.
  return { runs, failures: noteFailures(earlier, facts.fingerprint, failedOn(state.head, checked)) };
}

/** So that the check does not wait for someone who cannot sign. It stops at the first few who can. */
function* lookUpApprovers({ state, verdict }: Judged): Steps<Map<string, Person>> {
  const approvers = new Map<string, Person>();
  const lookUp = function* (login: string) {
    approvers.set(login, (yield* ask("approver", login)) ?? { ...NOBODY, role: "write" });
  };
  if (verdict.reason.kind === "rejected")
    yield* lookUp(verdict.reason.decision.inCommentOf ?? verdict.reason.decision.by);
  for (const checklist of verdict.reason.kind === "needs-people" ? verdict.checklists.flatMap(wantedFor) : []) {
    for (;;) {
      const able = ableSigners(checklist, { ...state, approvers }) ?? [];
      const login = able.slice(0, checklist.missing).find((login) => !approvers.has(login));
      if (login === undefined) break;
      yield* lookUp(login);
    }
  }
  return approvers;
}

/** The verdict, and the record that goes with it. */
export function conclude(found: State, planFailed = false): Judged {
  let state = found;
  const keep = (changes: Partial<PullRecord>) => (state = { ...state, record: { ...state.record, ...changes } });
  keep(keepShowing(state));
  keep(keepRound(state));
  keep(keepSharedJobs(state));
  keep(boundRecord(state.record));

  let verdict = judge(state, planFailed);
  const approval = autoApproval(state, verdict);
  if (approval) verdict = judge(keep({ decisions: [...state.record.decisions, approval] }), planFailed);
  const ends = verdict.rows.flatMap(({ id, cycle, result, waiver }) =>
    cycle ? { id, kind: result.kind, settled: Boolean(waiver) || standingOf(result) === "passed" } : [],
  );
  const failures = noteFailures(state.record.failures, state.facts.fingerprint, ends);
  return {
    state: keep({ stays: keepStay(state, verdict), failures, passes: notePasses(verdict.rows, state) }),
    verdict,
  };
}
