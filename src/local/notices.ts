import { changedPaths } from "../change/change.ts";
import { commitTree, diskTree } from "../change/local-trees.ts";
import { ruleFilesIn } from "../gate/state/facts.ts";
import { CONFIG_FILE } from "../rules/config/config.ts";
import { needsPerson } from "../rules/cycles/cycle.ts";
import { changedScripts } from "../rules/scripts/changed-scripts.ts";
import type { Project } from "./project.ts";
import type { Notice } from "./receipt/receipt-file.ts";
import type { Report } from "./report.ts";

/** What a pass on this change leaves for the user to know or to do. */
export async function findNotices(project: Project, selection: Report): Promise<Notice[]> {
  const { root, cycles, config, change, head } = project;
  const after = head === undefined ? diskTree(root) : commitTree(root, change.tree);
  const trees = { before: commitTree(root, change.mergeBase), after };
  // A partial clone may lack the old text, which is no reason not to run.
  const scripts = await changedScripts(cycles, changedPaths(change.files), trees).catch(() => []);
  // A new cycle only checks more, but a new config may leave cycles to CI.
  const rules = change.files
    .filter(
      (file) => (file.before || file.path === CONFIG_FILE) && ruleFilesIn(changedPaths([file]), { linked: [] })[0],
    )
    .map(({ path, oldPath, after }): Notice => {
      return { kind: "rule", file: oldPath ?? path, content: oldPath || !after ? null : after.blob };
    });

  const aboutCycles = cycles.flatMap((cycle, index): Notice[] => {
    const { id, text, required } = cycle;
    const { selected, by, reason } = selection.cycles[index] ?? {};
    if (by === "agent") return [{ kind: "skip", id, reason: reason ?? "" }];
    const waits = selected && required && needsPerson(cycle) && config.check !== "disabled";
    return waits ? [{ kind: "checklist", id, text }] : [];
  });
  return [...rules, ...scripts.map((name): Notice => ({ kind: "script", name })), ...aboutCycles];
}
