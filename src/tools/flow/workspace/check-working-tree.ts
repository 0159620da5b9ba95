import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../base/problem.ts";
import { findRepository, type Repository } from "../../../change/git.ts";
import { diskTree } from "../../../change/local-trees.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { TASK } from "../artifacts/layout.ts";
import { checkFlow, type Judgement } from "../gates/check-flow.ts";
import { type FlowReport, mustRestart, outcomeOf } from "../gates/outcome.ts";
import { loadSettings, recallSettings } from "./load-settings.ts";
import { ownResults } from "./own-results.ts";
import { loadState } from "./run-state.ts";

export interface FlowWorkspace extends Repository {
  settings: FlowSettings;
}

export async function openWorkspace(cwd: string): Promise<FlowWorkspace> {
  const repository = await findRepository(cwd);
  return { ...repository, settings: await loadSettings(repository.root) };
}

/** The artifacts on disk, weighed against what we have seen for ourselves. `flow run` names the run that it drives. */
export async function judgeWorkspace(workspace: FlowWorkspace, driven?: string): Promise<Judgement> {
  const { root, settings } = workspace;
  const judgement = await checkFlow(diskTree(root), {
    settings,
    ignoreTrackers: driven !== undefined,
    results: (run) => ownResults(workspace, run),
  });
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
    if (messageOf(error).includes("not in a git repository")) return null;
    throw error;
  });
  if (repository && (hasTask(repository.root) || !hasTask(cwd))) {
    return (await judgeWorkspace({ ...repository, settings: await recallSettings(repository.root) })).report;
  }
  return (await checkFlow(diskTree(cwd), { settings: await loadSettings(cwd) })).report;
}
