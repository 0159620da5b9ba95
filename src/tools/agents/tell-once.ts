import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../base/digest.ts";
import { makeStateFolder } from "../../base/state-folder.ts";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { clip } from "../../base/text.ts";
import { type Notice, readReceipt } from "../../local/receipt/receipt-file.ts";
import { TURNS_FOLDER } from "../../local/receipt/turn-note.ts";
import type { HookEvent } from "./hosts.ts";
import type { Visit } from "./turn-end.ts";

/** Hosts cut a hook's message at about 10,000 characters. */
const MAX_CHARACTERS = 6000;

/** What the user should know of the agent's work in a tree, and has not been told in this session. */
export async function untoldNotices(visit: Visit, event: HookEvent): Promise<string[]> {
  const found = await noticesOf(visit).catch(() => []);
  const before = visit.note?.ruleFiles;
  const after = visit.now?.ruleFiles;
  // The note also sees cycles that git ignores, and leaves out what the user had edited before.
  const notices =
    before && after ? [...editedRules(before, after), ...found.filter(({ kind }) => kind !== "rule")] : found;
  const untold = notices.filter((notice) => isFirstTime(visit.root, event, notice));
  return untold.map((notice) => describe(notice, Math.max(200, MAX_CHARACTERS / untold.length)));
}

async function noticesOf({ root, now }: Visit): Promise<Notice[]> {
  const receipt = readReceipt(root);
  if (receipt?.notices && receipt.tree === now?.tree && receipt.rules === now.rules) return receipt.notices;
  const project = await (await import("../../local/project.ts")).openProject(root);
  const selection = await (await import("../../local/select.ts")).select(project, { env: {} });
  return (await import("../../local/notices.ts")).findNotices(project, selection);
}

const editedRules = (before: Record<string, string>, after: Record<string, string>): Notice[] =>
  Object.keys(before)
    .filter((file) => before[file] !== after[file])
    .map((file) => ({ kind: "rule", file, content: after[file] ?? null }));

/** Of two calls for one stop, only one can create the file. */
function isFirstTime(root: string, { conversation, sentBack }: HookEvent, notice: Notice): boolean {
  try {
    writeFileSync(join(makeStateFolder(root, TURNS_FOLDER), `${digest(conversation, notice)}.told`), "", {
      flag: "wx",
    });
    return true;
  } catch (error) {
    // With nowhere to remember it, only the host's own flag keeps a notice that is passed on from being a loop.
    return (error as NodeJS.ErrnoException).code !== "EEXIST" && !sentBack;
  }
}

function describe(notice: Notice, room: number): string {
  if (notice.kind === "skip") return safeLine(`The agent skipped ${notice.id}: ${notice.reason}`);
  if (notice.kind === "checklist") {
    const text = clip(safeText(notice.text.trim()), room).replace(/^(?=.)/gm, "  ");
    return `${safeLine(`A person needs to check ${notice.id}:`)}\n${text}`;
  }
  const what =
    notice.kind === "script"
      ? `${notice.name}, which a cycle starts, was edited`
      : `${notice.file} was ${notice.content === null ? "deleted" : "edited"}`;
  return safeLine(`${what}, so a pass may check less than before. Review that.`);
}
