import * as q from "../../../generated/queries.ts";
import { type Comment, type Deletion, LABELS, type Pull } from "../../gate/pull/pull.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, asLiteral, graphql, inPull, readRepository } from "../api/graphql.ts";
import { toActor, toComment, toLabelEvent } from "../api/nodes.ts";
import { readEditors } from "./read-edits.ts";

const LABEL_KEYS = Object.keys(LABELS) as (keyof typeof LABELS)[];

/** By name, since GitHub does not say how a search treats the colon, or how soon it finds a new label. */
const OUR_LABELS = LABEL_KEYS.map((key) => `${key}: label(name: ${asLiteral(LABELS[key])}) { id }`).join(" ");

type Answer = q.DefaultBranch & { pullRequest: q.Pull & Partial<q.Stack> } & Record<keyof typeof LABELS, object | null>;

function queryPull(github: GitHub, number: number) {
  const query = (optional: string) =>
    readRepository<Answer>(github, `${q.defaultBranch()} ${OUR_LABELS} ${inPull(number, `${q.pull({})} ${optional}`)}`);
  return query(q.stack()).catch((error: unknown) => {
    // An Enterprise host that predates stacks.
    if (error instanceof GitHubError && /["']stack["']/.test(error.message)) return query("");
    throw error;
  });
}

async function readThread(github: GitHub, { id, comments }: q.Replies & { id: string }) {
  const nodes = await allNodes(async ({ after }) => {
    const query = `{ node(id: ${asLiteral(id)}) { ... on PullRequestReviewThread { ${q.replies({ afterReply: after })} } } }`;
    return (await graphql<{ node: q.Replies }>(github, query)).data.node.comments;
  }, comments);
  return nodes.map((node) => ({ ...node, thread: String(nodes[0]?.fullDatabaseId) }));
}

const toDeletion = ({ id, createdAt, actor, deletedCommentAuthor }: q.Deleted): Deletion => ({
  id,
  at: Date.parse(createdAt),
  actor: toActor(actor).login,
  author: toActor(deletedCommentAuthor).login,
});

async function readBranch(ask: Ask, branch: string): Promise<string> {
  const ref = await ask(q.branch({ name: `refs/heads/${branch}` }));
  if (!ref) throw new GitHubError(`The branch ${branch} does not exist.`, "Retarget the pull request.", 404);
  return ref.target.oid;
}

/** One request, and one more for each further hundred of anything. */
export async function readPull(github: GitHub, ask: Ask, number: number): Promise<Pull> {
  const { repository, identity, now } = await queryPull(github, number);
  const { pullRequest: node, defaultBranchRef } = repository;
  if (!defaultBranchRef) throw new GitHubError("The repository has no default branch.", "Push one.", 404);
  const more = <T>(fields: q.Fields<T>) => ask(inPull(number, fields));
  const [labels, conversation, reviews, threads, timeline] = await Promise.all([
    allNodes(async (cursor) => (await more(q.labels(cursor))).labels, node.labels),
    allNodes(async (cursor) => (await more(q.comments(cursor))).comments, node.comments),
    allNodes(async (cursor) => (await more(q.reviews(cursor))).reviews, node.reviews),
    allNodes(async (cursor) => (await more(q.threads(cursor))).reviewThreads, node.reviewThreads),
    allNodes(async (cursor) => (await more(q.timeline(cursor))).timelineItems, node.timelineItems),
  ]);
  const replies = (await Promise.all(threads.map((thread) => readThread(github, thread)))).flat();
  const editors = await readEditors(github, [...conversation, ...replies]);
  const own = conversation.find(({ viewerDidAuthor }) => viewerDidAuthor);
  const comments: Comment[] = [
    ...conversation.map((comment) => toComment(comment, "conversation")),
    ...replies.map((reply) => ({ ...toComment(reply, "thread"), thread: reply.thread })),
    ...reviews
      .filter(({ state }) => state !== "PENDING")
      .map((review) => {
        // A review may be started long before it is given. Its commit says what it was for.
        const comment = toComment({ ...review, createdAt: review.submittedAt ?? review.createdAt }, "review");
        return { ...comment, review: { state: review.state, commit: review.commit?.oid ?? "unknown" } };
      }),
  ];

  const labelEvents = (type: string) =>
    timeline.flatMap((item) => (item.__typename === type && "label" in item ? toLabelEvent(item) : []));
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
    baseBranch: node.baseRefName,
    target: known ?? { branch, commit: await readBranch(ask, branch) },
    defaultBranch,
    labels: labels.map(({ name }) => name.toLowerCase()),
    repositoryLabels: LABEL_KEYS.filter((key) => repository[key]).map((key) => LABELS[key]),
    comments: comments.map((comment) => ({ ...comment, editor: editors.get(comment.nodeId) ?? comment.editor })),
    labelEvents: labelEvents("LabeledEvent"),
    unlabelEvents: labelEvents("UnlabeledEvent"),
    deletions: timeline.filter((item) => "deletedCommentAuthor" in item).map(toDeletion),
    // Our own comment names us exactly as we must find ourselves, however `viewer` spells a bot.
    identity: own ? toActor(own.author).login : identity,
    updatedAt: Date.parse(node.updatedAt),
    now,
  };
}

export async function readConversation(ask: Ask, number: number): Promise<Comment[]> {
  const { comments } = await ask(inPull(number, q.comments({ after: null })));
  return comments.nodes.map((comment) => toComment(comment, "conversation"));
}
