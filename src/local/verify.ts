import { UserError } from "../base/problem.ts";
import { changedPaths } from "../change/change.ts";
import { tryGit } from "../change/git.ts";
import { commitTree, diskTree } from "../change/local-trees.ts";
import { ruleFilesIn } from "../gate/state/facts.ts";
import { type Cycle, commandsOf } from "../rules/cycles/cycle.ts";
import { changedScripts } from "../rules/scripts/changed-scripts.ts";
import type { OnOutput } from "../run/run-command.ts";
import { type CycleEnd, runCycle } from "../run/run-cycle.ts";
import { withCheckout } from "./checkout.ts";
import { withEnds } from "./ends.ts";
import type { Project } from "./project.ts";
import { nameSome, readReceipt } from "./receipt/receipt-file.ts";
import { voidReceipt, withReceipt } from "./receipt/write-receipt.ts";
import { localResults, localVerdict, type Report, reportResult } from "./report.ts";
import { isForced, select, type Wanted } from "./select.ts";

interface VerifyOptions extends Wanted {
  /** Aborting ends the running command. `verify` then throws the signal's reason, and writes no receipt. */
  signal?: AbortSignal;
  onSelected?(report: Report): void;
  onStart?(cycle: Cycle): void;
  onOutput?: OnOutput;
  onEnd?(cycle: Cycle, outcome: CycleEnd): void;
}

/** The report of `run`: selects, runs the commands and writes the receipt. It prints nothing. */
export async function verify(project: Project, options: VerifyOptions = {}): Promise<Report> {
  const { root, config, change, head } = project;
  if (process.env.VERIFY_CYCLES_RUNNING === root) {
    throw new UserError(
      "A cycle started verify-cycles again, which would never end.",
      "Have its script run the tests directly when VERIFY_CYCLES_RUNNING is set, as in docs/recipes.md.",
    );
  }

  const selection = await select(project, options);
  const asked = isForced(options);
  // As on a pull request, a failure counts until the cycle passes, whatever selection says.
  const receipt = asked ? undefined : readReceipt(root);
  for (const row of receipt?.tree === change.tree ? selection.cycles : []) {
    const hasFailed = receipt?.cycles.some(({ id, outcome }) => id === row.id && outcome === "failed");
    if (hasFailed && !row.selected)
      Object.assign(row, { selected: true, by: "forced", reason: "It failed on this content." });
  }
  options.onSelected?.(selection);
  const selected = project.cycles.filter((_, index) => selection.cycles[index]?.selected);
  const toRun = selected.filter(
    (cycle) => commandsOf(cycle).length > 0 && (asked || !config.agents["leave-to-ci"].includes(cycle.id)),
  );

  const warnings = [...selection.warnings, ...(await warnOfScripts(project)), ...(await warnOfUnstaged(project))];
  const edited = nameSome(ruleFilesIn(changedPaths(change.files.filter(({ before }) => before)), { linked: [] }));
  if (edited) warnings.push(`This change edits ${edited}, but its pull request is judged by the base's version.`);
  const outcomes = new Map<Cycle, CycleEnd>();
  const { signal, onOutput } = options;
  const runIn = async (cwd: string) => {
    if (cwd !== root) warnings.push(`The commands ran in a temporary checkout of ${head}, with nothing installed.`);
    if (toRun.length === 0) return outcomes;
    return withEnds(project, async (ends) => {
      for (const cycle of toRun) {
        options.onStart?.(cycle);
        const outcome = await runCycle(cycle, { cwd, ends, onOutput, signal });
        signal?.throwIfAborted();
        options.onEnd?.(cycle, outcome);
        outcomes.set(cycle, outcome);
      }
      return outcomes;
    });
  };

  if (head === undefined && project.cycles.length > 0) {
    const skipped = asked ? [] : project.cycles.filter((cycle) => !selected.includes(cycle));
    const onWait = () => void onOutput?.("Waiting for another run in this working tree to end.\n", "stderr");
    warnings.push(...(await withReceipt({ root, change, skipped }, { signal, onWait }, () => runIn(root))));
  } else if (toRun.length > 0) {
    const failed = [...(await withCheckout(project, runIn))].some(
      ([cycle, end]) => cycle.required && end.result !== "passed",
    );
    if (failed && readReceipt(root)?.tree === change.tree) warnings.push(...voidReceipt(root));
  }

  const cycles = selection.cycles.map((row, index) => {
    const cycle = project.cycles[index];
    return cycle && row.selected ? { ...row, ...reportResult(cycle, outcomes.get(cycle)) } : row;
  });
  const report: Report = { ...selection, cycles, warnings };
  // A run of named cycles speaks only for those.
  if (config.check === "required" && change.files.length > 0 && !options.ids?.length) report.reviewRequired = true;
  const rows = selected
    .filter(({ required }) => required)
    .map((cycle) => ({ id: cycle.id, results: localResults(cycle, outcomes.get(cycle), config) }));
  if (report.reviewRequired) rows.push({ id: "review", results: [{ kind: "unsigned" }] });
  return { ...report, verdict: localVerdict(rows) };
}

async function warnOfScripts({ root, cycles, change, head }: Project): Promise<string[]> {
  const after = head === undefined ? diskTree(root) : commitTree(root, change.tree);
  const trees = { before: commitTree(root, change.mergeBase), after };
  // A partial clone may lack the old text, which is no reason not to run.
  const scripts = await changedScripts(cycles, changedPaths(change.files), trees).catch(() => []);
  const edits = `This change edits what a cycle starts (${nameSome(scripts)})`;
  return scripts.length === 0 ? [] : [`${edits}, so its pull request will need a person's review.`];
}

/** Git names the index that it is about to commit to its hooks, and that may hold less than the working tree. */
async function warnOfUnstaged({ root, head }: Project): Promise<string[]> {
  const { GIT_INDEX_FILE } = process.env;
  if (!GIT_INDEX_FILE || head !== undefined) return [];
  const args = ["ls-files", "-z", "--deduplicate", "--modified", "--others", "--exclude-standard"];
  const paths = (await tryGit(root, args, { env: { GIT_INDEX_FILE } })).stdout.toString().split("\0").filter(Boolean);
  const differs = `The verdict is for the working tree, which differs from what is staged (${nameSome(paths)}).`;
  return paths.length === 0 ? [] : [`${differs} Stage or stash those files to verify the commit itself.`];
}
