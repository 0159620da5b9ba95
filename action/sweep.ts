import { info, warning } from "@actions/core";
import { HOUR, MINUTE } from "../src/base/duration.ts";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { counted } from "../src/base/text.ts";
import { CHECK_NAME } from "../src/gate/pull/check-names.ts";
import type { Budget } from "../src/github/api/budget.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { listOpenPulls } from "../src/github/read/list-pulls.ts";
import { GitHubError, unless } from "../src/sync/host/errors.ts";
import type { Host } from "../src/sync/host/host.ts";
import { needsReconcile, USUAL_REQUESTS } from "../src/sync/reconcile.ts";
import { sweepOrder } from "../src/sync/sweep-order.ts";
import { thisRun } from "./context.ts";

/** The job has ten minutes, and loop cycles come after the sweep. */
const MOST_MS = 7 * MINUTE;

const ownFile = () =>
  /\.github\/workflows\/([^@]+)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[1] ?? "verify-cycles.yml";

/** Gives a function that starts this workflow for one pull request. */
export function dispatcher({ api, repo }: GitHub): (pull: number) => Promise<unknown> {
  let ref: string | undefined;
  return async (pull) => {
    ref ??= (await api.rest.repos.get(repo)).data.default_branch;
    const inputs = { pr: String(pull) };
    return api.rest.actions.createWorkflowDispatch({ ...repo, workflow_id: ownFile(), ref, inputs });
  };
}

/**
 * GitHub may hold a run until a person approves it, as it does Copilot's. A dispatch would run that code all the same.
 * Once the head has our status, a person has let a run through.
 */
async function watchHeld({ api, repo }: GitHub, host: Host) {
  const asked = { ...repo, workflow_id: ownFile(), status: "action_required", per_page: 100 } as const;
  const runs = await unless([404], api.paginate(api.rest.actions.listWorkflowRuns, asked));
  return async (number: number, head: string): Promise<boolean> => {
    if (!runs?.some(({ head_sha }) => head_sha === head)) return false;
    const { checks } = await host.readHead(head);
    if (checks.some(({ kind, name }) => kind === "status" && name.startsWith(CHECK_NAME))) return false;
    warning(`GitHub holds the run of #${number}. Someone with write permission can approve it, or comment /verify.`);
    return true;
  };
}

/**
 * Dispatches this workflow once for each pull request that needs it. It writes to none itself, since only a run in a
 * pull request's own concurrency group can do that without a race. With `head`, a check on that commit has ended and
 * somebody waits, so it is not held to a sweep's budget.
 */
export async function sweep(github: GitHub, host: Host, budget: Budget, head: string | undefined): Promise<void> {
  const { api, repo } = github;
  const deadline = Date.now() + MOST_MS;
  const pulls = (await listOpenPulls(github)).filter(({ headRefOid }) => head === undefined || headRefOid === head);
  if (pulls.length === 0) return info("There is no open pull request to look at.");
  const dispatch = dispatcher(github);
  if (head === undefined) {
    // The runs that the last sweep started may not have had their turn yet. An older one may stay queued for ever.
    const asked = { ...repo, workflow_id: ownFile(), event: "workflow_dispatch", per_page: 100 };
    const { data } = await api.rest.actions.listWorkflowRuns(asked);
    const recent = data.workflow_runs.filter(({ created_at }) => Date.parse(created_at) > budget.now - 2 * HOUR);
    const waiting = recent.filter(({ id, status }) => status !== "completed" && id !== thisRun().run);
    budget.promise(waiting.length * 2 * USUAL_REQUESTS);
  }

  const isHeld = await watchHeld(github, host);
  for (const [done, { number, headRefOid }] of sweepOrder(pulls, { now: budget.now, everyMs: HOUR }).entries()) {
    if (head === undefined && (budget.sweepWaitMs > 0 || Date.now() > deadline)) {
      const left = counted(pulls.length - done, "pull request");
      return warning(
        `The sweep has used its share of requests or time, and leaves ${left} to later sweeps. To have one looked at now, comment /verify on it.`,
      );
    }
    if (await isHeld(number, headRefOid)) continue;
    const needed = await needsReconcile(host, number).catch((error: unknown) => {
      if (error instanceof GitHubError && error.waitMs !== null) throw error;
      warning(safeLine(`#${number} could not be read, so its own run will try: ${messageOf(error)}`));
      return { requests: 2 * USUAL_REQUESTS };
    });
    info(`#${number} ${needed ? "needs a look" : "is up to date"}.`);
    if (!needed) continue;
    budget.promise(needed.requests);
    await dispatch(number);
  }
}
