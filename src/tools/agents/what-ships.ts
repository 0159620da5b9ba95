import type { Invocation } from "../../base/shell/invocation.ts";
import { safeLine } from "../../base/terminal-text.ts";
import { findRepository, tryGit } from "../../change/git.ts";
import { readWorkingFiles } from "../../change/git-change.ts";
import { findCommit, findMergeBase } from "../../change/merge-base.ts";
import { digestRules, nameSome } from "../../local/receipt/receipt-file.ts";

/**
 * A pass speaks for the working tree, but `git push` ships HEAD, and `gh pr` what was pushed. Says how those differ.
 * `line` is all that the command line starts in this tree, in plain words, and `counts` picks the commands to look at.
 */
export async function findUnshipped(
  root: string,
  line: Invocation[],
  counts: (invocation: Invocation) => boolean = () => true,
): Promise<string | undefined> {
  const before = { stagedAll: false, committedAll: false, pushed: false };
  for (const invocation of line) {
    const command = `${invocation.words.join(" ")} `;
    if (/^git add (.* )?(-A|--all|\.) /.test(command)) before.stagedAll = true;
    if (command.startsWith("git commit "))
      before.committedAll ||= before.stagedAll || / (-[qs]*a[a-z]*|--all) /.test(command);
    const isPush = command.startsWith("git push ");
    before.pushed ||= isPush;
    if (!(isPush || /^gh pr (create|ready|merge) /.test(command)) || !counts(invocation)) continue;
    if (before.pushed && before.committedAll) continue;
    const difference = await compare(root, before.pushed);
    if (difference) return difference;
  }
  return undefined;
}

async function compare(root: string, pushes: boolean): Promise<string | undefined> {
  if (!(await digestRules(root)).hasCycles) return undefined;
  const branch = (await tryGit(root, ["branch", "--show-current"])).stdout.toString().trim();
  const remote = await Promise.all(["@{push}", `origin/${branch}`, "@{upstream}"].map((ref) => findCommit(root, ref)));
  const head = await findCommit(root, "HEAD");
  const pushed = await firstWithWork(root, remote);
  const isAhead = pushes && remote.some(Boolean) && !remote.includes(head);
  const shipped = (!pushes && pushed) || (isAhead ? head : await firstWithWork(root, [head]));
  if (!shipped) return undefined;

  const files = await readWorkingFiles(await findRepository(root), shipped, []);
  if (files.length === 0) return undefined;
  const names = nameSome(files.map(({ path }) => path));
  const [what, remedy] = !pushes && pushed ? ["was pushed", "Commit and push"] : ["is committed", "Commit"];
  return safeLine(
    `The cycles passed on the working tree, but what ${what} differs from it (${names}), and that is what would ship. ${remedy} first, in a command of its own, or stash what does not belong.`,
  );
}

/** A commit that the base already has ships nothing. */
async function firstWithWork(root: string, commits: (string | null)[]): Promise<string | undefined> {
  for (const commit of commits) {
    if (commit && commit !== (await findMergeBase(root, undefined, commit).catch(() => null))) return commit;
  }
  return undefined;
}
