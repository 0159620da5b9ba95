import { info, warning } from "@actions/core";
import { MINUTE } from "../src/base/duration.ts";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { counted } from "../src/base/text.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { listOpenPulls } from "../src/github/read/list-pulls.ts";
import { GitHubError } from "../src/sync/host/errors.ts";
import type { Host } from "../src/sync/host/host.ts";
import { needsReconcile } from "../src/sync/reconcile.ts";

/** The share of each hourly limit that a sweep leaves to what people do, and to the runs that it dispatches. */
const RESERVE = 0.4;
/** The job has ten minutes, and loop cycles come after the sweep. */
const MOST_MS = 7 * MINUTE;

/** Gives a function that says whether the sweep has had its share of requests or of time. */
function watchBudget({ api }: GitHub): () => boolean {
  const deadline = Date.now() + MOST_MS;
  let low = false;
  api.hook.after("request", ({ headers }) => {
    low ||= Number(headers["x-ratelimit-remaining"]) < Number(headers["x-ratelimit-limit"]) * RESERVE;
  });
  return () => low || Date.now() > deadline;
}

const rateLimit = (error: unknown) => error instanceof GitHubError && error.waitMs !== null;

/**
 * Dispatches this workflow once for each pull request that needs it. It writes to none itself, since only a run in a
 * pull request's own concurrency group can do that without a race.
 */
export async function sweep(github: GitHub, host: Host, head: string | undefined): Promise<void> {
  const { api, repo } = github;
  const pulls = (await listOpenPulls(github)).filter(({ headRefOid }) => head === undefined || headRefOid === head);
  if (pulls.length === 0) return info("There is no open pull request to look at.");
  const [, workflow = "verify-cycles.yml"] =
    /\.github\/workflows\/([^@]+)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "") ?? [];
  const ref = (await api.rest.repos.get(repo)).data.default_branch;

  const isSpent = watchBudget(github);
  for (const [done, { number }] of pulls.entries()) {
    if (isSpent()) {
      const left = counted(pulls.length - done, "pull request");
      return warning(
        `The sweep has used its share of requests or time. For the ${left} idle longest, comment /verify.`,
      );
    }
    const needed = await needsReconcile(host, number).catch((error: unknown) => {
      if (rateLimit(error)) throw error;
      warning(safeLine(`#${number} could not be read, so its own run will try: ${messageOf(error)}`));
      return true;
    });
    info(`#${number} ${needed ? "needs a look" : "is up to date"}.`);
    if (needed)
      await api.rest.actions.createWorkflowDispatch({
        ...repo,
        workflow_id: workflow,
        ref,
        inputs: { pr: String(number) },
      });
  }
}
