import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeProblem, type Problem } from "../base/problem.ts";
import { findRoot, git } from "../change/git.ts";
import { diskTree } from "../change/local-trees.ts";
import { readTextFile } from "../change/tree.ts";
import { CONFIG_FILE, type Config } from "../rules/config/config.ts";
import { loadConfig } from "../rules/config/load-config.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { findHints } from "../rules/hints.ts";
import { ignoredRules } from "./ignored.ts";
import { listReport, type Report } from "./report.ts";
import { readCycles } from "./rules.ts";

export interface LintReport extends Report {
  problems: Problem[];
  hints: Problem[];
}

export async function lint(cwd: string, folder?: string): Promise<LintReport> {
  // A folder of cycles can be linted outside any repository.
  const root = await findRoot(cwd).catch((error: unknown) => (folder ? null : Promise.reject(error)));
  const tree = diskTree(root ?? cwd);
  const [set, loaded] = await Promise.all([readCycles(tree, folder && resolve(cwd, folder)), loadConfig(tree)]);
  const problems = [...set.problems, ...loaded.problems, ...loaded.warnings];
  if (root && !folder) problems.push(...(await ignoredRules(root, set)));
  const hints = root && loaded.problems.length === 0 ? await hintsFor(root, set.cycles, loaded.config) : [];
  return { ...listReport({ cycles: set.cycles, warnings: problems.map(describeProblem) }), problems, hints };
}

async function hintsFor(root: string, cycles: Cycle[], config: Config): Promise<Problem[]> {
  const paths = (await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  const configText = await readTextFile(diskTree(root), CONFIG_FILE);
  return findHints(cycles, config, { paths, configText, exists: (path) => existsSync(join(root, path)) });
}
