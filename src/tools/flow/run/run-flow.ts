import { CONFIG_FILE } from "../../../rules/config/config.ts";
import { describeOutcome, describeProblems } from "../advice/describe-report.ts";
import { RUN_FILE, TASK } from "../artifacts/layout.ts";
import type { FlowReport } from "../gates/outcome.ts";
import { type FlowWorkspace, judgeWorkspace } from "../workspace/check-working-tree.ts";
import { logEntry } from "../workspace/journal.ts";
import { adoptState, checkTree, NOT_BEGUN, refuse } from "../workspace/preflight.ts";
import { loadState } from "../workspace/run-state.ts";
import { type Begun, newRun, recordRun, restartRun } from "../workspace/start.ts";
import { driveRun } from "./drive-run.ts";
import { type Driver, remember, type Watcher } from "./driver.ts";

/** The current run. Artifacts that were written without `flow start` get one, and stay as they are. */
async function openRun(workspace: FlowWorkspace): Promise<Begun> {
  const { root } = workspace;
  const { run, artifacts, report } = await judgeWorkspace(workspace);
  if (run?.started) return { run };
  if (!artifacts.has(TASK)) return { refused: refuse(NOT_BEGUN) };
  const refused = report.problems[0]?.file === RUN_FILE ? report : await checkTree(workspace);
  return refused ? { refused } : { run: recordRun(root, newRun(root, "", run?.id), await adoptState(workspace)) };
}

function outOfRestarts(report: FlowReport, restarts: number): FlowReport {
  const remedy = `Find the cause, then run: verify-cycles flow restart --from ${report.restartFrom} "REASON"`;
  const message = `The run has used up its ${restarts} restarts (flow.max-restarts). ${remedy}`;
  const problems = [{ file: CONFIG_FILE, line: 1, message }, ...report.problems];
  return { ...report, outcome: "BLOCKED", restartFrom: null, problems };
}

/** Drives the agents to an outcome, restarting by itself where the settings say so. The caller holds the lock. */
export async function runFlow(workspace: FlowWorkspace, watcher: Watcher): Promise<FlowReport> {
  const { root, settings } = workspace;
  let begun = await openRun(workspace);
  while ("run" in begun) {
    const { id } = begun.run;
    const state = loadState(root, id) ?? (await adoptState(workspace));
    const driver: Driver = { ...workspace, ...watcher, run: id, state };
    watcher.say(`Run ${id}${state.pending ? ", resumed" : ""}`);
    const { failure, report: found } = await driveRun(driver);
    // Whoever runs it again after a stop has decided to give the agents their tries afresh.
    remember(driver, { attempts: null });

    const automatic = failure?.outcome === "RESTART_REQUIRED" && settings["restart-on"].includes(failure.cause);
    const report =
      automatic && state.restarts >= settings["max-restarts"] ? outOfRestarts(found, state.restarts) : found;
    const causes = describeProblems(report).slice(0, 10);
    logEntry(root, id, describeOutcome(report), causes.join("\n"));
    if (!automatic || !report.restartFrom) return report;
    watcher.say(`Restarting from ${report.restartFrom}: ${causes[0]}`);
    begun = await restartRun(workspace, { from: report.restartFrom, reason: causes.join("\n"), automatic });
  }
  return begun.refused;
}
