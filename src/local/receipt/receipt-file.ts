import { digest } from "../../base/digest.ts";
import { readState } from "../../base/state-folder.ts";
import type { ChangedFile } from "../../change/change.ts";
import { diskTree } from "../../change/local-trees.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { findCycleFiles } from "../../rules/cycles/find-files.ts";

export const RECEIPT_FILE = "receipt.json";

/** A cycle's commands, in the text with this hash, really passed on this content. */
export interface Pass {
  tree: string;
  hash: string;
  at: number;
}

export interface ReceiptEntry {
  id: string;
  outcome: "passed" | "failed" | "skipped" | "not-run";
  at: number;
  /** It is in agents.leave-to-ci, and so holds nobody. */
  leftToCi: boolean;
  /** It has `Required: no`, and so holds nobody whatever its outcome. */
  advisory?: true;
  /** The agent that made the change skipped it, so the skip speaks for this content only. */
  by?: "agent";
  reason?: string;
  /** With `carry-over`: its last real pass, unless something has ended that, and the content on which it last failed. */
  pass?: Pass;
  failedOn?: string;
}

/** What a pass leaves for the user to know or to do. A deleted file has no `content`. */
export type Notice =
  | { kind: "checklist"; id: string; text: string }
  | { kind: "skip"; id: string; reason: string }
  | { kind: "rule"; file: string; content: string | null }
  | { kind: "script"; name: string };

/** What the runs on one content have shown. It carries all that a hook needs, so that a hook parses no cycle. */
export interface Receipt {
  version: 1;
  /** The id of the working tree's snapshot. */
  tree: string;
  /** From `digestRules`. */
  rules: string;
  ttlMs: number;
  /** One for each cycle that has commands, or that the agent skipped. */
  cycles: ReceiptEntry[];
  /** Missing until a run has selected on this content. */
  notices?: Notice[];
  /** Only for naming the files that have been edited since. */
  mergeBase: string;
  files: Record<string, string>;
}

/** A damaged receipt, or one of another version, is no receipt. Checked by hand, since hooks load no schema library. */
export function readReceipt(root: string): Receipt | undefined {
  const receipt = readState(root, RECEIPT_FILE) as Partial<Receipt> | null | undefined;
  const isEntry = (entry: Partial<ReceiptEntry> | null) =>
    typeof entry?.id === "string" &&
    typeof entry.at === "number" &&
    typeof entry.leftToCi === "boolean" &&
    (entry.pass === undefined || /^[0-9a-f]{40,64}$/.test(entry.pass?.tree)) &&
    ["passed", "failed", "skipped", "not-run"].includes(entry.outcome ?? "");
  const isNotice = (notice: Notice | null) =>
    notice?.kind === "checklist" ? typeof notice.text === "string" : typeof notice?.kind === "string";
  const isWhole =
    receipt?.version === 1 &&
    [receipt.tree, receipt.rules, receipt.mergeBase].every((value) => typeof value === "string") &&
    typeof receipt.ttlMs === "number" &&
    receipt.files instanceof Object &&
    Array.isArray(receipt.cycles) &&
    receipt.cycles.every(isEntry) &&
    (receipt.notices === undefined || (Array.isArray(receipt.notices) && receipt.notices.every(isNotice)));
  return isWhole ? (receipt as Receipt) : undefined;
}

export const isFresh = (at: number, { ttlMs }: Receipt): boolean => at <= Date.now() && Date.now() - at < ttlMs;

/** It counts as passed, but on other content. */
export const isCarried = ({ outcome, pass }: ReceiptEntry, { tree }: Receipt): boolean =>
  outcome === "passed" && pass !== undefined && pass.tree !== tree;

export const agentSkips = (receipt?: Receipt): { id: string; reason: string }[] =>
  (receipt?.cycles ?? []).flatMap(({ id, by, reason }) => (by === "agent" ? [{ id, reason: String(reason) }] : []));

/** Of the cycles' files and the config. The snapshot is not enough: many repositories have git ignore `.claude`. */
export async function digestRules(root: string) {
  const tree = diskTree(root);
  const { files } = await findCycleFiles(tree, CYCLE_FOLDERS);
  const read = async (name: string, path: string) => [name, Buffer.from((await tree.read(path)) ?? []).toString("hex")];
  const contents = await Promise.all([read("", CONFIG_FILE), ...files.map(({ file, real }) => read(file, real))]);
  const ruleFiles = Object.fromEntries(contents.map(([name, text]) => [name || CONFIG_FILE, digest(text)]));
  return { rules: digest(contents), ruleFiles, hasCycles: files.length > 0 };
}

export const listContents = (files: ChangedFile[]): Receipt["files"] =>
  Object.fromEntries(
    files.flatMap(({ path, oldPath, after }) => [
      ...(oldPath === undefined ? [] : [[oldPath, "deleted"]]),
      [path, after ? `${after.mode} ${after.blob}` : "deleted"],
    ]),
  );

/** The paths that differ between two lists of a change from one merge base. */
export const editedBetween = (earlier: Receipt["files"], later: Receipt["files"]): string[] =>
  Object.keys({ ...earlier, ...later })
    .filter((path) => earlier[path] !== later[path])
    .sort();

export function nameSome(names: string[]): string {
  const shown = names.slice(0, 5).map((name) => (name.length > 120 ? `${name.slice(0, 120)}…` : name));
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
