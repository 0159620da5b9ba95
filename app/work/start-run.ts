import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as q from "../../generated/queries.ts";
import { SECOND } from "../../src/base/duration.ts";
import { shortSha } from "../../src/gate/pull/pull.ts";
import type { GitHub } from "../../src/github/api/client.ts";
import { readRepository } from "../../src/github/api/graphql.ts";
import type { Work } from "../../src/sync/host/door.ts";
import { GitHubError, Impossible } from "../../src/sync/host/errors.ts";
import { RUNNER_WORKFLOW } from "../../src/tools/init/workflows.ts";
import type { Subject } from "../queue/task.ts";

const FILE = posix.basename(RUNNER_WORKFLOW);
const LOOK_AFTER_MS = [SECOND, 2 * SECOND, 4 * SECOND, 8 * SECOND];

/** The input `pr`, which the workflow puts at the end of the run's title. */
const labelOf = ({ pull, head }: Work) => (pull === 0 ? `commit ${shortSha(head)}` : String(pull));

export function readRunTitle(title: string): Subject | null {
  if (/commit \w+$/.test(title)) return { kind: "other-runs" };
  const number = /(?:^|[ #])([1-9]\d{0,8})$/.exec(title)?.[1];
  return number ? { kind: "pull", number: Number(number) } : null;
}

function whyImpossible(error: unknown, branch: string): Impossible | null {
  if (!(error instanceof GitHubError)) return null;
  const [file, init] = [`\`${RUNNER_WORKFLOW}\``, "`verify-cycles init --app`"];
  if (error.status === 404) {
    return new Impossible(
      `${file} is not on ${branch}, or Actions is switched off.`,
      `Write it with ${init} and merge it; an admin can let that pull request through with \`/verify override REASON\`.`,
    );
  }
  if (error.status === 403)
    return new Impossible("The App may not start workflows.", "An admin can grant it write permission for Actions.");
  if (error.status !== 422) return null;
  if (/disabled/i.test(error.message))
    return new Impossible(`${file} is disabled.`, `Enable it with \`gh workflow enable ${FILE}\`.`);
  const cause = error.message.replace(/^.*?: | Try again\.$/g, "");
  return new Impossible(`GitHub would not start ${file}: ${cause}`, `Compare it with what ${init} writes.`);
}

async function dispatch({ api, repo }: GitHub, ref: string, work: Work) {
  const inputs = { pr: labelOf(work), head: work.head, rules: work.rules, cycles: JSON.stringify(work.jobs) };
  const send = (more: object) =>
    api.rest.actions.createWorkflowDispatch({ ...repo, workflow_id: FILE, ref, inputs, ...more });
  // An Enterprise host may predate the parameter.
  const isTooOld = (error: unknown) => error instanceof GitHubError && error.message.includes("return_run_details");
  return send({ return_run_details: true })
    .catch((error: unknown) => (isTooOld(error) ? send({}) : Promise.reject(error)))
    .catch((error: unknown) => Promise.reject(whyImpossible(error, ref) ?? error));
}

/** For a host that returns no run id. The run must be ours: anyone with write permission can start a look-alike. */
async function findRun({ api, repo }: GitHub, work: Work, ours: { branch: string; login: string; since: number }) {
  const asked = { ...repo, workflow_id: FILE, event: "workflow_dispatch", branch: ours.branch, per_page: 50 };
  for (const wait of LOOK_AFTER_MS) {
    await sleep(wait);
    const run = (await api.rest.actions.listWorkflowRuns(asked)).data.workflow_runs.find(
      ({ actor, created_at, display_title }) =>
        actor?.login === ours.login &&
        Date.parse(created_at) >= ours.since &&
        ` ${display_title}`.endsWith(` ${labelOf(work)}`),
    );
    if (run) return run.id;
  }
  throw new Impossible(
    `GitHub did not show the run of \`${RUNNER_WORKFLOW}\` that the App started.`,
    "Its `run-name` must end with the input `pr`.",
  );
}

/** Dispatches the runner workflow on the default branch, whose copy no pull request can have changed. */
export async function startRun(github: GitHub, work: Work): Promise<{ run: number; attempt: number }> {
  const { repository, identity, now } = await readRepository(github, q.defaultBranch());
  const branch = repository.defaultBranchRef?.name;
  if (!branch) throw new Impossible("The repository has no default branch.", "Push one.");
  const details = (await dispatch(github, branch, work)).data as { workflow_run_id?: number } | undefined;
  const run = details?.workflow_run_id ?? (await findRun(github, work, { branch, login: identity, since: now }));
  return { run, attempt: 1 };
}
