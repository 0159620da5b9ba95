import { realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type GitChange, type Range, readGitChange, readWorkingChange } from "../change/git-change.ts";
import { findRepository } from "../change/git.ts";
import { commitTree, diskTree } from "../change/local-trees.ts";
import type { Tree } from "../change/tree.ts";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load-config.ts";
import type { Cycle, CycleSet } from "../cycles/cycle.ts";
import { loadCycles } from "../cycles/load-cycles.ts";
import { describeProblem, UserError } from "../problem.ts";

export interface ProjectOptions extends Range {
  /** A folder anywhere on disk to read cycles from, in place of the repository's own. */
  cycles?: string;
}

export interface Rules {
  config: Config;
  cycles: Cycle[];
  /** What is wrong with the cycles, each with file and line. */
  warnings: string[];
}

export interface Project extends Rules {
  root: string;
  change: GitChange;
  /** Set when the change ends at a commit and not at the working tree. */
  head?: string;
}

export async function openProject(cwd: string, options: ProjectOptions = {}): Promise<Project> {
  const repository = await findRepository(cwd);
  const { root } = repository;
  const { base, head } = options;
  const folder = options.cycles && resolve(cwd, options.cycles);
  if (head !== undefined) {
    const change = await readGitChange(root, options);
    return { root, change, head, ...(await readRules(commitTree(root, change.tree), folder)) };
  }
  // Git works while the parsers load.
  const [change, rules] = await Promise.all([readWorkingChange(repository, base), readRules(diskTree(root), folder)]);
  return { root, change, ...rules };
}

/** A broken config is an error: its defaults might check less than the team meant. */
export async function readRules(tree: Tree, cyclesFolder?: string): Promise<Rules> {
  const [{ config, problems }, set] = await Promise.all([
    loadConfig(tree),
    cyclesFolder ? loadCyclesFrom(cyclesFolder) : loadCycles(tree),
  ]);
  if (problems.length > 0)
    throw new UserError(problems.map(describeProblem).join("\n"), "Fix the config and try again.");
  return { config, cycles: set.cycles, warnings: set.problems.map(describeProblem) };
}

export async function loadCyclesFrom(folder: string): Promise<CycleSet> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`--cycles ${folder} is not a folder.`, "Name the folder that holds the cycles' .md files.");
  }
  const real = realpathSync(folder);
  return loadCycles(diskTree(dirname(real), basename(real)), [basename(real)]);
}
