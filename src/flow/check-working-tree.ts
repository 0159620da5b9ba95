import { findRoot } from "../change/git.ts";
import { diskTree } from "../change/local-trees.ts";
import { loadConfig } from "../config/load-config.ts";
import { describeProblem, UserError } from "../problem.ts";
import { checkFlow, type Judgement } from "./check-flow.ts";
import { type FlowReport, mustRestart, toReport } from "./outcome.ts";
import { ownResults } from "./own-results.ts";
import { loadState } from "./run-state.ts";
import type { FlowSettings } from "./settings.ts";

export interface Workspace {
  root: string;
  settings: FlowSettings;
}

export async function openWorkspace(cwd: string): Promise<Workspace> {
  const root = await findRoot(cwd);
  const { config, problems } = await loadConfig(diskTree(root));
  if (problems.length > 0)
    throw new UserError(problems.map(describeProblem).join("\n"), "Fix the config and try again.");
  return { root, settings: config.flow };
}

/** The artifacts on disk, weighed against what we have seen for ourselves. `flow run` names the run that it drives. */
export async function judgeWorkspace({ root, settings }: Workspace, driven?: string): Promise<Judgement> {
  const judgement = await checkFlow(diskTree(root), {
    settings,
    ignoreTrackers: driven !== undefined,
    results: (run) => ownResults(root, run),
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
