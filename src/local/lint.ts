import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeProblem, lineWith, type Problem } from "../base/problem.ts";
import { findRoot, git } from "../change/git.ts";
import { diskTree } from "../change/local-trees.ts";
import { readTextFile } from "../change/tree.ts";
import { isOwnCheck } from "../gate/pull/check-names.ts";
import { CONFIG_FILE } from "../rules/config/config.ts";
import { loadConfig } from "../rules/config/load-config.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { findHints } from "../rules/hints.ts";
import { ignoredRules } from "./ignored.ts";
import { findNestedCycles } from "./nested-cycles.ts";
import { listReport } from "./report.ts";
import { readCycles } from "./rules.ts";

function waitsForItself({ file, text, checks }: Cycle): Problem[] {
  const check = checks.find(isOwnCheck);
  if (check === undefined) return [];
  const message = `"${check}" is this gate's own check, and can never pass first. Name a check of your own CI.`;
  // The name may stand in the prose too.
  return [{ file, line: lineWith(text, /^[^\w\n]{0,80}check\b.*verify-cycles.*/im.exec(text)?.[0] ?? check), message }];
}

export async function lint(cwd: string, folder?: string) {
  // A folder of cycles can be linted outside any repository.
  const root = await findRoot(cwd).catch((error: unknown) => (folder ? null : Promise.reject(error)));
  const tree = diskTree(root ?? cwd);
  const problems: Problem[] = [];
  const set = await readCycles(tree, folder && resolve(cwd, folder), problems);
  const loaded = await loadConfig(tree);
  problems.push(...set.problems, ...set.cycles.flatMap(waitsForItself), ...loaded.problems, ...loaded.warnings);
  if (root && !folder) problems.push(...(await ignoredRules(root, set)));
  const report = { ...listReport({ cycles: set.cycles, warnings: problems.map(describeProblem) }), problems };
  if (!root || loaded.problems.length > 0) return { ...report, hints: [] };

  const paths = (await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  const configText = await readTextFile(tree, CONFIG_FILE);
  const exists = (path: string) => existsSync(join(root, path));
  const hints = findHints(set.cycles, loaded.config, { paths, configText, exists });
  return { ...report, hints: [...hints, ...(folder ? [] : findNestedCycles(root, paths))] };
}
