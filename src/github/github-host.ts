import { remembered } from "../base/remembered.ts";
import type { Host, LoopHost } from "../sync/host/host.ts";
import type { Budget } from "./api/budget.ts";
import type { GitHub } from "./api/client.ts";
import { batched } from "./api/graphql.ts";
import { readRecentPulls } from "./read/list-pulls.ts";
import { peopleOn } from "./read/read-access.ts";
import { branchesOn } from "./read/read-branch.ts";
import { changesOn } from "./read/read-change.ts";
import { readDeployments } from "./read/read-deployments.ts";
import { readEdits } from "./read/read-edits.ts";
import { readHead } from "./read/read-head.ts";
import { jobsOn } from "./read/read-jobs.ts";
import { readConversation, readPull } from "./read/read-pull.ts";
import { readTestedBase } from "./read/read-tested-base.ts";
import { remoteTree } from "./read/remote-tree.ts";
import { applyWrite } from "./write/apply.ts";
import { loopsOn } from "./write/loop-issues.ts";
import { publishCheckRun, publishStatus } from "./write/publish-check.ts";
import { rerunJobs } from "./write/rerun-jobs.ts";
import { reviewRequestsOn } from "./write/review-requests.ts";

/** Make one for each event: it keeps what it has read of commits, failures included. */
export function githubHost(
  github: GitHub,
  { publishes, phaseGates, budget }: Pick<Host, "publishes" | "phaseGates"> & { budget?: Budget },
): LoopHost {
  const ask = batched(github);
  const tree = remembered((commit: string) => remoteTree(github, ask, commit));
  const withReserve: Host["withReserve"] = budget?.guard(github.api) ?? ((work) => work());
  return {
    ...changesOn(github, ask),
    ...peopleOn(github, ask),
    ...jobsOn(github),
    ...reviewRequestsOn(github),
    ...branchesOn(github),
    ...loopsOn(github, publishes),
    withReserve,
    publishes,
    phaseGates,
    tree,
    readRules: remembered((commit) => tree(commit).readRules()),
    // Without this we would not know which check to close.
    readPull: (number) => withReserve(() => readPull(github, ask, number)),
    readHead: (commit, fork) => readHead(github, ask, commit, fork),
    // A sweep asks these two for every pull request.
    readRecentPulls: remembered<void, ReturnType<Host["readRecentPulls"]>>(() => readRecentPulls(ask)),
    readConversation: remembered((pull) => readConversation(ask, pull)),
    readDeployments: (commit) => readDeployments(github, commit),
    readEdits: (comments) => readEdits(github, comments),
    readTestedBase: (job, head) => readTestedBase(github, ask, job, head),
    rerun: (call) => rerunJobs(github, call),
    apply: (pull, write) => applyWrite(github, pull, write),
    publish: (check, previous) => (publishes === "status" ? publishStatus : publishCheckRun)(github, check, previous),
  };
}
