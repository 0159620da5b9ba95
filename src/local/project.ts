import { resolve } from "node:path";
import { describeProblem } from "../base/problem.ts";
import { changedPaths } from "../change/change.ts";
import { findRepository } from "../change/git.ts";
import { type GitChange, type Range, readGitChange, readWorkingChange } from "../change/git-change.ts";
import { commitTree, diskTree } from "../change/local-trees.ts";
import { findCommit, findMergeBase } from "../change/merge-base.ts";
import { findNestedCycles } from "./nested-cycles.ts";
import { findAgentBase } from "./receipt/own-commits.ts";
import { type RulesOptions, readRules, type UsableRules } from "./rules.ts";

export interface ProjectOptions extends Range, RulesOptions {
  /** For cycles that run whatever changed: where no default base is found, the change starts at the head. */
  baseOptional?: boolean;
}

export interface Project extends UsableRules {
  root: string;
  change: GitChange;
  /** Set when the change ends at a commit and not at the working tree. */
  head?: string;
}

export async function openProject(cwd: string, options: ProjectOptions = {}): Promise<Project> {
  const repository = await findRepository(cwd);
  const { root } = repository;
  const { head } = options;
  let base = options.base ?? (head === undefined ? await findAgentBase(root) : undefined);
  if (
    options.base === undefined &&
    options.baseOptional &&
    !(await findMergeBase(root, base, head).catch(() => null))
  ) {
    base = (await findCommit(root, head ?? "HEAD")) ?? undefined;
  }
  const folder = options.cycles && resolve(cwd, options.cycles);
  if (head !== undefined) {
    const change = await readGitChange(root, { base, head });
    return { root, change, head, ...(await readRules(commitTree(root, change.tree), folder)) };
  }
  // Git works while the parsers load.
  const [change, rules] = await Promise.all([readWorkingChange(repository, base), readRules(diskTree(root), folder)]);
  const nested = folder ? [] : findNestedCycles(root, changedPaths(change.files), cwd);
  return { root, change, ...rules, warnings: [...rules.warnings, ...nested.map(describeProblem)] };
}
