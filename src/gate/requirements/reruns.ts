// Starting the team's own jobs. GitHub reruns only a run that has ended, so the wish is kept in the record until then.

import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { CommitCheck } from "../pull/pull.ts";
import type { Rerun } from "../record/record.ts";
import { carriedPass } from "../state/passes.ts";
import { activeCycles, selectionOf } from "../state/selections.ts";
import type { State } from "../state/state.ts";
import { type Ci, checkResult, checksNamed, ciOf, failedAbove, jobsOf } from "./check.ts";
import type { Result } from "./result.ts";

const checksIn = (run: number, { checks }: Ci) => checks.filter((check) => check.run?.id === run);
const newestIn = (run: number, ci: Ci) => Math.max(0, ...checksIn(run, ci).map(({ id = 0 }) => id));
const hasEnded = (run: number, ci: Ci) => checksIn(run, ci).every((check) => check.run?.ended);

const isOpen = ({ run, after, refused }: Rerun, ci: Ci): boolean =>
  refused === undefined && (after === undefined || !hasEnded(run, ci) || newestIn(run, ci) <= after);

/** The check is from before the rerun that is wished. */
const isAwaited = (check: CommitCheck, wish: Rerun, ci: Ci): boolean =>
  wish.run === check.run?.id && isOpen(wish, ci) && Number(check.id) <= (wish.after ?? Infinity);

/** The job with the select step that this check's job waits for. */
const selectAbove = (check: CommitCheck, ci: Ci) =>
  ci.jobs.find(
    ({ selects, file, id }) => selects && jobsOf(check, ci).some((job) => job.file === file && job.needs.includes(id)),
  );

const heedsSelect = (check: CommitCheck, ci: Ci): boolean =>
  check.run?.event === "pull_request" && selectAbove(check, ci) !== undefined;

const mayBeLeftOut = (check: CommitCheck, ci: Ci): boolean => check.state === "skipped" && heedsSelect(check, ci);

const waitsForReady = (check: CommitCheck, state: State): boolean =>
  state.pull.draft && check.state === "skipped" && jobsOf(check, ciOf(state)).some(({ skipsDrafts }) => skipsDrafts);

/** A cycle's checks that a rerun could bring to pass. */
const mendable = ({ checks }: Cycle, ci: Ci): CommitCheck[] =>
  checks
    .flatMap((name) => checksNamed(name, ci))
    .filter(({ run, state }) => run && (state === "failure" || state === "skipped"))
    .filter((check) => check.state === "failure" || mayBeLeftOut(check, ci) || failedAbove(check, ci).length > 0);

/** A selected job that was left out is started once. Any other is started once each time that it is `asked` for. */
export function wishReruns(state: State, asked: (id: string) => boolean): Rerun[] {
  const ci = ciOf(state);
  const kept = (state.record.reruns ?? []).filter(({ run }) => checksIn(run, ci).length > 0);
  const wishes = new Map(
    kept.filter(({ after }) => after !== undefined).map((wish) => [`${wish.run} ${wish.id}`, wish]),
  );
  for (const cycle of activeCycles(state)) {
    const { id } = cycle;
    const selected = carriedPass(cycle, state) ? false : selectionOf(cycle, state)?.selected;
    for (const check of selected === false ? [] : mendable(cycle, ci)) {
      const run = check.run?.id ?? 0;
      const last = kept.find((wish) => wish.run === run && wish.id === id);
      const isLeftOut = selected && mayBeLeftOut(check, ci) && failedAbove(check, ci).length === 0;
      const isNew = last
        ? !isAwaited(check, last, ci) && asked(id)
        : asked(id) || (isLeftOut && !waitsForReady(check, state));
      // Where we ask GitHub, we note the run's newest check. One newer than that shows that the rerun has begun.
      const after = selected && hasEnded(run, ci) ? newestIn(run, ci) : undefined;
      if (isNew || (last && last.after === undefined)) wishes.set(`${run} ${id}`, { id, run, after });
    }
  }
  return [...wishes.values()];
}

/** `from` is the id of the job that selects. A rerun of only the failed jobs would keep its old answer. */
export interface RerunCall {
  run: number;
  from: number | "failed" | "all";
}

/** What is to be asked of GitHub, once the record says which cycles are selected. */
export function dueReruns(state: State): RerunCall[] {
  const ci = ciOf(state);
  const due = (state.record.reruns ?? []).filter(
    (wish) => wish.after !== undefined && isOpen(wish, ci) && hasEnded(wish.run, ci),
  );
  return [...new Set(due.map(({ run }) => run))].map((run) => {
    const cycles = state.rules.cycles.filter(({ id }) => due.some((wish) => wish.id === id && wish.run === run));
    const wanted = cycles.flatMap((cycle) => mendable(cycle, ci)).filter((check) => check.run?.id === run);
    // A job may have been cancelled just before the old answer would have left it out.
    const needsAnswer = (check: CommitCheck) =>
      (check.state === "skipped" || check.cancelled) && heedsSelect(check, ci);
    if (!wanted.some(needsAnswer)) return { run, from: "failed" };
    const tops = new Set(
      wanted.flatMap((check) => [check, ...failedAbove(check, ci)]).map((one) => selectAbove(one, ci)),
    );
    const [top] = tops;
    const [select, ...others] = checksIn(run, ci).filter((check) => top && jobsOf(check, ci).includes(top));
    return { run, from: (tops.size === 1 && others.length === 0 && select?.id) || "all" };
  });
}

/** On a pull request, a check that we are about to run again has not failed yet. */
export function pullCheckResult(name: string, { id }: Cycle, state: State): Result {
  const ci = ciOf(state);
  const wishes = (state.record.reruns ?? []).filter((wish) => wish.id === id);
  const isStarting = (check: CommitCheck) =>
    check.state !== "pending" && wishes.some((wish) => isAwaited(check, wish, ci));
  const result = checkResult(name, ci, isStarting);
  if (result.kind !== "check-skipped" && result.kind !== "check-failed") return result;
  if (result.kind === "check-skipped" && checksNamed(name, ci).some((check) => waitsForReady(check, state)))
    return { kind: "draft" };
  return { ...result, refused: wishes.find(({ refused }) => refused)?.refused };
}
