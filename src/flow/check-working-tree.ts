import { findRepository, type Repository } from "../change/git.ts";
import { diskTree } from "../change/local-trees.ts";
import { loadConfig } from "../config/load-config.ts";
import { describeProblem, UserError } from "../problem.ts";
import { checkFlow, type Judgement } from "./check-flow.ts";
import { type FlowReport, mustRestart, toReport } from "./outcome.ts";
import { ownResults } from "./own-results.ts";
import { loadState } from "./run-state.ts";
import type { FlowSettings } from "./settings.ts";

export interface Workspace extends Repository {
  settings: FlowSettings;
}

export async function openWorkspace(cwd: string): Promise<Workspace> {
  const repository = await findRepository(cwd);
  const { config, problems } = await loadConfig(diskTree(repository.root));
  if (problems.length > 0)
    throw new UserError(problems.map(describeProblem).join("\n"), "Fix the config and try again.");
  return { ...repository, settings: config.flow };
}

/** The artifacts on disk, weighed against what we have seen for ourselves. `flow run` names the run that it drives. */
export async function judgeWorkspace(workspace: Workspace, driven?: string): Promise<Judgement> {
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
  return { ...judgement, phase, failure, report: toReport(phase, failure, [], settings) };
}

export const checkWorkingTree = async (cwd: string): Promise<FlowReport> =>
  (await judgeWorkspace(await openWorkspace(cwd))).report;
