// Which passes and signatures a push leaves standing. Each is held against all that changed since the commit that was
// really tested or signed, so that small steps cannot add up unseen.

import type { Cycle } from "../rules/cycles/cycle.ts";
import { sameLogin } from "./pull/pull.ts";
import type { Decision, Pass, PullRecord } from "./record/record.ts";
import { checksNamed, ciOf, jobsOf } from "./requirements/check.ts";
import { runOf } from "./requirements/command.ts";
import type { Row } from "./requirements/rows.ts";
import { lapseOf, rejectionsIn, signs } from "./state/in-force.ts";
import { selectedCycles } from "./state/selections.ts";
import { passStamp, signedAs } from "./state/stamps.ts";
import type { State } from "./state/state.ts";

/** Which of these cycles does selection skip, if it is shown only what changed since a commit was tested or signed? */
export interface Since {
  from: Pick<Pass, "head" | "base" | "tested"> | { head: string; signed: string };
  cycles: Cycle[];
}

/** A person who asks for a cycle by name does not trust selection with it. */
const mayCarry = ({ id, always, when, paths }: Cycle, { rules, record }: State): boolean =>
  rules.config["carry-over"] &&
  !always &&
  (when !== null || paths.length > 0) &&
  !record.forced.some((forced) => forced.id === id);

/** The cycle has failed on a change that came after this approval, or may have. */
const failedAfter = ({ id }: Cycle, { at, change }: Decision, { record }: State): boolean =>
  record.failures.some(
    (failure) =>
      failure.id === id &&
      failure.change !== change &&
      (record.shown.findLast((showing) => showing.change === failure.change)?.at ?? at) >= at,
  );

const mayStay = (approval: Decision, cycle: Cycle, state: State): boolean =>
  mayCarry(cycle, state) && signs(approval, signedAs(cycle, state)) && !failedAfter(cycle, approval, state);

/** Forgets what can no longer be carried, whatever changed. */
export function endCarrying(state: State): Partial<PullRecord> {
  const { record, rules } = state;
  // A pass on another change says nothing against a failure on this very one.
  const stands = ({ change, settled }: PullRecord["failures"][number]) =>
    settled === undefined || (change === state.facts.fingerprint && settled !== change);
  const holds = ({ id, stamp }: Pass) =>
    rules.cycles.some((cycle) => cycle.id === id && mayCarry(cycle, state) && passStamp(cycle, state) === stamp) &&
    !record.failures.some((failure) => failure.id === id && stands(failure));
  const decisions = record.decisions.map((decision) => {
    const { carried } = decision;
    const ids = rules.cycles.filter((cycle) => carried?.ids.includes(cycle.id) && mayStay(decision, cycle, state));
    return carried ? { ...decision, carried: { ...carried, ids: ids.map(({ id }) => id) } } : decision;
  });
  return { passes: record.passes?.filter(holds), decisions };
}

function openPasses(state: State): [Pass, Cycle][] {
  const { record, pull } = state;
  return selectedCycles(state).flatMap((cycle): [Pass, Cycle][] => {
    const pass = record.passes?.find(({ id }) => id === cycle.id);
    return pass && pass.head !== pull.head && pass.carriedTo !== pull.head && !runOf(cycle, state)
      ? [[pass, cycle]]
      : [];
  });
}

/** Each person's last approval of each checklist, where only a push stands against it. */
function openApprovals(state: State): [Decision, Cycle][] {
  const { record, facts } = state;
  const approvals = record.decisions.filter(
    (one) => one.kind === "approve" && lapseOf({ ...one, change: facts.fingerprint }, state) === null,
  );
  return selectedCycles(state).flatMap((cycle) =>
    approvals
      .filter((approval) => mayStay(approval, cycle, state))
      .filter((approval, n, all) => all.findLastIndex(({ by }) => sameLogin(by, approval.by)) === n)
      .filter(({ change, carried, head }) => head && change !== facts.fingerprint && carried?.to !== facts.fingerprint)
      .map((approval): [Decision, Cycle] => [approval, cycle]),
  );
}

const originOf = (kept: Pass | Decision): Since["from"] =>
  "tested" in kept
    ? { head: kept.head, base: kept.base, tested: kept.tested }
    : { head: kept.head ?? "", signed: kept.change ?? "" };
const keyOf = (kept: Pass | Decision) => JSON.stringify(originOf(kept));

/** What this push has left to decide, with one question for each starting point. */
export function carryQuestions(state: State): Since[] {
  const questions = new Map<string, Since>();
  for (const [kept, cycle] of [...openPasses(state), ...openApprovals(state)]) {
    const cycles = new Set(questions.get(keyOf(kept))?.cycles).add(cycle);
    questions.set(keyOf(kept), { from: originOf(kept), cycles: [...cycles] });
  }
  return [...questions.values()];
}

/** `skipped` has the ids that answer each question. A pass that does not hold is forgotten, since its cycle runs again. */
export function keepCarried(state: State, questions: Since[], skipped: string[][]): Partial<PullRecord> {
  const { record, pull, facts } = state;
  const answers = new Map(questions.map(({ from }, n) => [JSON.stringify(from), skipped[n] ?? []]));
  const stays = ([kept, { id }]: [Pass | Decision, Cycle]) => answers.get(keyOf(kept))?.includes(id);
  const [passes, approvals] = [openPasses(state), openApprovals(state)];
  return {
    passes: record.passes?.flatMap((pass) => {
      const asked = passes.find(([one]) => one === pass);
      return !asked ? pass : stays(asked) ? { ...pass, carriedTo: pull.head } : [];
    }),
    decisions: record.decisions.map((decision) => {
      const asked = approvals.filter(([one]) => one === decision);
      const ids = asked.filter(stays).map(([, { id }]) => id);
      return asked.length > 0 ? { ...decision, carried: { to: facts.fingerprint, ids } } : decision;
    }),
  };
}

/** GitHub does not say which merge a run was given. It is known if there was nothing to merge, or a select step says. */
function testedByChecks(cycle: Cycle, state: State): Pass["tested"] | null {
  if (state.facts.mergeBase === state.pull.base) return "merge";
  const ci = ciOf(state);
  const selects = cycle.checks
    .flatMap((name) => checksNamed(name, ci))
    .filter(({ run }) => run?.event !== "push")
    .map(({ run }) => {
      const inRun = ci.checks.filter((check) => run?.event === "pull_request" && check.run?.id === run.id);
      return inRun.find((check) => jobsOf(check, ci).some((job) => job.selects))?.id ?? 0;
    });
  const isKnown = selects.length > 0 && !selects.includes(0) && !cycle.jobs.some((job) => job.choosesCommit);
  return isKnown ? [...new Set(selects)] : null;
}

const TESTED = { made: "merge", "left-out": "head", failed: null } as const;

/** Notes each real pass, from which later pushes are measured. */
export function notePasses(rows: Row[], state: State): Pass[] | undefined {
  const { record, pull, facts } = state;
  if (rejectionsIn(record).some(({ change }) => change === facts.fingerprint)) return record.passes;
  const passes = new Map(record.passes?.map((pass) => [pass.id, pass]));
  for (const { id, cycle, result } of rows) {
    if (!cycle || !mayCarry(cycle, state) || (result.kind !== "passed" && result.kind !== "check-passed")) continue;
    // What it proves is about the whole change, so any push can undo it.
    if (cycle.failsBefore.length > 0) continue;
    const [last, run] = [passes.get(id), runOf(cycle, state)];
    if (last?.head === pull.head && last.url === result.url) continue;
    const tested = run ? run.merge && TESTED[run.merge] : testedByChecks(cycle, state);
    const base = run?.base?.commit ?? pull.base;
    const left = { url: result.url, ...(result.evidence?.files && { files: result.evidence.files }) };
    if (tested) passes.set(id, { id, stamp: passStamp(cycle, state), head: pull.head, base, tested, ...left });
    else passes.delete(id);
  }
  return passes.size > 0 ? [...passes.values()] : undefined;
}
