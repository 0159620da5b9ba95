import { endResult, type Result, requirementsOf, standingOf } from "../gate/requirements/result.ts";
import { describeNotes } from "../render/sentences/evidence.ts";
import { failureCode, OPEN_CODES } from "../render/sentences/results.ts";
import type { Config } from "../rules/config/config.ts";
import { type Cycle, commandsOf, needsPerson } from "../rules/cycles/cycle.ts";
import type { Failure } from "../run/evidence/evidence.ts";
import type { CycleEnd } from "../run/run-cycle.ts";
import type { Selection, Usage } from "../select/selection.ts";
import type { Pass } from "./receipt/receipt-file.ts";
import type { UsableRules } from "./rules.ts";

/** One cycle in the JSON of `list`, `select` and `run`. What a command does not know is null. */
interface CycleReport
  extends Pick<
    Cycle,
    | "id"
    | "title"
    | "file"
    | "kind"
    | "when"
    | "run"
    | "paths"
    | "checks"
    | "local"
    | "required"
    | "retries"
    | "checklist"
  > {
  /** The first of `checks`. */
  check: string | null;
  selected: boolean | null;
  by: Selection["by"] | "agent" | null;
  reason: string | null;
  result: CycleEnd["result"] | "manual" | null;
  /** Why it did not pass or did not run. */
  detail?: string;
  ms?: number;
  /** Present when it was not run again: the content on which it really passed, and when. */
  carriedFrom?: { tree: string; at: string };
  /** Present when it passed only after a retry. */
  flaky?: true;
  /** The end of the output, when it did not pass. */
  output?: string;
  /** The lines of the output that are about the failure, when its end would not do. */
  excerpt?: string;
  /** These three are present when the cycle has `Report:`. `failures` has the first of `failureCount`. */
  failures?: Failure[];
  failureCount?: number;
  notes?: string[];
  /** The whole cycle, when a person has to read it. */
  text?: string;
}

export interface Report {
  verdict: string | null;
  cycles: CycleReport[];
  warnings: string[];
  usage?: Usage;
  /** Present when `check: required` calls for a person, whatever the cycles say. */
  reviewRequired?: true;
}

export function reportCycle(cycle: Cycle, selection?: Pick<CycleReport, "selected" | "by" | "reason">): CycleReport {
  const { id, title, file, kind, when, run, paths, checks, local, required, retries, checklist } = cycle;
  const labels = { when, run, paths, check: checks[0] ?? null, checks, local, required, retries };
  const { selected = null, by = null, reason = null } = selection ?? {};
  return { id, title, file, kind, ...labels, checklist, selected, by, reason, result: null };
}

/** The report of `list`, which also gives the labels that say nothing about one change. */
export function listReport({ cycles, warnings }: Pick<UsableRules, "cycles" | "warnings">): Report {
  const labels = ({ timeoutMs, approvers, everyMs, report, show, preview, failsBefore }: Cycle) => ({
    timeoutMs,
    approvers,
    everyMs,
    report,
    show,
    preview,
    failsBefore,
  });
  return { verdict: null, cycles: cycles.map((cycle) => ({ ...reportCycle(cycle), ...labels(cycle) })), warnings };
}

/** What became of a selected cycle. `outcome` is missing if its commands were not run. */
export function reportResult(cycle: Cycle, outcome?: CycleEnd, carried?: Pass): Partial<CycleReport> {
  const forPerson = needsPerson(cycle) ? { text: cycle.text } : {};
  if (cycle.kind === "manual") return { result: "manual", ...forPerson };
  if (carried)
    return {
      result: "passed",
      carriedFrom: { tree: carried.tree, at: new Date(carried.at).toISOString() },
      ...forPerson,
    };
  const { failures, failureCount, notes } = outcome ?? {};
  const reported = failures && { failures, failureCount, notes: describeNotes(notes) };
  if (outcome && outcome.result !== "passed") {
    const { result, detail, ms, tail, excerpt } = outcome;
    return { result, detail, ms, output: tail, ...(excerpt && { excerpt }), ...reported, ...forPerson };
  }
  if (commandsOf(cycle).length === 0)
    return { detail: `the check "${cycle.checks.join('" and "')}" must pass on the pull request`, ...forPerson };
  if (!outcome) return { detail: "it is in agents.leave-to-ci; name it to run it here", ...forPerson };
  return { result: "passed", ms: outcome.ms, ...(outcome.flaky ? { flaky: true } : {}), ...reported, ...forPerson };
}

export const isFailure = ({ result }: CycleReport): boolean =>
  result === "failed" || result === "timed-out" || result === "script-not-found";

export const blocks = (cycle: CycleReport): boolean => cycle.required && isFailure(cycle);

export const isBlocked = ({ cycles }: Report): boolean => cycles.some(blocks);

/** How a selected cycle's requirements stand here, where `Local:` stands in for the checks and nobody signs. */
export const localResults = (cycle: Cycle, end: CycleEnd | Pass | undefined, config: Config): Result[] =>
  requirementsOf(cycle).map(({ kind }) => {
    if (kind === "signature") return { kind: config.check === "disabled" ? "note" : "unsigned" };
    if (!end) return { kind: "left-to-ci" };
    return "result" in end ? endResult(end) : { kind: "carried" };
  });

export function localVerdict(rows: { id: string; results: Result[] }[]): string {
  const all = rows.flatMap(({ id, results }) => results.map((result) => ({ id, result, state: standingOf(result) })));
  const failed = all.find(({ state }) => state === "failed");
  if (failed) return failureCode(failed.id, failed.result);
  return OPEN_CODES[all.some(({ state }) => state === "waiting") ? "waiting" : "success"];
}
