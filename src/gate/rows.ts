import { code, counted, listed, plain } from "../base/text.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Checklist } from "./checklists.ts";
import { inForce, signs } from "./commands/in-force.ts";
import type { Decision, Facts, KeptSelection, Phase } from "./record/record.ts";
import { commandResult, type Result } from "./results.ts";
import { REVIEW } from "./review.ts";
import { stampOf } from "./rules.ts";
import { activeCycles, selectedCycles, selectionOf } from "./selections.ts";
import type { State } from "./state.ts";

/** One line of the verdict: a cycle, `review`, or a phase gate. */
export interface Row extends Pick<Result, "status" | "detail" | "action" | "url" | "output"> {
  id: string;
  title: string;
  state: "failed" | "running" | "waiting" | "waived" | "passed" | "approved" | "note" | "skipped";
  by: KeptSelection["by"] | null;
  reason: string;
  waiver?: Decision;
  restartFrom?: Phase;
}

export function describeChecklist({ state, approvals, missing, dropped }: Checklist): string {
  const signers = listed(approvals.map(({ by }) => by));
  if (state === "note") return "is a note only";
  if (approvals.some(({ kind }) => kind === "auto-approve")) return "approved automatically after a wait";
  if (state === "approved") return `approved by ${signers}`;
  const wait = signers
    ? `approved by ${signers}, waits for ${missing} more`
    : `waits for ${missing > 1 ? counted(missing, "reviewer") : "a reviewer"}`;
  return dropped ? `${wait}. ${dropped}` : wait;
}

function cycleRow(cycle: Cycle, checklist: Checklist | undefined, state: State): Row {
  const selection = selectionOf(cycle, state);
  const row = {
    id: cycle.id,
    title: plain(cycle.title, 80),
    by: selection?.by ?? null,
    reason: selection?.reason ?? "",
  };
  if (!selection) return { ...row, state: "running", status: "is not planned yet" };
  if (!selection.selected) return { ...row, state: "skipped", status: "skipped" };

  const result = commandResult(cycle, state);
  const signed = { id: cycle.id, stamp: stampOf(cycle.hash, state.rules.config) };
  const waiver = result?.waivable ? inForce(state, "waive").findLast((decision) => signs(decision, signed)) : undefined;
  const command =
    result && waiver
      ? { ...result, state: "waived" as const, status: `${result.status}, waived by ${waiver.by}` }
      : result;
  if (command && (!checklist || command.state === "failed" || command.state === "running"))
    return { ...row, ...command, waiver };
  if (!checklist) return { ...row, state: "waiting", status: "waits until this is ready for review" };
  const status = [command?.status, describeChecklist(checklist)].filter(Boolean).join("; ");
  return {
    ...row,
    ...command,
    waiver,
    status,
    state: command && checklist.state !== "waiting" ? command.state : checklist.state,
  };
}

function gateRow(gate: Facts["gates"][number], state: State): Row {
  // A job does not say which of its commands failed, so a claim is only disproved if it covers them all.
  const failedCommands = selectedCycles(state)
    .filter(({ id }) => state.record.runs.some((run) => run.id === id && run.state === "failed"))
    .flatMap(({ run }) => (run.every((command) => gate.claims.includes(command)) ? [run.join(" && ")] : []));
  const problems = [
    ...gate.problems,
    ...failedCommands.map((command) => `The report says that ${code(command)} passed, but it failed here.`),
  ];
  const row = {
    id: `flow:${gate.phase}`,
    title: `Phase gate: ${gate.phase}`,
    by: null,
    reason: "Required by `flow.enforce`",
  };
  if (gate.state === "not-reached") return { ...row, state: "skipped", status: "not reached" };
  if (gate.state === "passed" && problems.length === 0) return { ...row, state: "passed", status: "passed" };
  const restartFrom = gate.restartFrom ?? "implementation";
  return { ...row, state: "failed", status: "failed", detail: problems[0], output: problems.join("\n"), restartFrom };
}

export function rowsOf(checklists: Checklist[], state: State): Row[] {
  const checklistFor = (id: string) => checklists.find((checklist) => checklist.id === id);
  const rows = activeCycles(state).map((cycle) => cycleRow(cycle, checklistFor(cycle.id), state));
  const review = checklistFor(REVIEW);
  if (review) {
    const { id, title, reason } = review;
    rows.push({ id, title, reason, by: null, state: review.state, status: describeChecklist(review) });
  }
  return [...rows, ...state.facts.gates.map((gate) => gateRow(gate, state))];
}
