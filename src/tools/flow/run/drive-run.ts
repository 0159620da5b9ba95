import type { Problem } from "../../../base/problem.ts";
import { type Assignment, nextAssignment } from "../advice/assignment.ts";
import { describeAssignment, instructions, quoted } from "../advice/instructions.ts";
import { stepTracker } from "../advice/step-tracker.ts";
import { REPORT, STEP } from "../artifacts/layout.ts";
import type { Judgement } from "../gates/check-flow.ts";
import { blocked, outcomeOf } from "../gates/outcome.ts";
import { readArtifact, writeArtifact } from "../workspace/artifact-files.ts";
import { judgeWorkspace } from "../workspace/check-working-tree.ts";
import { logEntry, logTransitions } from "../workspace/journal.ts";
import { callAgent } from "./call-agent.ts";
import { type Driver, remember } from "./driver.ts";
import { gatherEvidence } from "./gather-evidence.ts";
import { endTurn } from "./guard-artifacts.ts";
import { describeChecks } from "./required-checks.ts";

function factsFor({ state }: Driver, { role }: Assignment): string[] {
  if (role === "reporter")
    return [quoted("What the required checks gave just now", describeChecks(state.results ?? []))];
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

function showVerdict(driver: Driver, { steps }: Judgement, last: Assignment | null): void {
  const verdict = last?.role === "critic" && steps.find(({ step }) => step.id === last.standing.step.id)?.verdict;
  if (verdict) driver.say(`  verdict: ${verdict}`);
}

/** Judges, does the one thing that is due, and judges again. The artifacts say what is due, so it resumes anywhere. */
export async function driveRun(driver: Driver): Promise<Judgement> {
  const { root, run, settings } = driver;
  endTurn(driver, { finished: false });
  let due: Assignment | null = null;
  while (true) {
    const judgement = await judgeWorkspace(driver, run);
    showVerdict(driver, judgement, due);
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
