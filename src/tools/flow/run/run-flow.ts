import type { Problem } from "../../../base/problem.ts";
import { CONFIG_FILE } from "../../../rules/config/config.ts";
import { describeOutcome, describeProblems } from "../advice/describe-report.ts";
import { type Assignment, cited, describeAssignment, instructions, nextAssignment } from "../advice/instructions.ts";
import { stepTracker } from "../advice/templates.ts";
import { REPORT, STEP } from "../artifacts/layout.ts";
import type { Judgement } from "../gates/check-flow.ts";
import { blocked, type FlowReport, outcomeOf } from "../gates/outcome.ts";
import { logEntry, logTransitions, readArtifact, writeArtifact } from "../workspace/artifact-files.ts";
import { type FlowWorkspace, judgeWorkspace } from "../workspace/check-working-tree.ts";
import { type Driver, loadState, remember } from "../workspace/run-state.ts";
import { adoptState, openRun, restartRun } from "../workspace/start.ts";
import { callAgent, endTurn } from "./call-agent.ts";
import { describeChecks, gatherEvidence } from "./required-checks.ts";

function factsFor({ state }: Driver, { role }: Assignment): string[] {
  if (role === "reporter")
    return [cited("What the required checks gave just now", describeChecks(state.results ?? []))];
  if (role !== "critic") return [];
  return [
    'CHECKS_RESULT has what git says changed, and what the checks gave. Judge each file "Outside the step\'s scope" on ' +
      `whether it belongs in this step. "git diff ${state.base} -- PATH" shows a change; a new file may be untracked.`,
  ];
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
  const title = `${describeAssignment(assignment)}${count > 0 ? `, refinement ${count}` : ""}`;
  driver.say(title);
  logEntry(driver.root, driver.run, title);
  const prompt = instructions(assignment, judgement, settings, factsFor(driver, assignment));
  const blocker = await callAgent(driver, assignment, prompt);
  remember(driver, { attempts: { output, count: count + 1 } });
  return blocker && !driver.state.violation ? [blocker] : null;
}

/** Writes each step's STEP.md from its rounds, and the root one for the step in hand. */
function trackSteps(root: string, { steps }: Judgement): void {
  for (const standing of steps) {
    const text = stepTracker(standing, standing.rounds.filter(({ critic }) => critic).length);
    const files = [`${standing.folder}/${STEP}`, ...(standing === steps.at(-1) ? [STEP] : [])];
    for (const file of files) if (readArtifact(root, file) !== text) writeArtifact(root, file, text);
  }
}

/** Judges, does the one thing that is due, and judges again. The artifacts say what is due, so it resumes anywhere. */
async function driveRun(driver: Driver): Promise<Judgement> {
  const { root, run, settings } = driver;
  endTurn(driver, { finished: false });
  let due: Assignment | null = null;
  while (true) {
    const judgement = await judgeWorkspace(driver, run);
    const reviewed = due?.role === "critic" ? due.standing.step.id : null;
    const verdict = judgement.steps.find(({ step }) => step.id === reviewed)?.verdict;
    if (verdict) driver.say(`  verdict: ${verdict}`);
    if (!driver.state.violation) {
      logTransitions(root, run, judgement);
      trackSteps(root, judgement);
    }
    due = nextAssignment(judgement);
    if (await gatherEvidence(driver, judgement, due)) continue;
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
export async function runFlow(
  workspace: FlowWorkspace,
  watcher: Pick<Driver, "say" | "onOutput">,
): Promise<FlowReport> {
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
    if (!automatic || !report.restartFrom) return report;
    watcher.say(`Restarting from ${report.restartFrom}: ${causes[0]}`);
    begun = await restartRun(workspace, { from: report.restartFrom, reason: causes.join("\n"), automatic });
  }
  return begun.refused;
}
