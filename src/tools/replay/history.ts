import { UserError } from "../../base/problem.ts";
import { tryGit } from "../../change/git.ts";
import { type GitChange, readGitChange } from "../../change/git-change.ts";
import { isShallow } from "../../change/merge-base.ts";

/**
 * The newest commits of a branch or range, each against its first parent. So a merged pull request is one change, as it
 * was to the gate. Commits that change nothing, and the very first, are left out.
 */
export async function readHistory(root: string, revision: string, last: number) {
  const args = ["rev-list", "--first-parent", `--max-count=${last}`, "--no-commit-header", "--format=%H%x00%P%x00%s"];
  const { ok, stdout } = await tryGit(root, [...args, "--end-of-options", revision, "--"]);
  if (!ok) {
    throw new UserError(`"${revision}" names no commits here.`, "Name a branch, or a range such as v1.0..main.");
  }

  const commits: { commit: string; subject: string; change: GitChange }[] = [];
  let reachedStart = false;
  for (const line of stdout.toString().split("\n").filter(Boolean)) {
    const [commit = "", parents = "", subject = ""] = line.split("\0");
    const [base] = parents.split(" ");
    reachedStart ||= !base;
    const change = base ? await readGitChange(root, { base, head: commit }) : null;
    if (change && change.files.length > 0) commits.push({ commit, subject, change });
  }

  const shallow = reachedStart && (await isShallow(root));
  const deepen = 'Run "git fetch --unshallow" to get the history.';
  if (commits.length === 0) {
    const remedy = shallow ? deepen : "Name a branch or range that has more than a first commit.";
    throw new UserError(`"${revision}" has no commit to replay.`, remedy);
  }
  return { commits, warnings: shallow ? [`This clone is shallow, so older commits are missing. ${deepen}`] : [] };
}
