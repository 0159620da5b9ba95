import * as q from "../../../generated/queries.ts";
import type { CommitCheck, Head } from "../../gate/pull/pull.ts";
import { unless } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, batched, NO_PAGE, onCommit } from "../api/graphql.ts";
import { timeOf, toActor } from "../api/nodes.ts";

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
  return { kind: "check-run", id, externalId: externalId ?? "", ...shown, creator, at: timeOf(startedAt) };
}

/** Each run of a workflow has a suite of its own, and GitHub counts only the newest for each event. */
const seriesOf = ({ checkSuite: { id, workflowRun: run } }: q.CheckRun) =>
  run ? `${run.workflow.id} ${run.event}` : id;

/** Within one series the newest run of a name decides. */
const supersedes = (newer: q.CheckRun, run: q.CheckRun) =>
  newer.name === run.name && seriesOf(newer) === seriesOf(run) && newer.databaseId > run.databaseId;

async function readChecks(ask: Ask, commit: string): Promise<CommitCheck[]> {
  const contexts = await allNodes(
    async (cursor) => (await ask(onCommit(commit, q.checks(cursor))))?.statusCheckRollup?.contexts ?? NO_PAGE,
  );
  const runs = contexts.filter((node) => "name" in node);
  return contexts.filter((node) => "context" in node || !runs.some((run) => supersedes(run, node))).map(toCheck);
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

export async function readHead(ask: Ask, commit: string, fork = false): Promise<Head> {
  const [checks, pulls] = await Promise.all([readChecks(ask, commit), readPulls(ask, commit, fork)]);
  return { checks, ...pulls };
}

/** For a token that may not read check runs, as no fine-grained one may. */
export async function readPartialHead(github: GitHub, commit: string, fork = false): Promise<Head> {
  const found = await unless([403], batched(github)(onCommit(commit, q.statuses())));
  const checks = found?.status?.contexts.map(toCheck) ?? [];
  return { checks, ...(await readPulls(batched(github), commit, fork)), partial: true };
}
