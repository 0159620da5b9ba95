import { UserError } from "../base/problem.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { OnOutput } from "../run/run-command.ts";
import { type CycleEnd, runCycle } from "../run/run-cycle.ts";
import { withCheckout } from "./checkout.ts";
import type { Project } from "./project.ts";
import { writeReceipt } from "./receipt/write-receipt.ts";
import { localResults, localVerdict, type Report, reportResult } from "./report.ts";
import { isForced, select, type Wanted } from "./select.ts";

export interface VerifyOptions extends Wanted {
  /** Aborting ends the running command. `verify` then throws the signal's reason, and writes no receipt. */
  signal?: AbortSignal;
  onSelected?(report: Report): void;
  onStart?(cycle: Cycle): void;
  onOutput?: OnOutput;
  onEnd?(cycle: Cycle, outcome: CycleEnd): void;
}

/** The report of `run`: selects, runs the commands and writes the receipt. It prints nothing. */
export async function verify(project: Project, options: VerifyOptions = {}): Promise<Report> {
  const { root, config, change } = project;
  if (process.env.VERIFY_CYCLES_RUNNING === root) {
    throw new UserError(
      "A cycle started verify-cycles again, which would never end.",
      "Have its script run the tests directly when VERIFY_CYCLES_RUNNING is set, as in docs/recipes.md.",
    );
  }

  const selection = await select(project, options);
  options.onSelected?.(selection);
  const selected = project.cycles.filter((_, index) => selection.cycles[index]?.selected);
  const asked = isForced(options);
  const toRun = selected.filter(
    ({ id, run }) => run.length > 0 && (asked || !config.agents["leave-to-ci"].includes(id)),
  );

  const warnings = [...selection.warnings];
  const outcomes = new Map<Cycle, CycleEnd>();
  if (toRun.length > 0) {
    await withCheckout(project, async (cwd) => {
      if (cwd !== root)
        warnings.push(`The commands ran in a temporary checkout of ${project.head}, with nothing installed.`);
      for (const cycle of toRun) outcomes.set(cycle, await runWatched(cycle, cwd, options));
    });
  }

  if (project.head === undefined) {
    const runs = project.cycles.map((cycle) => ({
      hash: cycle.hash,
      skipped: !asked && !selected.includes(cycle),
      result: outcomes.get(cycle)?.result ?? null,
    }));
    warnings.push(...(await writeReceipt({ root, change, cycles: runs })));
  }

  const cycles = selection.cycles.map((row, index) => {
    const cycle = project.cycles[index];
    return cycle && row.selected ? { ...row, ...reportResult(cycle, outcomes.get(cycle)) } : row;
  });
  const report: Report = { ...selection, cycles, warnings };
  // A run of named cycles speaks only for those.
  if (config.check === "required" && change.files.length > 0 && !options.ids?.length) report.reviewRequired = true;
  const rows = selected.map((cycle) => ({ id: cycle.id, results: localResults(cycle, outcomes.get(cycle), config) }));
  if (report.reviewRequired) rows.push({ id: "review", results: [{ kind: "unsigned" }] });
  return { ...report, verdict: localVerdict(rows) };
}

async function runWatched(cycle: Cycle, cwd: string, options: VerifyOptions): Promise<CycleEnd> {
  const { signal, onOutput } = options;
  options.onStart?.(cycle);
  const outcome = await runCycle(cycle, { cwd, onOutput, signal });
  signal?.throwIfAborted();
  options.onEnd?.(cycle, outcome);
  return outcome;
}
