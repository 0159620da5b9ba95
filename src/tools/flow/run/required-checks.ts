import { describeDuration } from "../../../base/duration.ts";
import { safeLine, safeText } from "../../../base/terminal-text.ts";
import { findCommit } from "../../../change/merge-base.ts";
import { openProject } from "../../../local/project.ts";
import { editedBetween, readReceipt } from "../../../local/receipt/receipt-file.ts";
import { isBlocked } from "../../../local/report.ts";
import { verify } from "../../../local/verify.ts";
import { commandsOf } from "../../../rules/cycles/cycle.ts";
import { matchPaths } from "../../../rules/globs/match-paths.ts";
import { runCommand } from "../../../run/run-command.ts";
import { bullets, type CheckResult, describeChecks, fillTemplate } from "../advice/templates.ts";
import { roundFile } from "../artifacts/layout.ts";
import { asCode } from "../artifacts/values.ts";
import { unreviewed } from "../gates/implementation-gate.ts";
import type { StepStanding } from "../gates/judge-rounds.ts";
import { commandsFor } from "../gates/verification-gate.ts";
import { writeArtifact } from "../workspace/artifact-files.ts";
import { type Driver, isUnchanged, readContent, remember, type Watcher } from "../workspace/run-state.ts";

const MAX_OUTPUT = 2000;

type AnyDriver = Driver<string | undefined>;

/** The quality gates and the steps' own commands. Given a base, also the cycles that the change from it calls for. */
export async function runChecks(at: Watcher & Pick<Driver, "root" | "settings">, steps: StepStanding[], base?: string) {
  const { root, settings, onOutput } = at;
  const results = new Map<string, CheckResult>();
  const note = (name: string, commands: string[], passed: boolean, tail: string) => {
    at.say(`  ${passed ? "passed" : "FAILED"}: ${name}`);
    const output = passed ? "" : safeText(tail).trim().slice(-MAX_OUTPUT);
    // A command that is both a gate and a cycle has passed only if it passed each time.
    for (const command of commands)
      if (!passed || !results.has(command)) results.set(command, { command, passed, output });
  };

  for (const command of commandsFor(settings, steps)) {
    const { code, tail, timedOut } = await runCommand(command, { cwd: root, timeoutMs: settings.timeout, onOutput });
    const output = timedOut ? `${tail}\nTimed out after ${describeDuration(settings.timeout)}.` : tail;
    note(command, [command], code === 0, output);
  }
  if (base === undefined) return [...results.values()];
  // Before a repository's first commit, the base is the empty tree.
  const { warnings } = await verify(await openProject(root, { base: (await findCommit(root, base)) ?? undefined }), {
    afresh: true,
    onOutput,
    onEnd(cycle, { result, tail, detail }) {
      if (cycle.required) note(`cycle ${cycle.id}`, commandsOf(cycle), result === "passed", `${tail}\n${detail}`);
      else at.say(`  ${result}, and not required: cycle ${cycle.id}`);
    },
  });
  for (const warning of warnings) at.say(`  Warning: ${warning}`);
  return [...results.values()];
}

/** What has changed since a critic was last given the work, and was not reviewed in steps that were taken without us. */
export async function editedSinceReview(driver: AnyDriver, steps: StepStanding[]) {
  const { checked, base, step: last } = driver.state;
  const byHand = steps.slice(steps.findIndex(({ step }) => step.id === last?.id) + 1);
  return unreviewed(editedBetween(checked, await readContent(driver, base)), byHand);
}

/** Before the critic of the last of these steps: records its checks, and what git says that it changed. True if it ran. */
export async function checkRound(driver: AnyDriver, steps: StepStanding[], again = false): Promise<boolean> {
  const { state, root } = driver;
  const standing = steps.at(-1);
  if (!standing?.turn) return false;
  const { step, folder, rounds, turn } = standing;
  const earlier = state.step?.id === step.id ? state.step.before : null;
  if (!again && earlier && rounds.at(-1)?.checks && (await isUnchanged(driver, state.base, state.checked)))
    return false;

  const checks = describeChecks(await runChecks(driver, [standing], state.base)).trimEnd();
  const content = await readContent(driver, state.base);
  const before = earlier ?? { ...content };
  for (const { file } of earlier ? [] : await editedSinceReview(driver, steps.slice(0, -1)))
    before[file] = state.checked[file] as string;
  const changed = editedBetween(before, content);
  const inScope = matchPaths(step.scope);
  const paths = (names: string[]) => bullets(names.map((name) => asCode(safeLine(name))));
  const values = { changed: paths(changed), outside: paths(changed.filter((path) => !inScope(path))), checks };
  writeArtifact(root, roundFile(folder, turn.round, "checks"), fillTemplate("CHECKS_RESULT", values));
  remember(driver, { step: { id: step.id, before }, checked: content, results: null });
  return true;
}

/** Runs the checks of all these steps, unless they have run on this content. True if it ran. */
export async function checkWork(driver: AnyDriver, steps: StepStanding[], again = false): Promise<boolean> {
  const { base, checked, results, ranOn = checked } = driver.state;
  const whole = results && commandsFor(driver.settings, steps).every((one) => results.some((r) => r.command === one));
  if (!again && whole && (await isUnchanged(driver, base, ranOn))) return false;
  driver.say("required checks");
  remember(driver, { results: await runChecks(driver, steps, base), ranOn: await readContent(driver, base) });
  return true;
}

/** A receipt is for the whole tree, and the last artifacts are written after the checks. Gives warnings. */
export async function renewReceipt({ root, onOutput }: AnyDriver): Promise<string[]> {
  const receipt = readReceipt(root);
  const project = receipt && (await openProject(root, { baseOptional: true }));
  if (!project || project.change.tree === receipt.tree) return [];
  const blocked = isBlocked(await verify(project, { onOutput }));
  return blocked ? ['A cycle fails now that the last artifacts are written. "verify-cycles run" shows which.'] : [];
}
