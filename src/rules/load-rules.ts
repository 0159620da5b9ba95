import { describeProblem, UserError } from "../base/problem.ts";
import type { Tree } from "../change/tree.ts";
import type { Rules } from "../gate/rules.ts";
import { GitHubError } from "../github/errors.ts";
import { loadConfig } from "./config/load-config.ts";
import type { CycleSet } from "./cycles/cycle.ts";
import { loadCycles } from "./cycles/load-cycles.ts";

export async function loadRules(tree: Tree): Promise<Rules> {
  const pastLimits: string[] = [];
  const [{ config, problems, warnings }, set] = await Promise.all([
    loadConfig(tree),
    loadCycles(tree).catch((error: unknown): CycleSet => {
      // An outage says nothing about the rules.
      if (!(error instanceof UserError) || error instanceof GitHubError) throw error;
      pastLimits.push(error.message);
      return { cycles: [], problems: [], linked: [] };
    }),
  ]);
  return {
    config,
    cycles: set.cycles,
    linked: set.linked,
    errors: [...problems.map(describeProblem), ...pastLimits],
    warnings: [...set.problems, ...warnings].map(describeProblem),
  };
}
