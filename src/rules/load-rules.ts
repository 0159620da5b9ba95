import type { Problem } from "../base/problem.ts";
import type { Tree } from "../change/tree.ts";
import { type CiJob, jobsBehind } from "./ci/job.ts";
import type { Config } from "./config/config.ts";
import { loadConfig } from "./config/load-config.ts";
import { CYCLE_FOLDERS, type Cycle, type CycleSet } from "./cycles/cycle.ts";
import { asProblem, loadCycles } from "./cycles/load-cycles.ts";
import { type CodeOwners, withOwners } from "./owners/owners.ts";

/** What one commit, or a working tree, says about how changes are judged. */
export interface Rules {
  config: Config;
  cycles: Cycle[];
  /** The jobs of its workflows, if any cycle has a `Check:`. */
  jobs: CiJob[];
  /** Only if an approver is `codeowners`. Null if there is no CODEOWNERS, and the word is then a login like any other. */
  owners?: CodeOwners | null;
  /** Paths that cycles were read from through a link. */
  linked: string[];
  /** A broken config, or cycles that cannot be read. Nothing passes under these, since less might be checked. */
  errors: Problem[];
  /** Malformed cycles. */
  warnings: Problem[];
}

/** `cycles` stands in for the tree's own. */
export async function loadRules(tree: Tree, cycles?: Promise<CycleSet>): Promise<Rules> {
  const unreadable: Problem[] = [];
  const [{ config, problems, warnings }, set] = await Promise.all([
    loadConfig(tree),
    (cycles ?? loadCycles(tree, CYCLE_FOLDERS, unreadable)).catch((error: unknown): CycleSet => {
      unreadable.push(asProblem(error));
      return { cycles: [], problems: [], linked: [] };
    }),
  ]);
  // The pull request that repairs them is shown no error, and its reviewer must know what was left out.
  const notRun = set.cycles.length > 0 ? "A cycle that cannot be read was not run" : "No cycle was run";
  const message = `${notRun}, so check the change by hand.`;
  if (unreadable[0]) warnings.push({ file: "", line: 0, message: `${message} ${unreadable[0].message}` });
  const hasChecks = set.cycles.some(({ checks }) => checks.length > 0);
  const jobs = hasChecks ? await (await import("./ci/load-jobs.ts")).loadJobs(tree) : [];
  for (const cycle of set.cycles) cycle.jobs = [...new Set(cycle.checks.flatMap((check) => jobsBehind(check, jobs)))];
  const needsOwners = config.codeowners ?? set.cycles.some(({ codeowners }) => codeowners);
  return {
    ...(needsOwners && { owners: await (await import("./owners/load-owners.ts")).loadOwners(tree) }),
    config,
    cycles: set.cycles,
    jobs,
    linked: set.linked,
    errors: [...problems, ...unreadable],
    warnings: [...set.problems, ...warnings],
  };
}

/** Who may sign a checklist. Empty means anyone with write permission. */
export function approversOf(id: string, { cycles, config }: Rules): string[] {
  const own = cycles.find((cycle) => cycle.id === id)?.approvers ?? [];
  return own.length > 0 ? own : config.approval.approvers;
}

/** Whether its approvers include the owners of files. */
export function namesOwners(id: string, { cycles, config }: Rules): boolean {
  const cycle = cycles.find((cycle) => cycle.id === id);
  return (cycle?.approvers.length ? cycle.codeowners : config.codeowners) ?? false;
}

/** No change calls for a loop cycle, so its owners are those of its own file. */
export function loopApprovers({ id, file }: Cycle, rules: Rules): string[] {
  const approvers = approversOf(id, rules);
  if (!rules.owners || !namesOwners(id, rules)) return approvers;
  return withOwners(approvers, rules.owners.lineFor(file)?.owners ?? []);
}

/** Those that the rules name, and those among `owners`. */
export function teamsIn(rules: Rules, owners: string[] = []): string[] {
  const ofCycles = rules.cycles.flatMap((cycle) =>
    cycle.everyMs === null ? cycle.approvers : loopApprovers(cycle, rules),
  );
  return [...new Set([...rules.config.approval.approvers, ...ofCycles, ...owners])].filter((name) =>
    name.includes("/"),
  );
}
