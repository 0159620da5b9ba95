import PQueue from "p-queue";
import { UserError } from "../../base/problem.ts";
import { findRoot } from "../../change/git.ts";
import { openRules } from "../../local/rules.ts";
import type { CiJob } from "../../rules/ci/job.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Selection, Usage } from "../../select/selection.ts";
import { countJobs } from "./count-jobs.ts";
import { readHistory } from "./history.ts";
import { replayCommit, requestsToReplay } from "./replay-commit.ts";

/** Few enough to stay within a small account's rate limit. */
const COMMITS_AT_ONCE = 3;

type ReplayedCommit = Awaited<ReturnType<typeof replayCommit>> & { commit: string; subject: string };
export type ReplayReport = ReturnType<typeof reportReplay>;

/** Prepares to try today's cycles and config on past commits. Nothing is sent before `start`. */
export async function planReplay(cwd: string, revision: string, last: number, folder?: string) {
  const root = await findRoot(cwd);
  const history = await readHistory(root, revision, last);
  const { config, cycles, jobs, warnings } = await openRules(cwd, { cycles: folder });
  if (cycles.length === 0) {
    const remedy = 'Write one with "verify-cycles new", or name a folder of them with --cycles.';
    throw new UserError("There are no cycles to replay.", [remedy, ...warnings].join("\n"));
  }

  const shared = { cycles, send: config.model.send, env: process.env, keepIn: root };
  // Answers that are kept need no request.
  let requests = 0;
  for (const { change } of history.commits) requests += await requestsToReplay({ ...shared, change });

  async function start(onCommit: (replayed: ReplayedCommit) => void): Promise<ReplayReport> {
    const replays = history.commits.map(({ commit, subject, change }) => async () => {
      const replayed = { commit, subject, ...(await replayCommit({ ...shared, change })) };
      onCommit(replayed);
      return replayed;
    });
    const replayed = await new PQueue({ concurrency: COMMITS_AT_ONCE }).addAll(replays);
    return reportReplay(cycles, jobs, replayed, [...warnings, ...history.warnings]);
  }
  return { planned: { commits: history.commits.length, requests }, start };
}

function reportReplay(cycles: Cycle[], jobs: CiJob[], commits: ReplayedCommit[], warnings: string[]) {
  const total = (key: keyof Usage) => commits.reduce((sum, { usage }) => sum + usage[key], 0);
  return {
    cycles: cycles.map((cycle) => historyOf(cycle, commits)),
    commits: commits.map(({ commit, subject, selections }) => ({ commit, subject, selections })),
    jobs: countJobs(
      cycles,
      jobs,
      commits.map(({ selections }) => selections),
    ),
    warnings: [...new Set([...warnings, ...commits.flatMap((commit) => commit.warnings)])],
    usage: {
      requests: total("requests"),
      inputTokens: total("inputTokens"),
      outputTokens: total("outputTokens"),
      ms: total("ms"),
    },
  };
}

/** On how many commits a cycle would have run, and by which rule. */
function historyOf(cycle: Cycle, commits: ReplayedCommit[]) {
  const { id, title } = cycle;
  const own = commits.flatMap(({ commit, selections }) =>
    selections.filter((selection) => selection.id === id).map((selection) => ({ commit, ...selection })),
  );
  const runs = own.filter(({ selected }) => selected);
  const by: Partial<Record<Selection["by"], number>> = {};
  for (const run of runs) by[run.by] = (by[run.by] ?? 0) + 1;

  const onlyScheduled = cycle.when === null && cycle.paths.length === 0;
  // Set if it ran on every commit or on none, unless its own file asks for just that.
  let fires: "always" | "never" | null = null;
  if (runs.length === own.length && !cycle.always) fires = "always";
  if (runs.length === 0 && !onlyScheduled) fires = "never";
  const disagreements = own.flatMap(({ commit, disagreement }) => (disagreement ? { commit, ...disagreement } : []));
  return { id, title, selected: runs.length, by, fires, disagreements };
}
