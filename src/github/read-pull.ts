import { type Comment, type Deletion, LABELS, type LabelEvent, type Pull } from "../gate/pull.ts";
import type { GitHub } from "./client.ts";
import { GitHubError } from "./errors.ts";
import { type Ask, allNodes, graphql, inRepository, PAGE_INFO, type Page, quoted } from "./graphql.ts";
import { ACTOR, type ActorNode, COMMENT, type CommentNode, toActor, toComment } from "./nodes.ts";

interface Nodes {
  labels: { name: string };
  comments: CommentNode;
  reviews: CommentNode & { state: string; submittedAt: string | null; commit: { oid: string } | null };
  reviewThreads: { id: string; comments: Page<CommentNode> };
  timelineItems: {
    id: string;
    createdAt: string;
    actor: ActorNode;
    label?: { name: string };
    deletedCommentAuthor?: ActorNode;
  };
}

const CONNECTIONS: Record<keyof Nodes, (paging: string) => string> = {
  labels: (paging) => `labels(${paging}) { ${PAGE_INFO} nodes { name } }`,
  comments: (paging) => `comments(${paging}) { ${PAGE_INFO} nodes { ${COMMENT} } }`,
  reviews: (paging) => `reviews(${paging}) { ${PAGE_INFO} nodes { ${COMMENT} state submittedAt commit { oid } } }`,
  reviewThreads: (paging) =>
    `reviewThreads(${paging}) { ${PAGE_INFO} nodes { id ${CONNECTIONS.comments("first: 100")} } }`,
  timelineItems: (
    paging,
  ) => `timelineItems(${paging}, itemTypes: [LABELED_EVENT, COMMENT_DELETED_EVENT]) { ${PAGE_INFO} nodes {
    ... on LabeledEvent { id createdAt actor ${ACTOR} label { name } }
    ... on CommentDeletedEvent { id createdAt actor ${ACTOR} deletedCommentAuthor ${ACTOR} } } }`,
};

type RefNode = { name: string; target: { oid: string } };

type PullNode = { [Name in keyof Nodes]: Page<Nodes[Name]> } & {
  id: string;
  url: string;
  state: string;
  isDraft: boolean;
  isCrossRepository: boolean;
  isInMergeQueue: boolean;
  author: ActorNode;
  headRefOid: string;
  headRefName: string;
  headRepository: { nameWithOwner: string } | null;
  baseRefName: string;
  baseRefOid: string;
  baseRef: RefNode | null;
  stack?: { baseRefName: string } | null;
};

interface Answer {
  viewer: { login: string };
  repository: { defaultBranchRef: RefNode; pullRequest: PullNode } & Record<keyof typeof LABELS, object | null>;
}

/** By name, since GitHub does not say how a search treats the colon, or how soon it finds a new label. */
const OUR_LABELS = Object.entries(LABELS)
  .map(([key, name]) => `${key}: label(name: ${quoted(name)}) { id }`)
  .join(" ");

async function queryPull(github: GitHub, number: number): Promise<{ data: Answer; now: number }> {
  const query = (optional: string) => {
    const fields = `defaultBranchRef { name target { oid } } ${OUR_LABELS}
      pullRequest(number: ${number}) {
        id url state isDraft isCrossRepository isInMergeQueue author ${ACTOR} ${optional}
        headRefOid headRefName headRepository { nameWithOwner } baseRefName baseRefOid baseRef { name target { oid } }
        ${Object.values(CONNECTIONS)
          .map((connection) => connection("first: 100"))
          .join("\n")}
      }`;
    return graphql<Answer>(github, `{ viewer { login } ${inRepository(github, fields)} }`);
  };
  return query("stack { baseRefName }").catch((error: unknown) => {
    // An Enterprise host that predates stacks.
    if (error instanceof GitHubError && /["']stack["']/.test(error.message)) return query("");
    throw error;
  });
}

async function readThread(github: GitHub, { id, comments }: Nodes["reviewThreads"]): Promise<Comment[]> {
  const nodes = await allNodes(comments, async (paging) => {
    const query = `{ node(id: ${quoted(id)}) { ... on PullRequestReviewThread { ${CONNECTIONS.comments(paging)} } } }`;
    return (await graphql<{ node: { comments: Page<CommentNode> } }>(github, query)).data.node.comments;
  });
  const thread = String(nodes[0]?.fullDatabaseId);
  return nodes.map((node) => ({ ...toComment(node, "thread"), thread }));
}

function readTimeline(items: Nodes["timelineItems"][]): { labelEvents: LabelEvent[]; deletions: Deletion[] } {
  const labelEvents: LabelEvent[] = [];
  const deletions: Deletion[] = [];
  for (const { id, createdAt, actor, label, deletedCommentAuthor = null } of items) {
    const at = Date.parse(createdAt);
    if (label) labelEvents.push({ id, at, actor: toActor(actor), label: label.name.toLowerCase() });
    else deletions.push({ id, at, actor: toActor(actor).login, author: toActor(deletedCommentAuthor).login });
  }
  return { labelEvents, deletions };
}

async function readBranch(ask: Ask, branch: string): Promise<string> {
  const ref = await ask<RefNode | null>(
    `ref(qualifiedName: ${quoted(`refs/heads/${branch}`)}) { name target { oid } }`,
  );
  if (!ref) throw new GitHubError(`The branch ${branch} does not exist.`, "Retarget the pull request.", 404);
  return ref.target.oid;
}

/** One request, and one more for each further hundred of anything. */
export async function readPull(github: GitHub, ask: Ask, number: number): Promise<Pull> {
  const { data, now } = await queryPull(github, number);
  const { pullRequest: node, defaultBranchRef } = data.repository;
  const all = <Name extends keyof Nodes>(name: Name) =>
    allNodes(node[name] as Page<Nodes[Name]>, async (paging) => {
      const field = `pullRequest(number: ${number}) { page: ${CONNECTIONS[name](paging)} }`;
      return (await ask<{ page: Page<Nodes[Name]> }>(field)).page;
    });
  const [labels, conversation, reviews, threads, timeline] = await Promise.all([
    all("labels"),
    all("comments"),
    all("reviews"),
    all("reviewThreads"),
    all("timelineItems"),
  ]);
  const comments = [
    ...conversation.map((comment) => toComment(comment, "conversation")),
    ...(await Promise.all(threads.map((thread) => readThread(github, thread)))).flat(),
    ...reviews
      .filter(({ state }) => state !== "PENDING")
      .map((review) => {
        // A review may be started long before it is given. Its commit says what it was for.
        const comment = toComment({ ...review, createdAt: review.submittedAt ?? review.createdAt }, "review");
        return { ...comment, review: { state: review.state, commit: review.commit?.oid ?? "unknown" } };
      }),
  ];

  const base = node.baseRef?.target.oid ?? node.baseRefOid;
  const defaultBranch = { branch: defaultBranchRef.name, commit: defaultBranchRef.target.oid };
  const branch = node.stack?.baseRefName ?? node.baseRefName;
  const known = [{ branch: node.baseRefName, commit: base }, defaultBranch].find((ref) => ref.branch === branch);
  return {
    number,
    nodeId: node.id,
    url: node.url,
    open: node.state === "OPEN",
    draft: node.isDraft,
    fork: node.isCrossRepository,
    queued: node.isInMergeQueue,
    author: toActor(node.author),
    head: node.headRefOid,
    headBranch: node.headRefName,
    headRepository: node.headRepository?.nameWithOwner ?? null,
    base,
    target: known ?? { branch, commit: await readBranch(ask, branch) },
    defaultBranch,
    labels: labels.map(({ name }) => name.toLowerCase()),
    repositoryLabels: Object.entries(LABELS).flatMap(([key, name]) =>
      data.repository[key as keyof typeof LABELS] ? [name] : [],
    ),
    comments,
    ...readTimeline(timeline),
    identity: data.viewer.login,
    now,
  };
}
