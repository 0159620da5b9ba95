// `flow next` and `flow check --run` call no agent, but run the same checks as `flow run` does.

import { diskTree } from "../../change/local-trees.ts";
import { findCommit } from "../../change/merge-base.ts";
import { checkFlow, type Judgement } from "./gates/check-flow.ts";
import { checkRound, checkWork, renewReceipt, runChecks } from "./run/required-checks.ts";
import { withLock } from "./run-lock.ts";
import { logEntry, logTransitions } from "./workspace/artifact-files.ts";
import { asOwnResults, findFlowRepository, judgeWorkspace, loadSettings } from "./workspace/check-working-tree.ts";
import { type FlowWorkspace, loadState, type Watcher } from "./workspace/run-state.ts";
import { adoptState } from "./workspace/start.ts";

/** Runs the checks that are due, or with `again` runs them anyway, and brings the journal up to date. */
export async function judgeOnEvidence(workspace: FlowWorkspace & Watcher, again = false): Promise<Judgement> {
  const { root } = workspace;
  const first = await judgeWorkspace(workspace, true);
  const { run, steps, phase, due } = first;
  const journal = run?.started ? run.id : null;
  logTransitions(root, journal, first);
  if (steps.length === 0) return first;

  // Git may no longer have the commit that the run began from.
  const kept = loadState(root, run?.id);
  const state = kept && (await findCommit(root, kept.base)) ? kept : await adoptState(workspace);
  const driver = { ...workspace, run: run?.id, state };
  const reviewed = steps.filter(({ verdict }) => verdict);
  // A round that was accepted without our checks is not built on until they pass.
  const last = steps.findLast(({ rounds }) => rounds.length > 0);
  const onTrust = last && !last.turn && !last.rounds.at(-1)?.checks;
  const failures = () => driver.state.results?.filter(({ passed }) => !passed) ?? [];
  if (due?.role === "critic") await checkRound(driver, steps, again);
  else if (!again && !onTrust && phase !== "verification") return first;
  // What made a check fail may lie outside the working tree, and have been put right.
  else await checkWork(driver, reviewed, again || failures().length > 0);

  const judgement = await judgeWorkspace(workspace, true);
  const { report } = judgement;
  if (report.outcome === "SUCCESS") {
    if (journal) logEntry(root, journal, "SUCCESS");
    report.warnings.push(...(await renewReceipt(driver)));
    return judgement;
  }
  const failed = failures().map(({ command, output }) => {
    return { file: "", line: 1, message: `"${command}" failed. Make it pass. It ended: ${output.slice(-500)}` };
  });
  if (failed.length > 0 && phase === "implementation" && report.outcome === "IN_PROGRESS")
    return { ...judgement, due: null, steps: [], report: { ...report, problems: failed } };
  return { ...judgement, report: { ...report, problems: [...report.problems, ...failed] } };
}

export async function runAndCheck(cwd: string, watcher: Watcher): Promise<Judgement> {
  const repository = await findFlowRepository(cwd);
  const root = repository?.root ?? cwd;
  const settings = await loadSettings(root);
  if (repository) return withLock(root, () => judgeOnEvidence({ ...repository, ...watcher, settings }, true));
  const { steps } = await checkFlow(diskTree(root), { settings });
  const reviewed = steps.filter(({ verdict }) => verdict);
  const own = asOwnResults(await runChecks({ root, settings, ...watcher }, reviewed));
  return checkFlow(diskTree(root), { settings, results: async () => own });
}
