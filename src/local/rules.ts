import { realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { describeProblem, type Problem, UserError } from "../base/problem.ts";
import { findRepository } from "../change/git.ts";
import { commitTree, diskTree } from "../change/local-trees.ts";
import { requireCommit } from "../change/merge-base.ts";
import type { Tree } from "../change/tree.ts";
import { CYCLE_FOLDERS, type CycleSet } from "../rules/cycles/cycle.ts";
import { loadCycles } from "../rules/cycles/load-cycles.ts";
import { loadRules, type Rules } from "../rules/load-rules.ts";
import { findNestedCycles } from "./nested-cycles.ts";

/** Rules with no errors, whose warnings are ready to print. */
export type UsableRules = Pick<Rules, "config" | "cycles" | "jobs"> & { warnings: string[] };

export interface RulesOptions {
  /** A commit to read them from, in place of the working tree. */
  head?: string;
  /** A folder anywhere on disk to read cycles from, in place of the repository's own. */
  cycles?: string;
}

/** The rules alone, which need no base. A bare clone has those of its HEAD. */
export async function openRules(cwd: string, { head, cycles }: RulesOptions = {}): Promise<UsableRules> {
  const folder = cycles && resolve(cwd, cycles);
  const { root, bare } = await findRepository(cwd).catch((error: unknown) => {
    // A folder of cycles can be read outside any repository.
    if (folder && head === undefined) return { root: cwd, bare: false };
    throw error;
  });
  if (head !== undefined) return readRules(commitTree(root, await requireCommit(root, "--head", head)), folder);
  const rules = await readRules(bare ? commitTree(root, "HEAD") : diskTree(root), folder);
  const nested = folder ? [] : findNestedCycles(root, [], cwd);
  return { ...rules, warnings: [...rules.warnings, ...nested.map(describeProblem)] };
}

/** A broken config is an error: its defaults might check less than the team meant. */
export async function readRules(tree: Tree, cyclesFolder?: string): Promise<UsableRules> {
  const { config, cycles, jobs, errors, warnings } = await loadRules(tree, readCycles(tree, cyclesFolder));
  if (errors.length > 0) throw new UserError(errors.map(describeProblem).join("\n"), "Fix that and try again.");
  return { config, cycles, jobs, warnings: warnings.map(describeProblem) };
}

/** The tree's own cycles, or those in a folder on disk. */
export async function readCycles(tree: Tree, folder?: string, unreadable?: Problem[]): Promise<CycleSet> {
  if (!folder) return loadCycles(tree, CYCLE_FOLDERS, unreadable);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`--cycles ${folder} is not a folder.`, "Name the folder that holds the cycles' .md files.");
  }
  const real = realpathSync(folder);
  return loadCycles(diskTree(dirname(real), basename(real)), [basename(real)], unreadable);
}
