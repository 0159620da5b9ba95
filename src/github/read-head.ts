import type { CommitCheck, Head } from "../gate/pull.ts";
import { type Ask, allNodes, NO_PAGE, PAGE_INFO, type Page, quoted } from "./graphql.ts";
import { ACTOR, type ActorNode, toActor } from "./nodes.ts";

interface SuiteNode {
  id: string;
  app: { slug: string } | null;
  workflowRun: { event: string; workflow: { id: string } } | null;
}

type ContextNode =
  | {
      context: string;
      state: string;
      createdAt: string;
      description: string | null;
      targetUrl: string | null;
      creator: ActorNode;
    }
  | {
      databaseId: number;
      startedAt: string | null;
      name: string;
      conclusion: string | null;
      title: string | null;
      externalId: string | null;
      url: string;
      checkSuite: SuiteNode;
    };

interface PullNode {
  number: number;
  state: string;
  headRefOid: string;
  repository: { id: string };
}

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
    const { context: name, state, description, targetUrl, creator } = node;
    const login = creator && toActor(creator).login;
    return {
      kind: "status",
      name,
      state: STATES[state] ?? "failure",
      title: description ?? "",
      url: targetUrl ?? "",
      creator: login,
      at: Date.parse(node.createdAt),
    };
  }
  const { databaseId: id, name, conclusion, title, externalId, url, checkSuite } = node;
  const creator = checkSuite.app && `${checkSuite.app.slug}[bot]`;
  const state = STATES[conclusion ?? "PENDING"] ?? "failure";
  return {
    kind: "check-run",
    id,
    name,
    state,
    title: title ?? "",
    externalId: externalId ?? "",
    url,
    creator,
    at: Date.parse(node.startedAt ?? "") || 0,
  };
}

/** Each run of a workflow has a suite of its own, and GitHub counts only the newest for each event. */
const seriesOf = ({ id, workflowRun: run }: SuiteNode) => (run ? `${run.workflow.id} ${run.event}` : id);

/** Within one series the newest run of a name decides. */
const isSuperseded = (node: ContextNode, all: ContextNode[]) =>
  "name" in node &&
  all.some(
    (other) =>
      "name" in other &&
      other.name === node.name &&
      seriesOf(other.checkSuite) === seriesOf(node.checkSuite) &&
      other.databaseId > node.databaseId,
  );

const onCommit = (commit: string, fields: string) => `object(oid: ${quoted(commit)}) { ... on Commit { ${fields} } }`;

async function readChecks(ask: Ask, commit: string): Promise<CommitCheck[]> {
  const contexts = await allNodes<ContextNode>(null, async (paging) => {
    const fields = `statusCheckRollup { contexts(${paging}) { ${PAGE_INFO} nodes {
      ... on StatusContext { context state createdAt description targetUrl creator ${ACTOR} }
      ... on CheckRun { databaseId name startedAt conclusion title externalId url
        checkSuite { id app { slug } workflowRun { event workflow { id } } } } } } }`;
    const found = await ask<{ statusCheckRollup: { contexts: Page<ContextNode> } | null } | null>(
      onCommit(commit, fields),
    );
    return found?.statusCheckRollup?.contexts ?? NO_PAGE;
  });
  return contexts.filter((node) => !isSuperseded(node, contexts)).map(toCheck);
}

/** A commit does not know of pull requests from forks. For a fork's head, every open one is therefore looked at. */
async function readPulls(ask: Ask, commit: string, fork: boolean): Promise<number[]> {
  const nodes = `${PAGE_INFO} nodes { number state headRefOid repository { id } }`;
  const open = (paging: string) =>
    ask<Page<PullNode>>(
      `pullRequests(${paging}, states: OPEN, orderBy: { field: UPDATED_AT, direction: DESC }) { ${nodes} }`,
    );
  const [recent, found] = await Promise.all([
    open("first: 100"),
    ask<{ associatedPullRequests: Page<PullNode> } | null>(
      onCommit(commit, `associatedPullRequests(last: 100) { ${nodes} }`),
    ),
  ]);
  // The commit may also be in pull requests of other repositories, whose numbers mean nothing here.
  const here = recent.nodes[0]?.repository.id;
  const numbers = [
    ...(fork ? await allNodes(recent, open) : recent.nodes),
    ...(found?.associatedPullRequests.nodes ?? []),
  ]
    .filter(({ state, headRefOid, repository }) => state === "OPEN" && headRefOid === commit && repository.id === here)
    .map(({ number }) => number);
  return [...new Set(numbers)].sort((a, b) => a - b);
}

export async function readHead(ask: Ask, commit: string, fork = false): Promise<Head> {
  const [checks, pulls] = await Promise.all([readChecks(ask, commit), readPulls(ask, commit, fork)]);
  return { checks, pulls };
}
