// Which passes of earlier runs still hold for the working tree. Each is held against all that changed since the content
// that really passed, so that small edits cannot add up unseen.

import { changedPaths, MAX_FILES } from "../change/change.ts";
import { findRepository } from "../change/git.ts";
import { readWorkingFiles } from "../change/git-change.ts";
import { commitTree, diskTree } from "../change/local-trees.ts";
import { judgingFiles } from "../gate/state/facts.ts";
import { type Cycle, commandsOf } from "../rules/cycles/cycle.ts";
import { changedScripts } from "../rules/scripts/changed-scripts.ts";
import { selectCycles } from "../select/select-cycles.ts";
import type { Selected } from "../select/selection.ts";
import type { Project } from "./project.ts";
import { digestRules, isFresh, type Pass, type Receipt, readReceipt } from "./receipt/receipt-file.ts";
import { selectionRequest, type Wanted } from "./select.ts";

/** A cycle's last real pass, unless something rules out carrying it to this content, whatever changed. */
export function lastPass({ id, hash, always, failsBefore }: Cycle, tree: string, receipt?: Receipt): Pass | undefined {
  const { pass, failedOn } = receipt?.cycles.find((entry) => entry.id === id) ?? {};
  if (!receipt || pass?.hash !== hash || !isFresh(pass.at, receipt)) return undefined;
  // What `Fails-before:` proves is about the whole change, so any edit can undo it.
  const needsSameContent = failsBefore.length > 0 || failedOn === tree;
  return always || (needsSameContent && pass.tree !== tree) ? undefined : pass;
}

/** The files that differ from a tree, and those of the cycles whose scripts are not among them. */
async function readSince(tree: string, cycles: Cycle[], project: Project) {
  const { root, change, config } = project;
  const files = tree === change.tree ? [] : await readWorkingFiles(await findRepository(root), tree, []);
  const paths = changedPaths(files);
  if (files.length > MAX_FILES || judgingFiles(paths, { config, linked: [] }).length > 0) return undefined;
  const trees = { before: commitTree(root, tree), after: diskTree(root) };
  const scripts = await Promise.all(
    cycles.map((cycle) => changedScripts([{ ...cycle, run: commandsOf(cycle) }], paths, trees)),
  );
  return { change: { ...change, files, complete: true }, cycles: cycles.filter((_, n) => scripts[n]?.length === 0) };
}

/** The passes that hold, of these cycles. All are asked about side by side, so they take one round of requests. */
export async function findCarried(project: Project, cycles: Cycle[], { env }: Wanted) {
  const { root, change } = project;
  const found = readReceipt(root);
  const receipt = found?.rules === (await digestRules(root)).rules ? found : undefined;
  const passes = cycles.flatMap((cycle) => {
    const pass = lastPass(cycle, change.tree, receipt);
    return pass ? [[cycle, pass] as const] : [];
  });

  async function ask(tree: string): Promise<Selected[]> {
    const asked = passes.filter(([, pass]) => pass.tree === tree).map(([cycle]) => cycle);
    // Git has uncommitted content only if it could be written to while the cycle ran.
    const since = await readSince(tree, asked, project).catch(() => undefined);
    return since ? [await selectCycles({ ...selectionRequest(project, { env }), ...since })] : [];
  }
  const answers = (await Promise.all([...new Set(passes.map(([, { tree }]) => tree))].map(ask))).flat();
  const skipped = answers.flatMap(({ selections }) => selections.filter(({ selected }) => !selected));
  return { carried: new Map(passes.filter(([cycle]) => skipped.some(({ id }) => id === cycle.id))), answers };
}
