import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeProblem, type Problem, UserError } from "../../../base/problem.ts";
import { findRepository, NoRepository, type Repository } from "../../../change/git.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { recallConfig } from "../../../local/recall-config.ts";
import { isCarried, readReceipt } from "../../../local/receipt/receipt-file.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { loadConfig } from "../../../rules/config/load-config.ts";
import { commandsOf } from "../../../rules/cycles/cycle.ts";
import type { CheckResult } from "../advice/templates.ts";
import { TASK } from "../artifacts/layout.ts";
import type { FlowRun } from "../artifacts/read-artifacts.ts";
import { commandKey } from "../artifacts/values.ts";
import { checkFlow, type Judgement } from "../gates/check-flow.ts";
import { type FlowReport, mustRestart, outcomeOf } from "../gates/outcome.ts";
import type { OwnResults } from "../gates/verification-gate.ts";
import { type Content, type FlowWorkspace, isUnchanged, loadState, withoutArtifacts } from "./run-state.ts";

function usable({ flow, problems }: { flow: FlowSettings; problems: Problem[] }): FlowSettings {
  if (problems.length === 0) return flow;
  throw new UserError(problems.map(describeProblem).join("\n"), "Fix the config and try again.");
}

/** A command that is to be run comes from the config itself, and never from what was kept of it. */
export async function loadSettings(root: string): Promise<FlowSettings> {
  const { config, problems } = await loadConfig(diskTree(root));
  return usable({ ...config, problems });
}

export async function openWorkspace(cwd: string): Promise<FlowWorkspace> {
  const repository = await findRepository(cwd);
  return { ...repository, settings: await loadSettings(repository.root) };
}

export const asOwnResults = (results: CheckResult[]): OwnResults =>
  new Map(results.map(({ command, passed }) => [commandKey(command), passed]));

/** What a flow command, or failing that `run`, found on this content. Writing an artifact does not outdate it. */
async function ownResults(repository: Repository, run: FlowRun | null): Promise<OwnResults> {
  // A base that git no longer has leaves it unknown whether the work is as it was.
  const isCurrent = (base: string, then: Content) => isUnchanged(repository, base, then).catch(() => false);
  const state = loadState(repository.root, run?.id);
  if (state?.results && (await isCurrent(state.base, state.ranOn ?? state.checked))) return asOwnResults(state.results);

  const receipt = readReceipt(repository.root);
  if (!receipt || !(await isCurrent(receipt.mergeBase, withoutArtifacts(receipt.files)))) return new Map();
  const { loadCycles } = await import("../../../rules/cycles/load-cycles.ts");
  const { cycles } = await loadCycles(diskTree(repository.root));
  const commandsThat = (outcome: "passed" | "failed") =>
    cycles
      .filter(({ id }) =>
        receipt.cycles.some((entry) => entry.id === id && entry.outcome === outcome && !isCarried(entry, receipt)),
      )
      .flatMap((cycle) => commandsOf(cycle).map((command) => [commandKey(command), outcome === "passed"] as const));
  return new Map([...commandsThat("passed"), ...commandsThat("failed")]);
}

/** The artifacts on disk, weighed against what we have seen for ourselves. `flow run` names the run that it drives. */
export async function judgeWorkspace(workspace: FlowWorkspace, strict = false, driven?: string): Promise<Judgement> {
  const { root, settings } = workspace;
  const results = (run: FlowRun | null) => ownResults(workspace, run);
  const judgement = await checkFlow(diskTree(root), { settings, ignoreTrackers: !!driven, results, strict });
  const { violation } = loadState(root, driven ?? judgement.run?.id) ?? {};
  if (!violation) return judgement;
  const { phase, from, problems } = violation;
  const failure = mustRestart("misplaced-change", problems, from);
  const report = { ...outcomeOf(phase, failure, settings), warnings: [] };
  return { ...judgement, phase, failure, report, due: null, steps: [] };
}

/** null for a folder that is judged by itself: one with a TASK.md, below a root that has none, or outside git. */
export async function findFlowRepository(cwd: string): Promise<Repository | null> {
  const hasTask = (folder: string) => existsSync(join(folder, TASK));
  const repository = await findRepository(cwd).catch((error: unknown) => {
    if (error instanceof NoRepository) return null;
    throw error;
  });
  return repository && (hasTask(repository.root) || !hasTask(cwd)) ? repository : null;
}

export async function checkWorkingTree(cwd: string, { strict = false } = {}): Promise<FlowReport> {
  const repository = await findFlowRepository(cwd);
  const settings = usable(await recallConfig(repository?.root ?? cwd, { keep: false }));
  if (!repository) return (await checkFlow(diskTree(cwd), { settings })).report;
  return (await judgeWorkspace({ ...repository, settings }, strict)).report;
}
