import { isDeepStrictEqual } from "node:util";
import { recallConfig } from "../../local/recall-config.ts";
import { writeNote } from "../../local/receipt/turn-note.ts";
import { countStop, forgetStops } from "./block-count.ts";
import { type HookAnswer, type HookEvent, keepWorking, NO_OBJECTION, showUser, tellUser } from "./hosts.ts";
import { keepLastWords } from "./last-words.ts";
import { readTreeState } from "./note-tree.ts";
import { findUnverified } from "./receipt-status.ts";
import { untoldNotices } from "./tell-once.ts";
import { closeNote, findVisits, hasOnlyMoved, isUnchanged, type Visit } from "./turn-end.ts";

const FIX = "Fix what fails, and do not weaken a check to get a pass.";
const LET_GO = "the agent was let go, but its work is unverified.";
const LAST =
  'This is the last reminder. Unless you get a pass now, end your reply with "This work is unverified.", and say why.';

type Standing =
  { is: "unchanged" | "verified" } | { is: "unverified"; message: string; advice: string; remindersLeft: number };

/** Sends an agent back while what it changed is unverified, up to `agents.max-blocks` times. */
export async function answerStop(event: HookEvent, { run }: { run: boolean }): Promise<HookAnswer> {
  const { conversation } = event;
  const visits = await findVisits(event);
  if (event.pausing) {
    for (const visit of visits) if (await isUnchanged(visit)) closeNote(visit, conversation, "unchanged");
    return NO_OBJECTION;
  }
  const trees: (Visit & Standing)[] = [];
  for (const visit of visits) trees.push({ ...(await weigh(visit, event, run)), ...visit });
  const unverified = trees.filter((tree) => tree.is === "unverified");

  const held = unverified.filter(({ remindersLeft }) => remindersLeft >= 0);
  if (held.length > 0) {
    for (const { root, note } of held) if (note && !note.open) writeNote(root, conversation, { ...note, open: true });
    const last = held.every(({ remindersLeft }) => remindersLeft === 0) ? LAST : "";
    const lines = [...held.map(({ message }) => `verify-cycles: ${message}`), FIX, last];
    return keepWorking(event, [...lines, ...held.map(({ advice }) => advice)].filter(Boolean).join("\n"));
  }

  const notices: string[] = [];
  // A finished task is not the end of the turn.
  for (const tree of event.isTask ? [] : trees) {
    if (tree.is !== "unchanged") notices.push(...(await untoldNotices(tree, event)));
    closeNote(tree, conversation, tree.is);
  }
  const causes = unverified.map(({ message }) => `${LET_GO} ${message}`);
  const message = [...causes, ...notices].map((line) => `verify-cycles: ${line}`).join("\n");
  if (!event.isTask && trees.some(({ is }) => is !== "unchanged")) keepLastWords(event, message);
  if (message === "") return NO_OBJECTION;
  return causes.length > 0 ? tellUser(event, message) : showUser(event, message);
}

async function weigh(visit: Visit, event: HookEvent, run: boolean): Promise<Standing> {
  const { root, note } = visit;
  if (await isUnchanged(visit)) return { is: "unchanged" };
  const asking = { stopping: true, from: event.folders[0] };
  let unverified = await findUnverified(root, { ...asking, tree: visit.now?.tree });
  const hasOtherRules = !isDeepStrictEqual(note?.ruleFiles, visit.now?.ruleFiles);
  if ((unverified || hasOtherRules) && (await hasOnlyMoved(visit))) return { is: "unchanged" };

  let failures = "";
  if (unverified && !unverified.byFlow && run) {
    failures = await (await import("./run-in-hook.ts")).runInHook(root);
    // A formatter may have changed the files.
    visit.now = await readTreeState(root).catch(() => undefined);
    unverified = await findUnverified(root, { ...asking, tree: visit.now?.tree });
  }
  if (!unverified) {
    forgetStops(root, event);
    return { is: "verified" };
  }
  const { message, content, choice } = unverified;
  const limit = (await recallConfig(root, { keep: true })).agents["max-blocks"];
  const remindersLeft = limit - countStop(root, event, content, limit);
  return { is: "unverified", message, advice: failures || choice || "", remindersLeft };
}
