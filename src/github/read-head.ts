import type { CommitCheck, Head } from "../gate/pull.ts";
import { type Ask, allNodes, PAGE_INFO, type Page, quoted } from "./graphql.ts";
import { ACTOR, type ActorNode, toActor } from "./nodes.ts";

type ContextNode =
  | { context: string; state: string; description: string | null; targetUrl: string | null; creator: ActorNode }
  | {
      databaseId: number;
      name: string;
      conclusion: string | null;
      title: string | null;
      externalId: string | null;
      url: string;
      checkSuite: { id: string; app: { slug: string } | null };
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
    };
  }
  const { databaseId: id, name, conclusion, title, externalId, url, checkSuite } = node;
  const creator = checkSuite.app && `${checkSuite.app.slug}[bot]`;
  const state = STATES[conclusion ?? "PENDING"] ?? "failure";
  return { kind: "check-run", id, name, state, title: title ?? "", externalId: externalId ?? "", url, creator };
}

/** Within one suite the newest run of a name decides. */
const isSuperseded = (node: ContextNode, all: ContextNode[]) =>
  "name" in node &&
  all.some(
    (other) =>
      "name" in other &&
      other.name === node.name &&
      other.checkSuite.id === node.checkSuite.id &&
      other.databaseId > node.databaseId,
  );

export async function readHead(ask: Ask, commit: string): Promise<Head> {
  const onCommit = <T>(fields: string) =>
    ask<T | null>(`object(oid: ${quoted(commit)}) { ... on Commit { ${fields} } }`);
  const nothing = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };
  const [contexts, pulls] = await Promise.all([
    allNodes<ContextNode>(null, async (paging) => {
      const found = await onCommit<{ statusCheckRollup: { contexts: Page<ContextNode> } | null }>(
        `statusCheckRollup { contexts(${paging}) { ${PAGE_INFO} nodes {
          ... on StatusContext { context state description targetUrl creator ${ACTOR} }
          ... on CheckRun { databaseId name conclusion title externalId url checkSuite { id app { slug } } } } } }`,
      );
      return found?.statusCheckRollup?.contexts ?? nothing;
    }),
    allNodes<PullNode>(null, async (paging) => {
      const found = await onCommit<{ repository: { id: string }; associatedPullRequests: Page<PullNode> }>(
        `associatedPullRequests(${paging}) { ${PAGE_INFO} nodes { number state headRefOid repository { id } } } repository { id }`,
      );
      const page = found?.associatedPullRequests ?? nothing;
      // A fork's commit may also be in pull requests of other repositories, whose numbers mean nothing here.
      return { ...page, nodes: page.nodes.filter(({ repository }) => repository.id === found?.repository.id) };
    }),
  ]);
  return {
    checks: contexts.filter((node) => !isSuperseded(node, contexts)).map(toCheck),
    pulls: pulls
      .filter(({ state, headRefOid }) => state === "OPEN" && headRefOid === commit)
      .map(({ number }) => number)
      .sort((a, b) => a - b),
  };
}
