import { MINUTE, SECOND } from "../../src/base/duration.ts";
import { Budget } from "../../src/github/api/budget.ts";
import { GitHubError, Impossible, NearlySpent } from "../../src/sync/host/errors.ts";
import { taskSeconds } from "../operator/metrics.ts";
import type { Again } from "../queue/backend.ts";
import { isSweep, type Task } from "../queue/task.ts";
import { connect } from "./clients.ts";
import { type Context, inRepository, type Tools } from "./context.ts";
import { followCommit, followOtherRuns, followPush } from "./follow.ts";
import { gateGroup, gateLoops, gatePull } from "./gate.ts";
import { sweepApp, sweepInstallation, sweepPull, sweepRepository } from "./sweep.ts";

/** After the last, it is left to the next event or sweep. */
const BACKOFF_MS = [2 * SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE];

/** By installation. */
const budgets = new Map<number, Budget>();

function retryFor(error: unknown, { tries = 0, asks = [] }: Task): Again | undefined {
  if (error instanceof GitHubError && error.waitMs !== null)
    // While the reserve lasts, other pull requests must still have their checks closed.
    return { afterMs: Math.max(SECOND, error.waitMs), tries, pause: !(error instanceof NearlySpent) };
  // A commit that was only just pushed may not be found yet.
  const isNew = tries < 2 && asks.some(({ kind }) => kind === "news");
  const isGone = !isNew && error instanceof GitHubError && [404, 410].includes(error.status);
  const backoff = BACKOFF_MS[tries];
  if (isGone || error instanceof Impossible || backoff === undefined) return undefined;
  // Spread, so that all that failed in one outage does not come back in one instant.
  return { afterMs: backoff * (1 + Math.random() / 4), tries: tries + 1 };
}

const describe = (task: Task) => ({
  task: task.kind,
  installation: task.installation,
  repository: "repository" in task ? `${task.repository.owner}/${task.repository.name}` : undefined,
  number: "number" in task ? task.number : undefined,
});

/** Only `pull`, `group` and `loops` write. The others find out which of those are called for. */
function perform(task: Task, context: Context): Promise<void> {
  if (task.kind === "sweep-app") return sweepApp(context);
  if (task.kind === "sweep-installation") return sweepInstallation(task.installation, context);
  const here = inRepository(task, context);
  switch (task.kind) {
    case "pull":
      return gatePull(task.number, here);
    case "group":
      return here.host.withReserve(() => gateGroup(task, here), 0.5);
    case "loops":
      return gateLoops(here);
    case "commit":
      return followCommit(task, here);
    case "push":
      return followPush(task, here);
    case "other-runs":
      return followOtherRuns(here);
    case "sweep-repository":
      return sweepRepository(here, context);
    case "sweep-pull":
      return sweepPull(task.number, here);
  }
}

/** Performs a task, and says whether and when to try it again. */
export async function attempt(task: Task, stillMine: () => Promise<void>, tools: Tools): Promise<Again | undefined> {
  const { probot, log } = tools;
  const budget = budgets.get(task.installation) ?? new Budget();
  budgets.set(task.installation, budget);
  const waitMs = isSweep(task) && "repository" in task ? budget.sweepWaitMs : 0;
  if (waitMs > 0) return { afterMs: waitMs, tries: task.tries ?? 0 };

  const end = taskSeconds.startTimer({ kind: task.kind });
  try {
    const api = await connect(probot, task.installation, stillMine);
    await perform(task, { ...tools, api, budget });
    const ms = Math.round(end({ outcome: "done" }) * SECOND);
    log[task.kind === "pull" || task.kind === "group" ? "info" : "debug"]({ ...describe(task), ms }, "Done");
    return undefined;
  } catch (error) {
    const again = retryFor(error, task);
    const outcome =
      error instanceof GitHubError && error.waitMs !== null ? "rate-limited" : again ? "failed" : "given-up";
    end({ outcome });
    const retryInMs = again && Math.round(again.afterMs);
    log[again ? "warn" : "error"]({ ...describe(task), outcome, retryInMs, err: error }, "Not done");
    return again;
  }
}
