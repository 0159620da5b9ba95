import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeProblem, type Problem, UserError } from "../../../base/problem.ts";
import { findRepository, NoRepository, type Repository } from "../../../change/git.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { recallConfig } from "../../../local/recall-config.ts";
import { readReceipt } from "../../../local/receipt/receipt-file.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { loadConfig } from "../../../rules/config/load-config.ts";
import { commandsOf } from "../../../rules/cycles/cycle.ts";
import { TASK } from "../artifacts/layout.ts";
import type { FlowRun } from "../artifacts/read-artifacts.ts";
import { commandKey } from "../artifacts/values.ts";
import { checkFlow, type Judgement } from "../gates/check-flow.ts";
import { type FlowReport, mustRestart, outcomeOf } from "../gates/outcome.ts";
import type { OwnResults } from "../gates/verification-gate.ts";
import { type Content, loadState, readContent, sameContent, withoutArtifacts } from "./run-state.ts";

export type FlowWorkspace = Repository & { settings: FlowSettings };

function usable({ flow, problems }: { flow: FlowSettings; problems: Problem[] }): FlowSettings {
  if (problems.length === 0) return flow;
  throw new UserError(problems.map(describeProblem).join("\n"), "Fix the config and try again.");
}

/** A command that is to be run comes from the config itself, and never from what was kept of it. */
export async function openWorkspace(cwd: string): Promise<FlowWorkspace> {
  const repository = await findRepository(cwd);
  const { config, problems } = await loadConfig(diskTree(repository.root));
  return { ...repository, settings: usable({ ...config, problems }) };
}

/** Whether the work is still as it was. A base that git no longer has leaves that unknown. */
async function isCurrent(repository: Repository, base: string, content: Content): Promise<boolean> {
  try {
    return sameContent(content, await readContent(repository, base));
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** What `flow run`, or failing that `run`, found on this content. Writing an artifact does not outdate it. */
async function ownResults(repository: Repository, run: FlowRun | null): Promise<OwnResults> {
  const state = run && loadState(repository.root, run.id);
  if (state?.results && (await isCurrent(repository, state.base, state.checked)))
    return new Map(state.results.map(({ command, passed }) => [commandKey(command), passed]));

  const receipt = readReceipt(repository.root);
  if (!receipt || !(await isCurrent(repository, receipt.mergeBase, withoutArtifacts(receipt.files)))) return new Map();
  const { loadCycles } = await import("../../../rules/cycles/load-cycles.ts");
  const { cycles } = await loadCycles(diskTree(repository.root));
  const commandsThat = (outcome: "passed" | "failed") =>
    cycles
      .filter(({ id }) => receipt.cycles.some((entry) => entry.id === id && entry.outcome === outcome))
      .flatMap((cycle) => commandsOf(cycle).map((command) => [commandKey(command), outcome === "passed"] as const));
  return new Map([...commandsThat("passed"), ...commandsThat("failed")]);
}

/** The artifacts on disk, weighed against what we have seen for ourselves. `flow run` names the run that it drives. */
export async function judgeWorkspace(workspace: FlowWorkspace, driven?: string): Promise<Judgement> {
  const { root, settings } = workspace;
  const results = (run: FlowRun | null) => ownResults(workspace, run);
  const judgement = await checkFlow(diskTree(root), { settings, ignoreTrackers: driven !== undefined, results });
  const run = driven ?? judgement.run?.id;
  const violation = run && loadState(root, run)?.violation;
  if (!violation) return judgement;
  const { phase, from, problems } = violation;
  const failure = mustRestart("misplaced-change", problems, from);
  return { ...judgement, phase, failure, report: { ...outcomeOf(phase, failure, settings), warnings: [] } };
}

/** Needs no git. A folder with a TASK.md, outside a repository or below one that has none, is judged by itself. */
export async function checkWorkingTree(cwd: string): Promise<FlowReport> {
  const hasTask = (folder: string) => existsSync(join(folder, TASK));
  const repository = await findRepository(cwd).catch((error: unknown) => {
    if (error instanceof NoRepository) return null;
    throw error;
  });
  const atRoot = repository && (hasTask(repository.root) || !hasTask(cwd));
  const settings = usable(await recallConfig(atRoot ? repository.root : cwd, { keep: false }));
  return (await (atRoot ? judgeWorkspace({ ...repository, settings }) : checkFlow(diskTree(cwd), { settings }))).report;
}
