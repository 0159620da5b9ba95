import { messageOf, UserError } from "../../base/problem.ts";
import { readState, writeState } from "../../base/state-folder.ts";
import { tryGit } from "../../change/git.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import type { FlowRun } from "./artifacts/read-artifacts.ts";
import { phaseGates } from "./phase-gates.ts";

export type Rejection = NonNullable<Awaited<ReturnType<typeof findRejection>>>;

/**
 * The rejection that stands on a pull request: the one named, or else this branch's. Unless one is named, having no
 * remote, token or pull request is ordinary, and an unreachable GitHub is only a warning.
 */
export async function findRejection(root: string, pr: number | undefined, warnings: string[]) {
  const named = pr !== undefined || process.env.GH_REPO || process.env.GITHUB_REPOSITORY;
  if (!named && (await tryGit(root, ["remote"])).stdout.length === 0) return null;
  try {
    const { inspectPull } = await import("../../github/user/inspect.ts");
    const { reason } = (await inspectPull(root, pr, phaseGates)).assessment.verdict;
    if (reason.kind !== "rejected") return null;
    const { by, text = "", from = "plan", at } = reason.decision;
    return { by, reason: text, from, at };
  } catch (error) {
    if (pr !== undefined) throw error;
    if (error instanceof GitHubError || !(error instanceof UserError)) {
      warnings.push(`Could not ask GitHub whether the pull request was rejected. ${messageOf(error)}`);
    }
    return null;
  }
}

const SEEN = "flow/rejection.json";

/**
 * A rejection stands on GitHub until the next push, but a run that began after it is the answer to it. This machine's
 * clock may be behind GitHub's, so we also note which run it was first seen on.
 */
export function isAnswered(root: string, { at }: Rejection, run: FlowRun | null): boolean {
  if (run?.started && Date.parse(run.started) > at) return true;
  const current = { version: 1, at, run: run?.id ?? null };
  const seen = readState(root, SEEN) as Partial<typeof current> | null | undefined;
  if (seen?.at === at) return seen.run !== current.run;
  writeState(root, SEEN, current);
  return false;
}
