import { messageOf } from "../../base/problem.ts";
import { sameCheckName } from "../../gate/pull/check-names.ts";
import type { CommitCheck } from "../../gate/pull/pull.ts";
import { type Check, externalIdOf, lastCheck } from "../../sync/host/check.ts";
import type { GitHub } from "../api/client.ts";

/** No green is written among the last of a commit's 1,000 statuses, since nothing might be able to take it back. */
const MOST_BEFORE_GREEN = 980;

async function isNearlyFull({ api, repo }: GitHub, { name, commit: ref }: Check): Promise<boolean> {
  const list = api.rest.repos.listCommitStatusesForRef;
  // GitHub gives no count. One request shows that there are not that many under all names together.
  if ((await list({ ...repo, ref, per_page: 1, page: MOST_BEFORE_GREEN })).data.length === 0) return false;
  const statuses = await api.paginate(list, { ...repo, ref, per_page: 100 });
  return statuses.filter(({ context }) => sameCheckName(context, name)).length >= MOST_BEFORE_GREEN;
}

/** A check run made with GITHUB_TOKEN can land in a suite that does not count, so the Action writes a status. */
export async function publishStatus(github: GitHub, check: Check, previous: CommitCheck | undefined) {
  const isLast = check.state === "success" && previous !== undefined && (await isNearlyFull(github, check));
  const { name, commit, state, title, url } = isLast ? lastCheck(check) : check;
  const status = { ...github.repo, sha: commit, context: name, description: title, target_url: url || undefined };
  try {
    await github.api.rest.repos.createCommitStatus({ ...status, state: state === "waiting" ? "pending" : state });
  } catch (error) {
    if (/maximum number of statuses/i.test(messageOf(error))) return "full";
    throw error;
  }
  return isLast ? "full" : undefined;
}

const APPROVE = { identifier: "approve", label: "Approve", description: "Sign all that waits" };
const REJECT = { identifier: "reject", label: "Reject", description: "Send it back to its author" };
const RERUN = { identifier: "verify", label: "Rerun", description: "Run again what did not pass" };

const ENDINGS = {
  success: { conclusion: "success", actions: [REJECT] },
  waiting: { conclusion: "action_required", actions: [APPROVE, REJECT, RERUN] },
  failure: { conclusion: "failure", actions: [APPROVE, REJECT, RERUN] },
} as const;

export async function publishCheckRun({ api, repo }: GitHub, check: Check, previous?: CommitCheck): Promise<undefined> {
  const { name, commit, state, title, summary, url, pull } = check;
  const ending = state === "pending" ? null : ENDINGS[state];
  const progress = ending
    ? { status: "completed" as const, conclusion: ending.conclusion, actions: pull === 0 ? [] : [...ending.actions] }
    : { status: "in_progress" as const };
  const links = { external_id: externalIdOf(check), details_url: url || undefined };
  const run = { ...repo, name, ...links, output: { title, summary }, ...progress };
  // A completed run cannot be reopened.
  if (previous?.id !== undefined && previous.state === "pending")
    await api.rest.checks.update({ ...run, check_run_id: previous.id });
  else await api.rest.checks.create({ ...run, head_sha: commit });
}
