import { jobsBehind } from "../rules/ci/job.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Judged } from "./judge.ts";
import type { CommitCheck } from "./pull/pull.ts";
import type { Run } from "./record/record.ts";
import { type Ci, checkResult, hasFailed, isExpected } from "./requirements/check.ts";
import { commandResult } from "./requirements/command.ts";
import { type Result, standingOf } from "./requirements/result.ts";
import { automatedResult } from "./requirements/rows.ts";
import { ruleFilesIn } from "./state/facts.ts";
import { selectedCycles } from "./state/selections.ts";

export type GroupVerdict =
  | { kind: "member-blocked" | "rules-change"; state: "failure"; member: Judged }
  | { kind: "failed"; state: "failure"; failures: { id: string; result: Result }[] }
  | { kind: "running"; state: "pending"; cycles: number; awaited: string[] }
  /** `notHere` are cycles with a check that no workflow makes for a merge group. */
  | { kind: "passed"; state: "success"; cycles: number; excused: string[]; notHere: string[]; members: Judged[] };

/** In a green pull request, a selected cycle that did not pass was waived or overridden. It would fail here too. */
export function groupCycles(members: Judged[]): { cycles: Cycle[]; excused: string[] } {
  if (members.some(({ verdict }) => verdict.state !== "success")) return { cycles: [], excused: [] };
  const selected = members.flatMap(({ state }) =>
    selectedCycles(state).flatMap((cycle) => {
      const result = cycle.required && automatedResult(cycle, state);
      return result ? { cycle, passed: standingOf(result) === "passed" } : [];
    }),
  );
  const excused = [...new Set(selected.filter(({ passed }) => !passed).map(({ cycle }) => cycle.id))];
  const byId = new Map(selected.map(({ cycle }) => [cycle.id, cycle]));
  return { cycles: [...byId.values()].filter(({ id }) => !excused.includes(id)), excused };
}

/** Null if it has not come, and no workflow says that it will. */
function groupCheckResult(name: string, ci: Ci): Result | null {
  const result = checkResult(name, ci);
  return result.kind !== "check-missing" || jobsBehind(name, ci.jobs).some((job) => isExpected(job, ci))
    ? result
    : null;
}

/** As on a pull request, a check that ran and failed counts although selection skipped its cycle. */
function failedAnyway(members: Judged[], settled: string[], ci: Ci): { id: string; result: Result }[] {
  if (members.some(({ verdict }) => verdict.reason.kind === "overridden")) return [];
  return (members[0]?.state.rules.cycles ?? [])
    .filter(({ id, required }) => required && !settled.includes(id))
    .flatMap(({ id, checks }) =>
      checks.filter((name) => hasFailed([name], ci)).map((name) => ({ id, result: checkResult(name, ci) })),
    );
}

/** A merge group is green when each of its pull requests is, and their commands and checks pass on its commit. */
export function judgeGroup(members: Judged[], runs: Run[], checks: CommitCheck[]): GroupVerdict {
  const member = members.find(({ verdict }) => verdict.state !== "success");
  if (member) return { kind: "member-blocked", state: "failure", member };
  // Those behind it were judged by the rules as they were before it.
  const ahead = members.slice(0, -1).find(({ state }) => ruleFilesIn(state.facts.judges, state.rules).length > 0);
  if (ahead) return { kind: "rules-change", state: "failure", member: ahead };
  const { cycles, excused } = groupCycles(members);
  const ci = { checks, jobs: members[0]?.state.rules.jobs ?? [], event: "merge_group" } as const;
  const all = cycles.flatMap(({ id, run, checks }) =>
    run.length > 0
      ? { id, result: commandResult(runs.find((run) => run.id === id)) }
      : checks.map((name) => ({ id, result: groupCheckResult(name, ci) })),
  );
  const results = all.flatMap(({ id, result }) => (result ? { id, result } : []));
  const count = new Set(results.map(({ id }) => id)).size;
  const failures = [
    ...results.filter(({ result }) => standingOf(result) === "failed"),
    ...failedAnyway(members, [...excused, ...cycles.map(({ id }) => id)], ci),
  ];
  if (failures.length > 0) return { kind: "failed", state: "failure", failures };
  const open = results.filter(({ result }) => standingOf(result) !== "passed");
  if (open.length > 0)
    return {
      kind: "running",
      state: "pending",
      cycles: count,
      awaited: open.flatMap(({ result }) => result.name ?? []),
    };
  const notHere = [...new Set(all.filter(({ result }) => !result).map(({ id }) => id))];
  return { kind: "passed", state: "success", cycles: count, excused, notHere, members };
}
