import { UserError } from "../base/problem.ts";
import { type Change, changedPaths } from "../change/change.ts";
import { tryGit } from "../change/git.ts";
import type { GitChange } from "../change/git-change.ts";
import { ruleFilesIn } from "../gate/state/facts.ts";
import { type Cycle, commandsOf } from "../rules/cycles/cycle.ts";
import type { OnOutput } from "../run/run-command.ts";
import { type CycleEnd, runCycle } from "../run/run-cycle.ts";
import { findCarried, lastPass } from "./carry-over.ts";
import { withCheckout } from "./checkout.ts";
import { searchPathsIn } from "./dependencies.ts";
import { withEnds } from "./ends.ts";
import { findNotices } from "./notices.ts";
import type { Project } from "./project.ts";
import {
  agentSkips,
  digestRules,
  editedBetween,
  listContents,
  type Notice,
  nameSome,
  type Pass,
  readReceipt,
} from "./receipt/receipt-file.ts";
import { voidReceipt, withReceipt } from "./receipt/write-receipt.ts";
import { isBlocked, localResults, localVerdict, type Report, reportResult } from "./report.ts";
import { isForced, select, type Wanted } from "./select.ts";

const IN_CHECKOUT =
  "The commands ran in a temporary checkout, with the dependencies that are installed here and no other untracked file.";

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
  if (process.env.VERIFY_CYCLES_RUNNING === project.root) {
    throw new UserError(
      "A cycle started verify-cycles again, which would never end.",
      "Have its script run the tests directly when VERIFY_CYCLES_RUNNING is set, as in docs/recipes.md.",
    );
  }

  const first = await verifyOnce(project, options);
  if (!first.disturbed) return first.report;
  const noReceipt = "so there is no receipt for them. Run again.";
  if (isBlocked(first.report)) return withWarning(first.report, project.change, first.disturbed, noReceipt);

  // A formatter or a generator has no more to do on a second pass.
  const skip = first.report.cycles.flatMap(({ id, by, reason }) => (by === "agent" && reason ? [{ id, reason }] : []));
  const { report, disturbed } = await verifyOnce({ ...project, change: first.disturbed }, { ...options, skip });
  if (!disturbed)
    return withWarning(report, project.change, first.disturbed, "so they ran once more, on the new content.");
  return withWarning(
    report,
    first.disturbed,
    disturbed,
    `in two passes, ${noReceipt} A cycle must not rewrite a file each time.`,
  );
}

function withWarning(report: Report, before: Change, after: Change, outcome: string): Report {
  const edited = editedBetween(listContents(before.files), listContents(after.files));
  const untracked = after.files.filter((file) => !file.before && edited.includes(file.path)).map(({ path }) => path);
  const advice =
    untracked.length > 0 ? ` If ${nameSome(untracked)} is only a cycle's output, add it to .gitignore.` : "";
  const warning = `Files changed while the cycles ran (${nameSome(edited)}), ${outcome}${advice}`;
  return { ...report, warnings: [...report.warnings, warning] };
}

async function selectForRun(project: Project, options: VerifyOptions): Promise<Report> {
  const last = isForced(options) ? undefined : readReceipt(project.root);
  const receipt = last?.tree === project.change.tree ? last : undefined;
  // The agent's skips last as long as the content, so that `done` need not be told them again.
  const kept = agentSkips(receipt);
  const areKept = kept.length > 0 && receipt?.rules === (await digestRules(project.root)).rules;
  const known = areKept ? kept.filter(({ id }) => project.cycles.some((cycle) => cycle.id === id)) : [];
  const selection = await select(project, { ...options, skip: [...known, ...(options.skip ?? [])] });
  // As on a pull request, a failure counts until the cycle passes, whatever selection says.
  for (const row of selection.cycles) {
    // After an edit, a model may judge afresh. The agent, which wants to be done, may not.
    const counted = row.by === "agent" ? last : receipt;
    const reason = receipt ? "It failed on this content." : "It failed in the last run.";
    if (!row.selected && counted?.cycles.some(({ id, outcome }) => id === row.id && outcome === "failed"))
      Object.assign(row, { selected: true, by: "forced", reason });
    if (row.selected && options.skip?.some(({ id }) => id === row.id))
      selection.warnings.push(
        `${row.id} cannot be skipped. ${row.by === "model" ? "The model selected it. " : ""}${row.reason}`,
      );
  }
  return selection;
}

/** The passes that hold. What it took to find out is added to the selection's report. */
async function carryOver(project: Project, cycles: Cycle[], selection: Report, options: Wanted) {
  const { carried, answers } = await findCarried(project, cycles, options);
  const { usage } = selection;
  selection.warnings = [...new Set([selection, ...answers].flatMap(({ warnings }) => warnings))];
  for (const key of ["requests", "inputTokens", "outputTokens", "ms"] as const)
    if (usage) usage[key] += answers.reduce((sum, answer) => sum + answer.usage[key], 0);
  return carried;
}

async function verifyOnce(
  project: Project,
  options: VerifyOptions,
): Promise<{ report: Report; disturbed?: GitChange }> {
  const { root, config, change, head } = project;
  const selection = await selectForRun(project, options);
  const asked = isForced(options);
  const selected = project.cycles.filter((_, index) => selection.cycles[index]?.selected);
  const toRun = selected.filter(
    (cycle) => commandsOf(cycle).length > 0 && (asked || !config.agents["leave-to-ci"].includes(cycle.id)),
  );
  const mayCarry = config["carry-over"] && head === undefined && !asked && !options.afresh;
  const carried = mayCarry ? await carryOver(project, toRun, selection, options) : new Map<Cycle, Pass>();
  options.onSelected?.(selection);

  const notices = await findNotices(project, selection);
  const warnings = [...selection.warnings, ...warnOfScripts(notices), ...(await warnOfUnstaged(project))];
  const edited = nameSome(ruleFilesIn(changedPaths(change.files.filter(({ before }) => before)), { linked: [] }));
  if (edited) warnings.push(`This change edits ${edited}, but its pull request is judged by the base's version.`);
  const outcomes = new Map<Cycle, CycleEnd>();
  const { signal, onOutput } = options;
  const runIn = async (cwd: string) => {
    if (cwd !== root) warnings.push(IN_CHECKOUT);
    const due = toRun.filter((cycle) => !carried.has(cycle));
    if (due.length === 0) return outcomes;
    return withEnds(project, async (ends) => {
      for (const cycle of due) {
        options.onStart?.(cycle);
        const outcome = await runCycle(cycle, { cwd, ends, paths: searchPathsIn(root, cwd), onOutput, signal });
        signal?.throwIfAborted();
        options.onEnd?.(cycle, outcome);
        outcomes.set(cycle, outcome);
      }
      return outcomes;
    });
  };

  let disturbed: GitChange | undefined;
  if (head === undefined && project.cycles.length > 0) {
    const skipped = asked ? [] : project.cycles.filter((cycle) => !selected.includes(cycle));
    const onWait = () => void onOutput?.("Waiting for another run in this working tree to end.\n", "stderr");
    const reasons = new Map(notices.flatMap((notice) => (notice.kind === "skip" ? [[notice.id, notice.reason]] : [])));
    const run = { root, change, skipped, reasons, carried, notices: asked ? undefined : notices };
    const recorded = await withReceipt(run, { signal, onWait }, (earlier) => {
      // While this run waited for its turn, another may have seen a cycle fail.
      for (const [cycle, { at }] of carried)
        if (lastPass(cycle, change.tree, earlier)?.at !== at) carried.delete(cycle);
      return runIn(root);
    });
    warnings.push(...recorded.warnings);
    disturbed = recorded.disturbed;
  } else if (toRun.length > 0) {
    const failed = [...(await withCheckout(project, runIn))].some(
      ([cycle, end]) => cycle.required && end.result !== "passed",
    );
    // With carry-over, a receipt for other content may come to speak for this one.
    if (failed && (config["carry-over"] ? readReceipt(root) : readReceipt(root)?.tree === change.tree))
      warnings.push(...voidReceipt(root));
  }

  const cycles = selection.cycles.map((row, index) => {
    const cycle = project.cycles[index];
    return cycle && row.selected ? { ...row, ...reportResult(cycle, outcomes.get(cycle), carried.get(cycle)) } : row;
  });
  const report: Report = { ...selection, cycles, warnings };
  // A run of named cycles speaks only for those.
  if (config.check === "required" && change.files.length > 0 && !options.ids?.length) report.reviewRequired = true;
  const rows = selected
    .filter(({ required }) => required)
    .map((cycle) => ({
      id: cycle.id,
      results: localResults(cycle, outcomes.get(cycle) ?? carried.get(cycle), config),
    }));
  if (report.reviewRequired) rows.push({ id: "review", results: [{ kind: "unsigned" }] });
  return { report: { ...report, verdict: localVerdict(rows) }, disturbed };
}

function warnOfScripts(notices: Notice[]): string[] {
  const scripts = notices.flatMap((notice) => (notice.kind === "script" ? notice.name : []));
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
  return paths.length === 0 ? [] : [`${differs} Use "run --staged" to verify the commit itself.`];
}
