import type { Problem } from "../../../base/problem.ts";
import { CONFIG_FILE } from "../../../rules/config/config.ts";
import { describeOutcome, describeProblems } from "../advice/describe-report.ts";
import { describeAssignment, instructions } from "../advice/instructions.ts";
import { stepTracker } from "../advice/templates.ts";
import { REPORT, STEP } from "../artifacts/layout.ts";
import type { Assignment, Judgement } from "../gates/check-flow.ts";
import { blocked, type FlowReport, outcomeOf } from "../gates/outcome.ts";
import { logEntry, logTransitions, writeArtifact } from "../workspace/artifact-files.ts";
import { judgeWorkspace } from "../workspace/check-working-tree.ts";
import { type Driver, type FlowWorkspace, loadState, remember, type Watcher } from "../workspace/run-state.ts";
import { adoptState, openRun, restartRun } from "../workspace/start.ts";
import { callAgent, endTurn } from "./call-agent.ts";
import { checkRound, checkWork, editedSinceReview, renewReceipt } from "./required-checks.ts";

/** Runs the checks that a critic or a report must rest on, unless they are up to date. True if anything was done. */
async function gatherEvidence(driver: Driver, { phase, steps, due }: Judgement): Promise<boolean> {
  if (due?.role === "critic") return checkRound(driver, steps);
  if (phase !== "verification" || driver.state.violation) return false;
  // Such a change is the critic's or the reporter's doing.
  const problems = await editedSinceReview(driver, steps);
  if (problems.length > 0) remember(driver, { violation: { phase, from: "implementation", problems } });
  else if (await checkWork(driver, steps)) remember(driver, { checked: driver.state.ranOn });
  else return false;
  return true;
}

/** Returns what blocks the run, if anything. */
async function takeTurn(driver: Driver, judgement: Judgement, assignment: Assignment): Promise<Problem[] | null> {
  const { settings, state } = driver;
  const { role, output } = assignment;
  const count = state.attempts?.output === output ? state.attempts.count : 0;
  if (count > settings["max-plan-refinements"]) {
    const message = `The ${role} did not get this right in ${count - 1} refinements. Correct it, or run "flow run" again.`;
    return [{ file: output, line: 1, message }, ...judgement.report.problems];
  }
  const title = `${describeAssignment(assignment, judgement)}${count > 0 ? `, refinement ${count}` : ""}`;
  driver.say(title);
  logEntry(driver.root, driver.run, title);
  const prompt = instructions(assignment, judgement, settings, state);
  const blocker = await callAgent(driver, judgement.phase, assignment, prompt);
  remember(driver, { attempts: { output, count: count + 1 } });
  return blocker && !driver.state.violation ? [blocker] : null;
}

/** Writes each step's STEP.md from its rounds, and the root one for the step in hand. */
function trackSteps(root: string, { steps }: Judgement): void {
  for (const standing of steps) {
    const text = stepTracker(standing, standing.rounds.filter(({ critic }) => critic).length);
    writeArtifact(root, `${standing.folder}/${STEP}`, text);
    if (standing === steps.at(-1)) writeArtifact(root, STEP, text);
  }
}

/** Judges, does the one thing that is due, and judges again. The artifacts say what is due, so it resumes anywhere. */
async function driveRun(driver: Driver): Promise<Judgement> {
  const { root, run, settings } = driver;
  endTurn(driver, { finished: false });
  let reviewed: string | undefined;
  while (true) {
    const judgement = await judgeWorkspace(driver, false, run);
    const { due, steps } = judgement;
    const verdict = steps.find(({ step }) => step.id === reviewed)?.verdict;
    if (verdict) driver.say(`  verdict: ${verdict}`);
    reviewed = due?.role === "critic" ? due.standing?.step.id : undefined;
    if (!driver.state.violation) logTransitions(root, run, judgement);
    trackSteps(root, judgement);
    if (await gatherEvidence(driver, judgement)) continue;
    if (!due) return judgement;

    const blockers = await takeTurn(driver, judgement, due);
    if (!blockers) continue;
    // A report that stays wrong is a failed gate, with the restart that its gate names.
    if (judgement.failure?.outcome === "RESTART_REQUIRED" && blockers[0]?.file === REPORT) return judgement;
    const failure = blocked(blockers);
    return { ...judgement, failure, report: { ...judgement.report, ...outcomeOf(judgement.phase, failure, settings) } };
  }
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
    const exhausted = automatic && state.restarts >= settings["max-restarts"];
    const report = exhausted ? outOfRestarts(found, state.restarts) : found;
    const causes = describeProblems(report).slice(0, 10);
    logEntry(root, id, describeOutcome(report), causes.join("\n"));
    if (!failure) report.warnings.push(...(await renewReceipt(driver)));
    if (!automatic || !report.restartFrom) return report;
    watcher.say(`Restarting from ${report.restartFrom}: ${causes[0]}`);
    begun = await restartRun(workspace, { from: report.restartFrom, reason: causes.join("\n"), automatic });
  }
  return begun.refused;
}
