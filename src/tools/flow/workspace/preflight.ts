import { UserError } from "../../../base/problem.ts";
import { tryGit } from "../../../change/git.ts";
import { findCommit, findMergeBase } from "../../../change/merge-base.ts";
import { RUN_FILE } from "../artifacts/layout.ts";
import type { FlowReport } from "../gates/outcome.ts";
import type { FlowWorkspace } from "./check-working-tree.ts";
import { newState, type RunState, readContent } from "./run-state.ts";

export const NOT_BEGUN = 'No run has begun. Begin one: verify-cycles flow start "REQUEST"';

export function refuse(message: string, file = RUN_FILE): FlowReport {
  const problems = [{ file, line: 1, message }];
  return { outcome: "BLOCKED", phase: "preflight", restartFrom: null, problems, warnings: [] };
}

async function branchAt(root: string, ref: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(root, ["symbolic-ref", "--short", ref]);
  return ok ? stdout.toString().trim() : null;
}

/** Why no run can begin in this working tree, if none can. */
export async function checkTree(workspace: FlowWorkspace): Promise<FlowReport | null> {
  const { root } = workspace;
  const [head, branch, remoteDefault] = await Promise.all([
    findCommit(root, "HEAD"),
    branchAt(root, "HEAD"),
    branchAt(root, "refs/remotes/origin/HEAD"),
  ]);
  if (head === null) return refuse("This repository has no commit to compare the work with. Make a first commit.");
  if (branch !== null && !["main", "master", remoteDefault?.replace("origin/", "")].includes(branch)) return null;
  const [dirty] = Object.keys(await readContent(workspace, head));
  const message = `This is not committed, and ${branch ?? "a detached HEAD"} is not a dedicated branch.`;
  return dirty ? refuse(`${message} Commit or stash it, or run: git switch -c NAME`, dirty) : null;
}

/** Without a default branch to compare with, the work is what follows this commit. */
const findBase = (root: string): Promise<string> =>
  findMergeBase(root, undefined).catch((error: unknown) => {
    if (error instanceof UserError) return findMergeBase(root, "HEAD");
    throw error;
  });

/** For a run that began elsewhere, or without us. Nothing on the branch is known to have been reviewed. */
export const adoptState = async ({ root }: FlowWorkspace): Promise<RunState> => newState(await findBase(root), {});

/**
 * Work that is on the branch already is the person's, and no critic's business, unless the pull request gate
 * will ask for a review of the whole branch.
 */
export async function beginState(workspace: FlowWorkspace): Promise<RunState> {
  const base = await findBase(workspace.root);
  return newState(base, workspace.settings.enforce ? {} : await readContent(workspace, base));
}
