import * as q from "../../../generated/queries.ts";
import { remembered } from "../../base/remembered.ts";
import type { CommitCheck, Head } from "../../gate/pull/pull.ts";
import { isGatesWorkflow } from "../../rules/ci/job.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, batched, NO_PAGE, onCommit } from "../api/graphql.ts";
import { timeOf, toActor } from "../api/nodes.ts";
import { jobsOn } from "./read-jobs.ts";

type ReadJobs = Host["readJobs"];
type ContextNode = q.Status | q.CheckRun;

const STATES: Record<string, CommitCheck["state"]> = {
  SUCCESS: "success",
  PENDING: "pending",
  EXPECTED: "pending",
  ACTION_REQUIRED: "waiting",
  SKIPPED: "skipped",
  NEUTRAL: "skipped",
};

function toCheck(node: ContextNode): CommitCheck {
  if ("context" in node) {
    const { context: name, state, description, targetUrl, creator, createdAt } = node;
    const shown = { name, state: STATES[state] ?? "failure", title: description ?? "", url: targetUrl ?? "" };
    return { kind: "status", ...shown, creator: creator && toActor(creator).login, at: Date.parse(createdAt) };
  }
  const { databaseId: id, name, conclusion, title, externalId, url, checkSuite, startedAt } = node;
  const shown = { name, state: STATES[conclusion ?? "PENDING"] ?? "failure", title: title ?? "", url };
  const creator = checkSuite.app && `${checkSuite.app.slug}[bot]`;
  const check = {
    kind: "check-run",
    id,
    externalId: externalId ?? "",
    ...shown,
    creator,
    at: timeOf(startedAt),
  } as const;
  const { workflowRun, status } = checkSuite;
  const run = workflowRun && {
    id: Number(workflowRun.databaseId),
    file: workflowRun.file?.path ?? "",
    event: workflowRun.event,
    ended: status === "COMPLETED",
  };
  return { ...check, ...(run && { run }), ...(conclusion === "CANCELLED" && { cancelled: true }) };
}

/** Each run of a workflow has a suite of its own, and GitHub counts only the newest for each event. */
const isNewerRun = (
  { checkSuite: { workflowRun: newer } }: q.CheckRun,
  { checkSuite: { workflowRun: run } }: q.CheckRun,
) =>
  newer &&
  run &&
  newer.workflow.id === run.workflow.id &&
  newer.event === run.event &&
  Number(newer.databaseId) > Number(run.databaseId);

const areNamesakes = (a: q.CheckRun, b: q.CheckRun) => a.name === b.name && a.checkSuite.id === b.checkSuite.id;

/**
 * Within a suite the newest check of a name decides. But the legs of a matrix can share a name too, and only the run's
 * jobs tell those from a rerun. A later attempt replaces them if it has as many.
 */
async function isReplaced(check: q.CheckRun, all: q.CheckRun[], readJobs: ReadJobs): Promise<boolean> {
  if (all.some((other) => isNewerRun(other, check))) return true;
  if (!all.some((other) => areNamesakes(other, check) && other.databaseId > check.databaseId)) return false;
  const run = check.checkSuite.workflowRun;
  if (!run || check.conclusion === "SUCCESS" || isGatesWorkflow(run.file?.path ?? "")) return true;
  const jobs = (await unless([403], readJobs(Number(run.databaseId))))?.filter(({ name }) => name === check.name);
  if (!jobs) return false;
  const own = jobs.find(({ id }) => id === check.databaseId)?.attempt;
  const count = (wanted: number) => jobs.filter(({ attempt }) => attempt === wanted).length;
  return own === undefined || jobs.some(({ attempt }) => attempt > own && count(attempt) >= count(own));
}

async function readChecks(ask: Ask, commit: string, readJobs: ReadJobs): Promise<CommitCheck[]> {
  const contexts = await allNodes(
    async (cursor) => (await ask(onCommit(commit, q.checks(cursor))))?.statusCheckRollup?.contexts ?? NO_PAGE,
  );
  const runs = contexts.filter((node) => "name" in node);
  const readOnce = remembered(readJobs);
  const replaced = await Promise.all(contexts.map(async (node) => "name" in node && isReplaced(node, runs, readOnce)));
  return contexts.filter((_, n) => !replaced[n]).map(toCheck);
}

/** A commit does not know of pull requests from forks. For a fork's head, every open one is therefore looked at. */
async function readPulls(ask: Ask, commit: string, fork: boolean): Promise<Pick<Head, "pulls" | "holders">> {
  const [recent, found] = await Promise.all([ask(q.openPulls({})), ask(onCommit(commit, q.pullsOfCommit()))]);
  // The commit may also be in pull requests of other repositories, whose numbers mean nothing here.
  const here = recent.nodes[0]?.repository.id;
  const open = fork ? await allNodes((cursor) => ask(q.openPulls(cursor)), recent) : recent.nodes;
  const onHead = ({ headRefOid }: q.PullHead) => headRefOid === commit;
  const all = [...open.filter(onHead), ...(found?.associatedPullRequests.nodes ?? [])]
    .filter(({ state, repository }) => state === "OPEN" && repository.id === here)
    .sort((a, b) => a.number - b.number);
  const numbers = (nodes: typeof all) => [...new Set(nodes.map(({ number }) => number))];
  return { pulls: numbers(all.filter(onHead)), holders: numbers(all) };
}

export async function readHead(github: GitHub, ask: Ask, commit: string, fork = false): Promise<Head> {
  const [checks, pulls] = await Promise.all([
    readChecks(ask, commit, jobsOn(github).readJobs),
    readPulls(ask, commit, fork),
  ]);
  return { checks, ...pulls };
}

/** For a token that may not read check runs, as no fine-grained one may. */
export async function readPartialHead(github: GitHub, commit: string, fork = false): Promise<Head> {
  const found = await unless([403], batched(github)(onCommit(commit, q.statuses())));
  const checks = found?.status?.contexts.map(toCheck) ?? [];
  return { checks, ...(await readPulls(batched(github), commit, fork)), partial: true };
}
