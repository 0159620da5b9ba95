// A sweep only reads and dispatches, since only a run in a subject's own concurrency group can write without a race.

import { info, warning } from "@actions/core";
import { DAY, HOUR, MINUTE } from "../src/base/duration.ts";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { counted } from "../src/base/text.ts";
import { listOpenPulls, type OpenPull } from "../src/github/read/list-pulls.ts";
import { GitHubError } from "../src/sync/host/errors.ts";
import { listGroups } from "../src/sync/merge-group.ts";
import { rehearse, USUAL_REQUESTS } from "../src/sync/reconcile.ts";
import { rehearseGroup, rehearseLoops } from "../src/sync/rehearse.ts";
import { sweepOrder } from "../src/sync/sweep-order.ts";
import { GATE_WORKFLOW, type Pace, SWEEP_WORKFLOWS } from "../src/tools/init/workflows.ts";
import { LATE_MS, RECENT_MS } from "./awaited.ts";
import { ownWorkflow, readEvent } from "./context.ts";
import { openTools, type Tools } from "./tools.ts";

/** The job has ten minutes, and loop cycles come after the pull requests. */
const MOST_MS = 7 * MINUTE;

/** One sweep's look at things. It dispatches for nothing twice, and gathers the `paces` at which to look again. */
export function sweeper({ host, budget, workflows, awaited }: Tools) {
  const deadline = Date.now() + MOST_MS;
  const paces = new Set<Pace>();
  const dispatched = new Set<number | string>();
  const note = (found: Pace[]) => found.forEach((pace) => void paces.add(pace));

  async function dispatch(subject: number | string, requests = USUAL_REQUESTS): Promise<void> {
    if (dispatched.has(subject)) return;
    dispatched.add(subject);
    budget.promise(requests);
    await workflows.dispatch(subject);
  }

  /** One that cannot be read must not keep us from the others. */
  async function orDispatch(subject: number | string, look: () => Promise<void>): Promise<void> {
    await look().catch((error: unknown) => {
      if (error instanceof GitHubError && error.waitMs !== null) throw error;
      const name = typeof subject === "number" ? `#${subject}` : subject;
      warning(safeLine(`${name} could not be read, so its own run will try: ${messageOf(error)}`));
      return dispatch(subject, 2 * USUAL_REQUESTS);
    });
  }

  async function pull({ number, headRefOid }: OpenPull): Promise<void> {
    if (await workflows.isHeld(number, headRefOid)) return;
    await orDispatch(number, async () => {
      const { judged, needed } = await rehearse(host, number);
      info(`#${number} ${needed ? "needs a look" : "is up to date"}.`);
      if (judged) note(await awaited.ofPull(judged, false));
      if (needed) await dispatch(number, needed.requests);
    });
  }

  /** Within a sweep's share of requests and time. */
  async function pulls(all: OpenPull[]): Promise<void> {
    if (all.length === 0) return info("There is no open pull request to look at.");
    budget.promise((await workflows.countWaiting(budget.now - 2 * HOUR)) * 2 * USUAL_REQUESTS);
    for (const [done, one] of sweepOrder(all, { now: budget.now, everyMs: HOUR }).entries()) {
      if (budget.sweepWaitMs > 0 || Date.now() > deadline) {
        paces.add("hourly");
        const left = counted(all.length - done, "pull request");
        return warning(
          `The sweep has used its share of requests or time, and leaves ${left} to later sweeps. To have one looked at now, comment /verify on it.`,
        );
      }
      await pull(one);
    }
  }

  async function groups(open: OpenPull[]): Promise<void> {
    for (const group of await listGroups(host, open)) {
      await orDispatch(group.commit, async () => {
        const { waits, needed } = await rehearseGroup(host, group);
        if (waits) note(await awaited.ofGroup(group.commit, waits));
        if (needed) await dispatch(group.commit);
      });
    }
  }

  /** With `starts: false`, the caller starts those that are due. */
  async function loops({ starts }: { starts: boolean }): Promise<void> {
    const found = await host.readLoops();
    if (!found) return;
    const periods = (await host.readRules(found.commit)).cycles.flatMap(({ everyMs }) => everyMs ?? []);
    if (periods.some((everyMs) => everyMs < DAY)) paces.add("hourly");
    if (!starts) return;
    if (await rehearseLoops(host, found)) return dispatch("loops");
    // Otherwise a daily cycle would miss a day whenever yesterday's schedule was later than today's.
    if (periods.length > 0 && (await rehearseLoops(host, { ...found, now: found.now + LATE_MS }))) paces.add("hourly");
  }

  return { paces, pull, pulls, groups, loops };
}

async function sweepAt(pace: Pace, tools: Tools): Promise<void> {
  const { github, budget, workflows } = tools;
  const look = sweeper(tools);
  async function lookAt(withinMs: number): Promise<void> {
    const open = await listOpenPulls(github);
    await look.groups(open);
    await look.pulls(open.filter(({ updatedAt }) => budget.now - Date.parse(updatedAt) < withinMs));
  }

  const head = readEvent().payload.workflow_run?.head_sha;
  if (head) {
    for (const one of await listOpenPulls(github)) if (one.headRefOid === head) await look.pull(one);
  } else {
    await lookAt(pace === "follow-up" ? RECENT_MS : Number.POSITIVE_INFINITY);
    if (pace !== "follow-up") await look.loops({ starts: true });
  }
  if (pace !== "daily" && !look.paces.has(pace)) {
    await workflows.switchOff(pace);
    // A run of the gate may have begun to wait since we looked, and found this workflow still on.
    await lookAt(RECENT_MS);
    if (!look.paces.has(pace)) info("Nothing is awaited, so this workflow has switched itself off.");
  }
  await workflows.switchOn(look.paces);
}

/** `mode: sweep`. The name of the workflow's file says which of the sweeps this is. */
export async function sweep(): Promise<void> {
  const tools = await openTools(GATE_WORKFLOW);
  const pace = (["hourly", "follow-up"] as const).find((one) => SWEEP_WORKFLOWS[one] === ownWorkflow()) ?? "daily";
  await sweepAt(pace, tools).catch(async (error: unknown) => {
    // An outage or a rate limit passes. If this fails too, the first error is the one to report.
    if (error instanceof GitHubError)
      await tools.host.withReserve(() => tools.workflows.switchOn(["hourly"])).catch(() => {});
    throw error;
  });
}
