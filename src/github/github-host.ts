import type { Host, LoopHost } from "../sync/host/host.ts";
import type { Budget } from "./api/budget.ts";
import type { GitHub } from "./api/client.ts";
import { batched } from "./api/graphql.ts";
import { readRecentPulls } from "./read/list-pulls.ts";
import { isMember, readCommits, readPushes, readRole } from "./read/read-access.ts";
import { allowsThreads, readQueue } from "./read/read-branch.ts";
import { readChange, readMergeBase } from "./read/read-change.ts";
import { readEdits } from "./read/read-edits.ts";
import { readHead } from "./read/read-head.ts";
import { hasEnded, readJobs, readLog } from "./read/read-jobs.ts";
import { readConversation, readPull } from "./read/read-pull.ts";
import { remoteTree } from "./read/remote-tree.ts";
import { applyWrite } from "./write/apply.ts";
import { closeIssue, lastChange, openIssue, readLoops } from "./write/loop-issues.ts";
import { publishCheckRun, publishStatus } from "./write/publish-check.ts";

function remembered<T>(make: (key: string) => T): (key: string) => T {
  const made = new Map<string, T>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as T);
}

/** Make one for each event: it keeps what it has read of commits, failures included. */
export function githubHost(
  github: GitHub,
  { publishes, phaseGates, budget }: Pick<Host, "publishes" | "phaseGates"> & { budget?: Budget },
): LoopHost {
  const ask = batched(github);
  const tree = remembered((commit) => remoteTree(github, ask, commit));
  const withReserve: Host["withReserve"] = budget?.guard(github.api) ?? ((work) => work());
  // A sweep asks these for every pull request.
  const recentPulls = remembered(() => readRecentPulls(ask));
  const conversations = remembered((pull) => readConversation(ask, Number(pull)));
  return {
    withReserve,
    publishes,
    phaseGates,
    tree,
    readRules: remembered((commit) => tree(commit).readRules()),
    // Without this we would not know which check to close.
    readPull: (number) => withReserve(() => readPull(github, ask, number)),
    readHead: (commit, fork) => readHead(ask, commit, fork),
    readMergeBase: (base, head) => readMergeBase(github, base, head),
    readChange: (mergeBase, head, pull) => readChange(github, ask, mergeBase, head, pull),
    readRole: (login) => readRole(github, login),
    isMember: (team, login) => isMember(github, team, login),
    readPushes: (pull) => readPushes(github, pull),
    readCommits: (pull) => readCommits(ask, pull),
    readRecentPulls: () => recentPulls(""),
    readConversation: (pull) => conversations(String(pull)),
    readJobs: (run) => readJobs(github, run),
    hasEnded: (run, attempt) => hasEnded(github, run, attempt),
    readLog: (job) => readLog(github, job),
    readQueue: (branch, upTo) => readQueue(github, branch, upTo),
    allowsThreads: (branch) => allowsThreads(github, branch),
    readEdits: (comments) => readEdits(github, comments),
    readLoops: () => readLoops(github),
    lastChange: (commit, path) => lastChange(github, commit, path),
    openIssue: (issue, text) => openIssue(github, issue, text),
    closeIssue: (issue, why) => closeIssue(github, issue, why),
    apply: (pull, write) => applyWrite(github, pull, write),
    publish: (check, previous) => (publishes === "status" ? publishStatus : publishCheckRun)(github, check, previous),
  };
}
