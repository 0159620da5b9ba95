import { describeDuration } from "../../base/duration.ts";
import { describeProblem, messageOf } from "../../base/problem.ts";
import { shellWord } from "../../base/shell/shell-word.ts";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { plain } from "../../base/text.ts";
import { type GitChange, readGitChange } from "../../change/git-change.ts";
import { diskTree } from "../../change/local-trees.ts";
import { snapshot } from "../../change/snapshot.ts";
import { findWorkTree } from "../../change/worktrees.ts";
import { findAgentBase, hasBase } from "../../local/receipt/own-commits.ts";
import type { Receipt, ReceiptEntry } from "../../local/receipt/receipt-file.ts";
import {
  agentSkips,
  digestRules,
  editedBetween,
  isCarried,
  isFresh,
  listContents,
  nameSome,
  readReceipt,
} from "../../local/receipt/receipt-file.ts";
import { commandsOf } from "../../rules/cycles/cycle.ts";
import { findOpenFlow } from "./open-flow.ts";
import { findOwnCommand } from "./own-command.ts";

interface ReceiptStatus {
  holds: boolean;
  /** It may quote ids and paths, so show it as text. */
  reason: string;
  /** The cycles that may still have to pass. Only a run can ask the model to skip some. */
  needed: string[];
  /** Paths edited since the receipt was written, where that is known. */
  changed: string[];
  leftToCi: string[];
  /** With no model set up, the cycles that the agent may skip, each with its `When:`. */
  skippable: { id: string; when: string }[];
  /** What the agent skipped on this content. */
  skipped: { id: string; reason: string }[];
  /** Present if there are cycles whose pass is carried over from other content. */
  carried?: string[];
  /** The command that would make the receipt hold. */
  next: string | null;
  /** The id of the content that was looked at, or null where the repository has no cycles. */
  tree: string | null;
}

function carriedIn(receipt?: Receipt): string[] | undefined {
  const ids = receipt?.cycles
    .filter((entry) => isCarried(entry, receipt) && isFresh(entry.at, receipt))
    .map(({ id }) => id);
  return ids?.length ? ids : undefined;
}

function allPassed(receipt: Receipt): string {
  const { cycles } = receipt;
  const failed = cycles.filter(({ advisory, outcome }) => advisory && outcome === "failed").map(({ id }) => id);
  const which = cycles.some(({ advisory }) => advisory) ? "required" : "selected";
  const rest = failed.length > 0 ? ` Failed, but not required: ${nameSome(failed)}.` : "";
  const carried = carriedIn(receipt);
  const how = carried ? `, or was carried over: ${nameSome(carried)}` : "";
  return `Every ${which} command passed on this content${how}.${rest}`;
}

/** The report of `status`. It warns of malformed cycles, which hooks leave out so that they need parse none. */
export async function readStatus(root: string, base?: string): Promise<ReceiptStatus & { warnings: string[] }> {
  const { loadCycles } = await import("../../rules/cycles/load-cycles.ts");
  const [status, { problems }] = await Promise.all([readReceiptStatus(root, base), loadCycles(diskTree(root))]);
  return { ...status, warnings: problems.map(describeProblem) };
}

interface Asking {
  /** The id of the tree's snapshot, if the caller has just taken one. */
  tree?: string;
  /** The folder of whoever is told what to run. */
  from?: string;
  /** An agent may stop to tell the user that a flow is blocked. */
  stopping?: boolean;
}

interface Unverified {
  message: string;
  /** Tells this content from another. */
  content: string;
  /** How the agent may select, where no model does. */
  choice?: string;
  byFlow?: true;
}

/** Why a working tree is not verified and what to run. What we cannot read, such as a broken config, is not verified. */
export async function findUnverified(root: string, asking: Asking = {}): Promise<Unverified | undefined> {
  try {
    const { holds, reason, tree, skippable } = await readReceiptStatus(root, undefined, asking.tree);
    const flow = await findOpenFlow(root);
    if (flow && !(asking.stopping && flow.needsPerson))
      return { message: flow.message, content: tree ?? "", byFlow: true };
    if (holds) return undefined;
    const message = safeLine(`${reason} Run: ${runCommand(root, asking.from)}`);
    return { message, content: tree ?? "", choice: describeChoice(skippable) };
  } catch (error) {
    const reason = `The work cannot be verified. ${safeText(messageOf(error)).slice(0, 1000)}`;
    const command = safeLine(runCommand(root, asking.from));
    const isBaseless = !(await hasBase(root).catch(() => true));
    const next = isBaseless ? `Or, with no base, have every cycle pass: ${command} --all` : `Then run: ${command}`;
    return { message: `${reason} ${next}`, content: "unread" };
  }
}

/** An agent may have leave to run our program only from its own tree, and another worktree may have no copy of it. */
function runCommand(root: string, from = root): string {
  const own = findWorkTree(from) ?? root;
  const elsewhere = own === root ? "" : ` --directory ${shellWord(root)}`;
  return `cd ${shellWord(own)} && ${findOwnCommand(own).typed} run${elsewhere}`;
}

const MOST_SKIPPABLE = 15;

function describeChoice(skippable: ReceiptStatus["skippable"]): string | undefined {
  if (skippable.length === 0) return undefined;
  const rows = skippable.slice(0, MOST_SKIPPABLE).map(({ id, when }) => safeLine(`- ${id}, when: ${plain(when)}`));
  if (skippable.length > rows.length) rows.push('- More are listed by "status --json".');
  const how = `add --skip 'ID=your reason' to that command. The user is shown your reason. If in doubt, let it run.`;
  return [`No model is set up, so you select. For each of these that the change cannot affect, ${how}`, ...rows].join(
    "\n",
  );
}

/** Whether the working tree is verified. Runs no cycle and asks no model. */
async function readReceiptStatus(root: string, base?: string, known?: string): Promise<ReceiptStatus> {
  const { rules, hasCycles } = await digestRules(root);
  if (!hasCycles) return holding("This repository has no cycles.", null);

  // The way that a hook takes most often. It loads no parser.
  const receipt = readReceipt(root);
  if (receipt?.rules === rules && receipt.cycles.every((entry) => isSettled(entry, receipt))) {
    const leftToCi = receipt.cycles.filter((entry) => entry.leftToCi && entry.outcome === "not-run");
    if ((known ?? (await snapshot(root))) === receipt.tree)
      return holding(allPassed(receipt), receipt.tree, leftToCi, receipt);
  }

  const change = await readGitChange(root, { base: base ?? (await findAgentBase(root)) });
  const current = receipt?.rules === rules && receipt.tree === change.tree ? receipt : undefined;
  const hasFailed = current?.cycles.some(({ outcome }) => outcome === "failed");
  if (change.files.length === 0 && !hasFailed) return holding("Nothing has changed against the base.", change.tree);
  const { open, skippable } = await findOpenCycles(root, change, current);
  const needed = open.filter(({ leftToCi }) => !leftToCi).map(({ id }) => id);
  const leftToCi = open.filter((cycle) => cycle.leftToCi);
  if (needed.length === 0) {
    return holding(
      current ? allPassed(current) : "This change calls for no command here.",
      change.tree,
      leftToCi,
      current,
    );
  }

  const comparable = receipt?.mergeBase === change.mergeBase;
  const changed = comparable ? editedBetween(receipt.files, listContents(change.files)) : [];
  const reason = current ? whatIsMissing(current, needed) : whyStale(receipt, rules, changed);
  const next = `${findOwnCommand(root).typed} run${base ? ` --base ${shellWord(base)}` : ""}`;
  return { ...holding(reason, change.tree, leftToCi, current), holds: false, skippable, needed, changed, next };
}

function holding(reason: string, tree: string | null, left: { id: string }[] = [], receipt?: Receipt): ReceiptStatus {
  const lists = { needed: [], changed: [], leftToCi: left.map(({ id }) => id), skippable: [] };
  return { holds: true, reason, ...lists, skipped: agentSkips(receipt), carried: carriedIn(receipt), next: null, tree };
}

function isSettled({ outcome, at, leftToCi, advisory }: ReceiptEntry, receipt: Receipt): boolean {
  const fresh = outcome === "passed" && isFresh(at, receipt);
  return advisory || fresh || outcome === "skipped" || (leftToCi && outcome === "not-run");
}

/** The required cycles with commands that neither the receipt nor their `Paths:` rule out. */
async function findOpenCycles(root: string, change: GitChange, receipt?: Receipt) {
  const { readRules } = await import("../../local/rules.ts");
  const { selectCycles } = await import("../../select/select-cycles.ts");
  const { config, cycles } = await readRules(diskTree(root));
  const withCommands = cycles.filter((cycle) => cycle.required && commandsOf(cycle).length > 0);
  // With no model's settings, whatever the rules leave undecided is selected.
  const { selections } = await selectCycles({ cycles: withCommands, change, send: config.model.send, env: {} });
  const isOpen = (id: string, selected: boolean) => {
    const entry = receipt?.cycles.find((other) => other.id === id);
    if (!receipt || !entry || entry.outcome === "not-run") return selected;
    return entry.outcome === "failed" || (selected && !isSettled(entry, receipt));
  };
  const open = selections
    .filter(({ id, selected }) => isOpen(id, selected))
    .map(({ id }) => ({ id, leftToCi: config.agents["leave-to-ci"].includes(id) }));
  const { maySkip } = await import("../../local/agent-skips.ts");
  const request = { cycles, change, send: config.model.send, env: process.env };
  const isDecided = (id: string) => receipt?.cycles.some((entry) => entry.id === id && entry.outcome !== "not-run");
  const skippable = cycles.filter((cycle) => maySkip(cycle, request) && !isDecided(cycle.id));
  return { open, skippable: skippable.map(({ id, when }) => ({ id, when: when ?? "" })) };
}

function whyStale(receipt: Receipt | undefined, rules: string, changed: string[]): string {
  if (!receipt) return "This change has not been verified: there is no receipt.";
  if (receipt.rules !== rules) return "The cycles or the config changed since the last run.";
  return `Files changed since the last run${changed.length > 0 ? `: ${nameSome(changed)}` : ""}.`;
}

function whatIsMissing(receipt: Receipt, needed: string[]): string {
  const phrases = {
    failed: "Failed on this content",
    passed: `Expired, having passed more than ${describeDuration(receipt.ttlMs)} ago`,
    "not-run": "Not run on this content",
  };
  return Object.entries(phrases)
    .flatMap(([outcome, phrase]) => {
      const ids = receipt.cycles.filter((entry) => entry.outcome === outcome).map(({ id }) => id);
      const open = ids.filter((id) => needed.includes(id));
      return open.length > 0 ? `${phrase}: ${nameSome(open)}.` : [];
    })
    .join(" ");
}
