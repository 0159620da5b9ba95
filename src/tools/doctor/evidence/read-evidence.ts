// What the latest gated pull requests, and the gate's latest runs, show of how GitHub behaves.

import { posix } from "node:path";
import * as q from "../../../../generated/queries.ts";
import { attempt } from "../../../base/attempt.ts";
import { isOurs } from "../../../gate/pull/markers.ts";
import { decodeRecord } from "../../../gate/record/record-format.ts";
import type { GitHub } from "../../../github/api/client.ts";
import { batched, inPull } from "../../../github/api/graphql.ts";
import { guessIdentity, toComment, toLabelEvent } from "../../../github/api/nodes.ts";
import { branchesOn } from "../../../github/read/read-branch.ts";
import { unless } from "../../../sync/host/errors.ts";
import { DOORBELL_WORKFLOW, SWEEP_WORKFLOWS } from "../../init/workflows.ts";
import { readRequired } from "../checks/required.ts";
import type { Setup } from "../checks/workflow.ts";

const MOST_PULLS = 10;

async function readGatedPulls(github: GitHub) {
  const ask = batched(github);
  const gated = (await ask(q.latestPulls())).nodes.flatMap(({ number, comments: { nodes }, timelineItems }) => {
    const comments = nodes.map((node) => toComment(node, "conversation"));
    const identity = guessIdentity(comments, timelineItems.nodes.map(toLabelEvent));
    const summary = nodes[comments.findIndex((comment) => isOurs(comment, identity, "record"))];
    if (!summary) return [];
    return { number, identity, summary, conversation: comments, record: attempt(() => decodeRecord(summary.body)) };
  });
  return Promise.all(
    gated
      .slice(0, MOST_PULLS)
      .map(async (pull) => ({ ...pull, ...(await ask(inPull(pull.number, q.pullEvidence()))) })),
  );
}

export type Evidence = NonNullable<Awaited<ReturnType<typeof readEvidence>>>;

/** At most 10 requests, none of which writes. Null if the gate has not looked at a pull request yet. */
export async function readEvidence(github: GitHub, setup: Setup) {
  const { api, repo } = github;
  const pulls = await readGatedPulls(github);
  if (pulls.length === 0) return null;
  async function runsOf(path: string) {
    const asked = { ...repo, workflow_id: posix.basename(path), per_page: 100 };
    return (await unless([403, 404], api.rest.actions.listWorkflowRuns(asked)))?.data.workflow_runs ?? [];
  }
  const [{ data }, runs, rings, followUps] = await Promise.all([
    api.rest.repos.get(repo),
    runsOf(setup.path),
    setup.app ? [] : runsOf(DOORBELL_WORKFLOW),
    setup.app ? [] : runsOf(SWEEP_WORKFLOWS["follow-up"]),
  ]);
  const main = data.default_branch;
  const rerun = runs.find(({ run_attempt = 1, status }) => run_attempt > 1 && status === "completed");
  const [required, allowsThreads, rerunJobs] = await Promise.all([
    readRequired(github, main),
    branchesOn(github).allowsThreads(main),
    rerun && api.rest.actions.listJobsForWorkflowRun({ ...repo, run_id: rerun.id, filter: "all", per_page: 100 }),
  ]);
  const host = new URL(api.request.endpoint.DEFAULTS.baseUrl).hostname;
  return {
    setup,
    host,
    main,
    isPrivate: data.private,
    required,
    allowsThreads,
    pulls,
    runs,
    rings,
    followUps,
    rerunJobs: rerunJobs?.data.jobs ?? [],
  };
}
