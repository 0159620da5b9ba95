import { describeDuration } from "../../../base/duration.ts";
import { safeLine, safeText } from "../../../base/terminal-text.ts";
import { openProject } from "../../../local/project.ts";
import { editedBetween } from "../../../local/receipt/receipt-file.ts";
import { verify } from "../../../local/verify.ts";
import { commandsOf } from "../../../rules/cycles/cycle.ts";
import { matchPaths } from "../../../rules/globs/match-paths.ts";
import { runCommand } from "../../../run/run-command.ts";
import type { Assignment } from "../advice/instructions.ts";
import { bullets, fillTemplate } from "../advice/templates.ts";
import { roundFile } from "../artifacts/layout.ts";
import type { PlanStep } from "../artifacts/plan-steps.ts";
import { asCode, blockQuote } from "../artifacts/values.ts";
import type { Judgement } from "../gates/check-flow.ts";
import { unreviewed } from "../gates/implementation-gate.ts";
import { writeArtifact } from "../workspace/artifact-files.ts";
import { type CheckResult, type Driver, readContent, remember, sameContent } from "../workspace/run-state.ts";

const MAX_OUTPUT = 2000;

/** The quality gates, then the cycles that the change calls for. No command comes from an artifact. */
async function runChecks(driver: Driver): Promise<CheckResult[]> {
  const { root, settings, onOutput } = driver;
  const results = new Map<string, CheckResult>();
  const note = (name: string, commands: string[], passed: boolean, tail: string) => {
    driver.say(`  ${passed ? "passed" : "FAILED"}: ${name}`);
    const output = passed ? "" : safeText(tail).trim().slice(-MAX_OUTPUT);
    // A command that is both a gate and a cycle has passed only if it passed each time.
    for (const command of commands)
      if (!passed || !results.has(command)) results.set(command, { command, passed, output });
  };

  for (const command of settings["quality-gates"]) {
    const { code, tail, timedOut } = await runCommand(command, { cwd: root, timeoutMs: settings.timeout, onOutput });
    const output = timedOut ? `${tail}\nTimed out after ${describeDuration(settings.timeout)}.` : tail;
    note(command, [command], code === 0, output);
  }
  const { warnings } = await verify(await openProject(root, { base: driver.state.base }), {
    onOutput,
    onEnd(cycle, { result, tail, detail }) {
      if (cycle.required) note(`cycle ${cycle.id}`, commandsOf(cycle), result === "passed", `${tail}\n${detail}`);
      else driver.say(`  ${result}, and not required: cycle ${cycle.id}`);
    },
  });
  for (const warning of warnings) driver.say(`  Warning: ${warning}`);
  return [...results.values()];
}

export function describeChecks(results: CheckResult[]): string {
  const lines = results.map(({ command, passed }) => `${asCode(command)} -> ${passed ? "PASS" : "FAIL"}`);
  const outputs = results
    .filter(({ output }) => output !== "")
    .map(({ command, output }) => `\n## Output of ${asCode(command)}\n\n${blockQuote(output)}\n`);
  return `- Gates/commands run:\n${bullets(lines)}\n${outputs.join("")}`;
}

/** Runs the checks of one round, and records them with what git says that the step has changed so far. */
async function checkRound(driver: Driver, step: PlanStep, file: string): Promise<void> {
  const results = await runChecks(driver);
  const { state, root } = driver;
  const content = await readContent(driver, state.base);
  const before = state.step?.id === step.id ? state.step.before : state.checked;
  const changed = editedBetween(before, content);
  const inScope = matchPaths(step.scope);
  const paths = (names: string[]) => bullets(names.map((name) => asCode(safeLine(name))));
  const outside = paths(changed.filter((path) => !inScope(path)));
  const checks = describeChecks(results).trimEnd();
  writeArtifact(root, file, fillTemplate("CHECKS_RESULT", { changed: paths(changed), outside, checks }));
  remember(driver, { step: { id: step.id, before }, checked: content, results: null });
}

/** Runs the checks that a critic or a report must rest on, unless they are up to date. True if anything was done. */
export async function gatherEvidence(driver: Driver, judgement: Judgement, due: Assignment | null): Promise<boolean> {
  const { state } = driver;
  if (state.violation || (judgement.phase !== "verification" && due?.role !== "critic")) return false;

  if (due?.role === "critic") {
    const { standing, round } = due;
    const ran = state.step?.id === standing.step.id && standing.rounds.at(-1)?.checks;
    if (ran && sameContent(state.checked, await readContent(driver, state.base))) return false;
    await checkRound(driver, standing.step, roundFile(standing.folder, round, "checks"));
    return true;
  }
  const edited = editedBetween(state.checked, await readContent(driver, state.base));
  if (edited.length === 0 && state.results) return false;

  // A change since the last checks is the critic's or the reporter's doing, unless later steps were taken by hand.
  const byHand = judgement.steps.slice(judgement.steps.findIndex(({ step }) => step.id === state.step?.id) + 1);
  const problems = unreviewed(edited, byHand);
  if (problems.length > 0) {
    remember(driver, { violation: { phase: "verification", from: "implementation", problems } });
    return true;
  }
  driver.say("verification: required checks");
  const results = await runChecks(driver);
  remember(driver, { results, checked: await readContent(driver, state.base) });
  return true;
}
