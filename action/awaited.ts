// What the gate waits for without being sure of an event, and so how soon it must look again.

import { DAY, HOUR } from "../src/base/duration.ts";
import { remembered } from "../src/base/remembered.ts";
import { readTextFile } from "../src/change/tree.ts";
import type { Judged } from "../src/gate/judge.ts";
import type { Pull } from "../src/gate/pull/pull.ts";
import { checksNamed, ciOf } from "../src/gate/requirements/check.ts";
import { pullCheckResult } from "../src/gate/requirements/reruns.ts";
import { standingOf } from "../src/gate/requirements/result.ts";
import type { State } from "../src/gate/state/state.ts";
import { timerEnd } from "../src/gate/waiting.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { jobsBehind } from "../src/rules/ci/job.ts";
import type { Cycle } from "../src/rules/cycles/cycle.ts";
import type { Host } from "../src/sync/host/host.ts";
import type { Pace } from "../src/tools/init/workflows.ts";

/** A pull request that has been quiet for this long is followed at the next slower pace. */
const CLOSELY_MS = HOUR;
export const HOURLY_MS = 6 * HOUR;
/** People re-run a flaky job soon, or not at all. */
const AFTER_FAILURE_MS = 3 * HOUR;
/** The follow-up looks at these pull requests. Between the two limits, it hands one over to the hourly sweep. */
export const RECENT_MS = 2 * CLOSELY_MS;
/** A schedule can be this late. */
export const LATE_MS = 2 * HOUR;

/** `gate` is the path of the gate's workflow. */
export function awaiting({ api, repo }: GitHub, host: Host, gate: string) {
  const runsOn = remembered((head_sha: string) =>
    api.paginate(api.rest.actions.listWorkflowRunsForRepo, { ...repo, head_sha, per_page: 100 }),
  );
  const hearingAt = remembered(async (commit: string) => {
    const { hearingOf, workflowName } = await import("../src/tools/init/listening.ts");
    const tree = host.tree(commit);
    const hears = hearingOf(await readTextFile(tree, gate));
    return { outside: hears.outside, file: async (file: string) => hears.workflow(await workflowName(tree, file)) };
  });

  /** The runs of these workflows on a commit. The end of one that is `heard` is sure to start the gate. */
  async function readRuns(commit: string, files: string[], { defaultBranch }: Pull) {
    const hears = await hearingAt(defaultBranch.commit);
    const runs = (await runsOn(commit)).filter(({ path }) => files.includes(path));
    const read = runs.map(async ({ path, status, run_attempt = 1, event, head_branch, pull_requests }) => {
      const isOnBranch = Boolean(pull_requests?.length) && head_branch !== defaultBranch.branch;
      const startsJob = /^(?:pull_request|merge_group)/.test(event) || isOnBranch;
      const going = status !== "completed";
      return { going, heard: going && run_attempt === 1 && startsJob && (await hears.file(path)) };
    });
    return Promise.all(read);
  }

  async function openCheck(name: string, isMissing: boolean, state: State): Promise<Pace | null> {
    const { pull, rules } = state;
    const hears = await hearingAt(pull.defaultBranch.commit);
    const checks = checksNamed(name, ciOf(state));
    const jobs = jobsBehind(name, rules.jobs).filter(({ events }) => events.some((event) => event !== "workflow_call"));
    const files = [...jobs.map(({ file }) => file), ...checks.flatMap(({ run }) => run?.file ?? [])];
    if (files.length === 0) {
      // What GITHUB_TOKEN writes starts no workflow, and a check that has not come yet may turn out to be such.
      const isHeard = hears.outside(name) && !checks.some(({ creator }) => creator === "github-actions[bot]");
      return isHeard ? "hourly" : "follow-up";
    }
    const runs = await readRuns(pull.head, files, pull);
    if (runs.some(({ heard }) => heard)) return null;
    if (!isMissing || runs.some(({ going }) => going)) return "follow-up";
    // A run that has yet to start will be heard. One that GitHub holds for approval goes on as a re-run.
    return runs.length === 0 && (await Promise.all(files.map(hears.file))).every(Boolean) ? null : "hourly";
  }

  async function ofCheck(name: string, cycle: Cycle, state: State, quietMs: number): Promise<Pace | null> {
    const result = pullCheckResult(name, cycle, state);
    const standing = standingOf(result);
    if (standing === "failed") return result.isJob && quietMs < AFTER_FAILURE_MS ? "hourly" : null;
    return standing === "running" && quietMs < HOURLY_MS
      ? openCheck(name, result.kind === "check-missing", state)
      : null;
  }

  return {
    /** With `isNews`, something has just happened to the pull request, however quiet it has been. */
    async ofPull({ state, verdict }: Judged, isNews: boolean): Promise<Pace[]> {
      const { pull, head } = state;
      const quietMs = isNews ? 0 : pull.now - Math.max(pull.updatedAt, ...head.checks.map(({ at = 0 }) => at));
      const paces: Pace[] = [];
      for (const { cycle, waiver, result } of verdict.rows) {
        if (!cycle || waiver || ["skipped", "unselected", "carried"].includes(result.kind)) continue;
        for (const name of cycle.checks) paces.push(...[(await ofCheck(name, cycle, state, quietMs)) ?? []].flat());
      }
      // A deployment or status that GITHUB_TOKEN made starts no workflow, and an older workflow does not listen.
      for (const { id, name, state: preview } of quietMs < HOURLY_MS ? (state.record.previews ?? []) : []) {
        const waits = verdict.checklists.some((checklist) => checklist.id === id && checklist.state === "unsigned");
        if (waits && (preview === "awaited" || preview === "unreadable"))
          paces.push((await hearingAt(pull.defaultBranch.commit)).outside(name) ? "hourly" : "follow-up");
      }
      const timer = timerEnd(state, verdict) ?? 0;
      if (timer > pull.now && timer < pull.now + DAY + LATE_MS) paces.push("hourly");
      if (pull.now - pull.updatedAt < CLOSELY_MS || !paces.includes("follow-up")) return paces;
      return isNews ? [...paces, "hourly"] : ["hourly"];
    },

    /** For a merge group that waits for checks. The queue's own time limit ends the wait. */
    async ofGroup(commit: string, { pull, rules }: State): Promise<Pace[]> {
      const files = rules.cycles.flatMap(({ jobs }) => jobs.map(({ file }) => file));
      return (await readRuns(commit, files, pull)).some(({ heard }) => heard) ? [] : ["follow-up"];
    },
  };
}
