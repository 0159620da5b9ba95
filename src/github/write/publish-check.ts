import type { CommitCheck } from "../../gate/pull/pull.ts";
import { type Check, externalIdOf } from "../../sync/host/check.ts";
import type { GitHub } from "../api/client.ts";

/** A check run made with GITHUB_TOKEN can land in a suite that does not count, so the Action writes a status. */
export async function publishStatus({ api, repo }: GitHub, { name, commit, state, title, url }: Check): Promise<void> {
  const status = {
    context: name,
    description: title,
    target_url: url,
    state: state === "waiting" ? "pending" : state,
  } as const;
  await api.rest.repos.createCommitStatus({ ...repo, sha: commit, ...status });
}

const APPROVE = { identifier: "approve", label: "Approve", description: "Sign all that waits" };
const REJECT = { identifier: "reject", label: "Reject", description: "Send it back to its author" };
const RERUN = { identifier: "verify", label: "Rerun", description: "Run again what did not pass" };

const ENDINGS = {
  success: { conclusion: "success", actions: [REJECT] },
  waiting: { conclusion: "action_required", actions: [APPROVE, REJECT, RERUN] },
  failure: { conclusion: "failure", actions: [APPROVE, REJECT, RERUN] },
} as const;

export async function publishCheckRun(
  { api, repo }: GitHub,
  check: Check,
  previous: CommitCheck | undefined,
): Promise<void> {
  const { name, commit, state, title, summary, url, pull } = check;
  const ending = state === "pending" ? null : ENDINGS[state];
  const run = {
    ...repo,
    name,
    external_id: externalIdOf(check),
    details_url: url,
    output: { title, summary },
    ...(ending
      ? ({
          status: "completed",
          conclusion: ending.conclusion,
          actions: pull === 0 ? [] : [...ending.actions],
        } as const)
      : ({ status: "in_progress" } as const)),
  };
  // A completed run cannot be reopened.
  if (previous?.id !== undefined && previous.state === "pending")
    await api.rest.checks.update({ ...run, check_run_id: previous.id });
  else await api.rest.checks.create({ ...run, head_sha: commit });
}
