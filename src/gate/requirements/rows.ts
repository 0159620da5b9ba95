import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Decision, KeptSelection, PhaseGate } from "../record/record.ts";
import { inForce, signs } from "../state/in-force.ts";
import { carriedPass } from "../state/passes.ts";
import { activeCycles, selectedCycles, selectionOf } from "../state/selections.ts";
import { signedAs } from "../state/stamps.ts";
import type { State } from "../state/state.ts";
import { commandResult, runOf } from "./command.ts";
import { pullCheckResult } from "./reruns.ts";
import { isWaivable, type Result, requirementsOf, type Standing, standingOf, worstOf } from "./result.ts";
import { REVIEW } from "./review.ts";
import type { Checklist } from "./signature.ts";

/** One line of the verdict: a cycle, `review`, or a phase gate. */
export interface Row {
  id: string;
  state: Standing;
  /** The worst of what machines found. For a row that only people decide, how that stands. */
  result: Result;
  cycle?: Cycle;
  selection?: KeptSelection;
  checklist?: Checklist;
  waiver?: Decision;
  /** `disproved` are commands that the phase's report claims, and that failed here. */
  phase?: PhaseGate & { disproved: string[] };
}

/** The worst of a cycle's command and its checks, unless an earlier pass stands in. Nothing for a manual cycle. */
export function automatedResult(cycle: Cycle, state: State): Result | undefined {
  const own = worstOf(
    requirementsOf(cycle).flatMap((requirement) => {
      if (requirement.kind === "signature") return [];
      if (requirement.kind === "check") return pullCheckResult(requirement.name, cycle, state);
      return commandResult(runOf(cycle, state));
    }),
  );
  // A check that fails ends its carried pass before we get here.
  const pass = own?.kind === "check-passed" || runOf(cycle, state) ? undefined : carriedPass(cycle, state);
  return pass
    ? { kind: "carried", name: pass.head, url: pass.url, evidence: pass.files && { files: pass.files } }
    : own;
}

const rowFor = (id: string, result: Result): Row => ({ id, result, state: standingOf(result) });

function cycleRow(cycle: Cycle, checklist: Checklist | undefined, state: State): Row {
  const selection = selectionOf(cycle, state);
  if (!selection?.selected)
    return { ...rowFor(cycle.id, { kind: selection ? "skipped" : "unselected" }), cycle, selection };

  const result = automatedResult(cycle, state) ?? { kind: checklist?.state ?? "draft" };
  const waivers = isWaivable(result) ? inForce(state, "waive") : [];
  const waiver = waivers.findLast((waiver) => signs(waiver, signedAs(cycle, state)));
  const isAdvice = !cycle.required && !["passed", "note"].includes(standingOf(result));
  const soFar = isAdvice ? "advisory" : waiver ? "waived" : standingOf(result);
  // People are asked once the machines are done.
  const waits = checklist?.state === "unsigned" && soFar !== "failed" && soFar !== "running";
  return { id: cycle.id, state: waits ? "waiting" : soFar, result, cycle, selection, checklist, waiver };
}

function phaseRow(gate: PhaseGate, state: State): Row {
  // A job does not say which of its commands failed, so a claim is only disproved if it covers them all.
  const disproved = selectedCycles(state)
    .filter((cycle) => runOf(cycle, state)?.state === "failed" && cycle.run.every((line) => gate.claims.includes(line)))
    .map(({ run }) => run.join(" && "));
  const fails = gate.state !== "not-reached" && gate.problems.length + disproved.length > 0;
  const row = rowFor(`flow:${gate.phase}`, { kind: `phase-${fails ? "failed" : gate.state}` });
  return { ...row, phase: { ...gate, disproved } };
}

export function rowsOf(checklists: Checklist[], state: State): Row[] {
  const checklistFor = (id: string) => checklists.find((checklist) => checklist.id === id);
  const review = checklistFor(REVIEW);
  return [
    ...activeCycles(state).map((cycle) => cycleRow(cycle, checklistFor(cycle.id), state)),
    ...(review ? [{ ...rowFor(REVIEW, { kind: review.state }), checklist: review }] : []),
    ...state.facts.gates.map((gate) => phaseRow(gate, state)),
  ];
}
