import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Judged } from "./judge.ts";
import type { Run } from "./record/record.ts";
import { commandResult, runOf } from "./requirements/automated.ts";
import { type Result, standingOf } from "./requirements/result.ts";
import { ruleFilesIn } from "./state/facts.ts";
import { selectedCycles } from "./state/selections.ts";

export type GroupVerdict =
  | { kind: "member-blocked" | "rules-change"; state: "failure"; member: Judged }
  | { kind: "failed"; state: "failure"; failures: { id: string; result: Result }[] }
  | { kind: "running"; state: "pending"; cycles: number }
  | { kind: "passed"; state: "success"; cycles: number; excused: string[]; members: Judged[] };

/** In a green pull request, a selected command that did not pass was waived or overridden. It would fail here too. */
export function groupCycles(members: Judged[]): { cycles: Cycle[]; excused: string[] } {
  if (members.some(({ verdict }) => verdict.state !== "success")) return { cycles: [], excused: [] };
  const selected = members.flatMap(({ state }) =>
    selectedCycles(state)
      .filter(({ run }) => run.length > 0)
      .map((cycle) => ({ cycle, passed: runOf(cycle, state)?.state === "passed" })),
  );
  const excused = [...new Set(selected.filter(({ passed }) => !passed).map(({ cycle }) => cycle.id))];
  const byId = new Map(selected.map(({ cycle }) => [cycle.id, cycle]));
  return { cycles: [...byId.values()].filter(({ id }) => !excused.includes(id)), excused };
}

/** A merge group is green when each of its pull requests is, and their commands pass on its commit. */
export function judgeGroup(members: Judged[], runs: Run[]): GroupVerdict {
  const member = members.find(({ verdict }) => verdict.state !== "success");
  if (member) return { kind: "member-blocked", state: "failure", member };
  // Those behind it were judged by the rules as they were before it.
  const ahead = members.slice(0, -1).find(({ state }) => ruleFilesIn(state.facts.judges, state.rules).length > 0);
  if (ahead) return { kind: "rules-change", state: "failure", member: ahead };
  const { cycles, excused } = groupCycles(members);
  const results = cycles.map(({ id }) => ({ id, result: commandResult(runs.find((run) => run.id === id)) }));
  const failures = results.filter(({ result }) => standingOf(result) === "failed");
  if (failures.length > 0) return { kind: "failed", state: "failure", failures };
  return results.every(({ result }) => standingOf(result) === "passed")
    ? { kind: "passed", state: "success", cycles: cycles.length, excused, members }
    : { kind: "running", state: "pending", cycles: cycles.length };
}
