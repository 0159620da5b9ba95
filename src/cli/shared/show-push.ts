import { text } from "node:stream/consumers";
import { UserError } from "../../base/problem.ts";
import { safeLine } from "../../base/terminal-text.ts";
import { findRoot, git } from "../../change/git.ts";
import { openProject } from "../../local/project.ts";
import { readPushed } from "../../local/pushed.ts";
import { readReceipt } from "../../local/receipt/receipt-file.ts";
import { isBlocked } from "../../local/report.ts";
import { isForced, type Wanted } from "../../local/select.ts";
import { readStatus } from "../../tools/agents/receipt-status.ts";
import { showRun } from "./show-run.ts";

/** Verifies each branch that git names on stdin, and says whether all may go. */
export async function showPush(cwd: string, given: string | undefined, wanted: Wanted): Promise<boolean> {
  if (process.stdin.isTTY) {
    throw new UserError("--pushed reads what git gives a pre-push hook.", 'Run "verify-cycles hooks install git".');
  }
  const root = await findRoot(cwd);
  for (const { branch, head, base: since } of await readPushed(root, await text(process.stdin))) {
    const base = given ?? since;
    const name = safeLine(`${branch} (${head.slice(0, 7)})`);
    if (base === undefined && !isForced(wanted) && (await hasReceipt(root, head))) {
      console.log(`The receipt holds for ${name}.`);
      continue;
    }
    console.log(`Verifying ${name}.`);
    if (isBlocked(await showRun(await openProject(root, { base, head }), process.stdout, wanted))) return false;
  }
  return true;
}

async function hasReceipt(root: string, commit: string): Promise<boolean> {
  const tree = await git(root, ["rev-parse", `${commit}^{tree}`]);
  if (readReceipt(root)?.tree !== tree) return false;
  const status = await readStatus(root);
  return status.holds && status.tree === tree;
}
