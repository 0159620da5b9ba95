import PQueue from "p-queue";
import { UserError } from "../../base/problem.ts";
import { findRoot } from "../../change/git.ts";
import { openRules } from "../../local/rules.ts";
import { type PastCommit, readHistory } from "./history.ts";
import { replayCommit, requestsToReplay } from "./replay-commit.ts";
import { type ReplayedCommit, type ReplayReport, reportReplay } from "./report.ts";

/** Few enough to stay within a small account's rate limit. */
const COMMITS_AT_ONCE = 3;

export interface Replay {
  commits: number;
  /** How many the model will be sent. Answers that are kept need none. */
  requests: number;
  start: (onCommit: (replayed: ReplayedCommit) => void) => Promise<ReplayReport>;
}

/** Prepares to try today's cycles and config on past commits. Nothing is sent before `start`. */
export async function planReplay(cwd: string, revision: string, last: number, folder?: string): Promise<Replay> {
  const root = await findRoot(cwd);
  const history = await readHistory(root, revision, last);
  const { config, cycles, warnings } = await openRules(cwd, { cycles: folder });
  if (cycles.length === 0) {
    const remedy = 'Write one with "verify-cycles new", or name a folder of them with --cycles.';
    throw new UserError("There are no cycles to replay.", [remedy, ...warnings].join("\n"));
  }

  const shared = { cycles, send: config.model.send, env: process.env, keepIn: root };
  let requests = 0;
  for (const { change } of history.commits) requests += await requestsToReplay({ ...shared, change });

  return {
    commits: history.commits.length,
    requests,
    async start(onCommit) {
      const replay = async ({ commit, subject, change }: PastCommit) => {
        const replayed = { commit, subject, ...(await replayCommit({ ...shared, change })) };
        onCommit(replayed);
        return replayed;
      };
      const queue = new PQueue({ concurrency: COMMITS_AT_ONCE });
      const replayed = await queue.addAll(history.commits.map((commit) => () => replay(commit)));
      return reportReplay(cycles, replayed, [...warnings, ...history.warnings]);
    },
  };
}
