import { rmSync, truncateSync } from "node:fs";
import { attempt } from "../../base/attempt.ts";
import { messageOf } from "../../base/problem.ts";
import { statePath, writeState } from "../../base/state-folder.ts";
import { type GitChange, readGitChange } from "../../change/git-change.ts";
import { diskTree } from "../../change/local-trees.ts";
import { defaultBase, findCommit, findMergeBase } from "../../change/merge-base.ts";
import { snapshot } from "../../change/snapshot.ts";
import { loadConfig } from "../../rules/config/load-config.ts";
import { type Cycle, commandsOf } from "../../rules/cycles/cycle.ts";
import { loadCycles } from "../../rules/cycles/load-cycles.ts";
import { serially, type Waiting } from "../../run/lock.ts";
import { findAgentBase } from "./own-commits.ts";
import type { Notice, Pass, Receipt, ReceiptEntry } from "./receipt-file.ts";
import { digestRules, listContents, RECEIPT_FILE, readReceipt } from "./receipt-file.ts";

/** Of the cycles whose commands ran. */
type Outcomes = Map<Cycle, { result: string }>;

interface Run {
  root: string;
  /** As it was before any command ran. */
  change: GitChange;
  /** By selection. Not the cycles that a run of other ids passes over. */
  skipped: Cycle[];
  /** The reasons for those of them that the agent skipped, by id. */
  reasons: Map<string, string>;
  /** Those whose earlier pass holds, as it stands once the cycles have run. */
  carried: Map<Cycle, Pass>;
  /** Missing for a run that did not select. */
  notices?: Notice[];
}

interface Recorded {
  warnings: string[];
  /** The working tree, if it changed while the cycles ran. */
  disturbed?: GitChange;
}

/**
 * Runs cycles in the working tree, one run at a time, and adds them to the receipt. Gives warnings for what could not be
 * recorded. There is no receipt meanwhile, so an old pass cannot outlive a failure that we never get to write down.
 */
export function withReceipt(
  run: Run,
  waiting: Waiting,
  runCycles: (earlier?: Receipt) => Promise<Outcomes>,
): Promise<Recorded> {
  return serially(run.root, "locks/run", waiting, async () => {
    const earlier = readReceipt(run.root);
    const warnings = earlier ? voidReceipt(run.root) : [];
    const ran = await runCycles(earlier);
    return record(run, ran, earlier).then(
      (disturbed) => ({ warnings: [], disturbed }),
      (error) => ({ warnings: [`No receipt was written. ${messageOf(error)}`, ...warnings] }),
    );
  });
}

/** Needs no room on the disk, and leave to write to either the file or its folder. Gives a warning if it has neither. */
export function voidReceipt(root: string): string[] {
  const file = statePath(root, RECEIPT_FILE);
  const isVoid = [rmSync, truncateSync].some((remove) => attempt(() => remove(file) ?? true));
  return isVoid ? [] : [`An earlier receipt still stands, whatever this run found. Delete ${file}.`];
}

async function record(run: Run, ran: Outcomes, earlier?: Receipt): Promise<GitChange | undefined> {
  const { root, change, skipped, reasons } = run;
  const { tree } = change;
  const { rules, hasCycles } = await digestRules(root);
  if (!hasCycles) return undefined;
  // Read again and matched by hash, so that a run of other cycles, or of an earlier text, proves nothing about these.
  const [own, { config }, treeNow, skipsCount] = await Promise.all([
    loadCycles(diskTree(root)),
    loadConfig(diskTree(root)),
    snapshot(root),
    coversWholeChange(root, change.mergeBase),
  ]);
  const undisturbed = treeNow === tree;
  const ifCurrent = (receipt?: Receipt) => (receipt?.tree === tree && receipt.rules === rules ? receipt : undefined);
  const known = ifCurrent(earlier)?.cycles ?? [];
  // A run in another sandbox cannot see that our process is alive, and so has not waited.
  const failedMeanwhile = (ifCurrent(readReceipt(root))?.cycles ?? []).filter(({ outcome }) => outcome === "failed");

  const resultOf = (hash: string) => [...ran].find(([cycle]) => cycle.hash === hash)?.[1].result;

  /** A pass outlives runs that leave its cycle out, but no failure and no skip by the agent. */
  function withLastPass(entry: ReceiptEntry, hash = ""): ReceiptEntry {
    const last = earlier?.rules === rules ? earlier.cycles.find(({ id }) => id === entry.id) : undefined;
    if (entry.outcome === "failed") return { ...entry, pass: undefined, failedOn: tree };
    const pass = resultOf(hash) === "passed" && undisturbed ? { tree, hash, at: entry.at } : last?.pass;
    return { ...entry, pass: entry.by ? undefined : pass, failedOn: last?.failedOn };
  }

  const entries = own.cycles
    .map(({ id, hash, required }): ReceiptEntry => {
      const result = resultOf(hash);
      const leftToCi = config.agents["leave-to-ci"].includes(id);
      const advisory = required ? undefined : true;
      const entry = (outcome: ReceiptEntry["outcome"]): ReceiptEntry => ({
        id,
        outcome,
        at: Date.now(),
        leftToCi,
        advisory,
      });
      if (result && result !== "passed") return entry("failed");
      if (failedMeanwhile.some((other) => other.id === id)) return entry("failed");
      if (result === "passed" && undisturbed) return entry("passed");
      const carried = [...run.carried.values()].find((pass) => pass.hash === hash && earlier?.rules === rules);
      if (carried) return { ...entry("passed"), at: carried.at };
      const before = known.find((other) => other.id === id) ?? entry("not-run");
      const isSkipped = skipsCount && skipped.some((cycle) => cycle.hash === hash);
      if (!isSkipped || before.outcome === "failed") return before.by && run.notices ? entry("not-run") : before;
      return reasons.has(id) ? { ...entry("skipped"), by: "agent", reason: reasons.get(id) } : entry("skipped");
    })
    .map((entry, n) => (config["carry-over"] ? withLastPass(entry, own.cycles[n]?.hash) : entry))
    .filter(({ id, by }) => by || own.cycles.some((cycle) => cycle.id === id && commandsOf(cycle).length > 0));
  const files = listContents(change.files);
  const ttlMs = config.agents["receipt-ttl"];
  const receipt: Receipt = { version: 1, tree, rules, ttlMs, cycles: entries, mergeBase: change.mergeBase, files };
  receipt.notices = (skipsCount ? run.notices : undefined) ?? ifCurrent(earlier)?.notices;
  writeState(root, RECEIPT_FILE, receipt);
  return undisturbed ? undefined : readGitChange(root, { base: change.mergeBase });
}

/** A skip says something only if selection saw all of the work, which `--base HEAD` would hide. */
async function coversWholeChange(root: string, mergeBase: string): Promise<boolean> {
  const usual = await defaultBase(root);
  if (usual === null && mergeBase !== (await findCommit(root, "HEAD"))) return true;
  const base = (await findAgentBase(root)) ?? usual;
  return base !== null && mergeBase === (await findMergeBase(root, base).catch(() => null));
}
