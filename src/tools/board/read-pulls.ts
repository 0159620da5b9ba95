import { MINUTE, SECOND } from "../../base/duration.ts";
import { COLUMNS, type Comment, LABELS, type LabelEvent } from "../../gate/pull.ts";
import { isOurs } from "../../gate/record/markers.ts";
import type { GitHub } from "../../github/client.ts";
import {
  type Ask,
  allNodes,
  batched,
  graphql,
  inRepository,
  PAGE_INFO,
  type Page,
  quoted,
} from "../../github/graphql.ts";
import {
  ACTOR,
  type ActorNode,
  COMMENT,
  type CommentNode,
  guessIdentity,
  toActor,
  toComment,
} from "../../github/nodes.ts";

/** As much of a pull request as its card needs. */
export interface BoardPull {
  number: number;
  title: string;
  url: string;
  author: string;
  draft: boolean;
  head: string;
  labels: string[];
  labelEvents: LabelEvent[];
  /** The login that the gate writes as. */
  identity: string;
  summary: Comment | undefined;
  readAt: number;
}

interface PullNode {
  title: string;
  url: string;
  isDraft: boolean;
  headRefOid: string;
  author: ActorNode;
  labels: { nodes: { name: string }[] };
  comments: Page<CommentNode>;
  timelineItems: { nodes: { id: string; createdAt: string; actor: ActorNode; label: { name: string } }[] };
}

const comments = (paging: string) => `comments(${paging}) { ${PAGE_INFO} nodes { ${COMMENT} } }`;

/** The summary is nearly always among the first comments. */
const PULL = `title url isDraft headRefOid author ${ACTOR} labels(first: 100) { nodes { name } } ${comments("first: 8")}
  timelineItems(last: 30, itemTypes: [LABELED_EVENT]) {
    nodes { ... on LabeledEvent { id createdAt actor ${ACTOR} label { name } } } }`;

/** Anyone can paste a record, and so can an agent's bot. The bot that moves the card is the surest sign of the gate. */
export function gateIdentity(comments: Comment[], labelEvents: LabelEvent[]): string {
  const moved = labelEvents.findLast(({ actor, label }) => actor.bot && COLUMNS.some((c) => LABELS[c] === label));
  return moved?.actor.login ?? guessIdentity(comments, labelEvents);
}

async function readBoardPull(ask: Ask, number: number, now: number): Promise<BoardPull> {
  const askPull = <T>(fields: string) => ask<T>(`pullRequest(number: ${number}) { ${fields} }`);
  const node = await askPull<PullNode>(PULL);
  const labelEvents = node.timelineItems.nodes.map(({ id, createdAt, actor, label }) => ({
    id,
    at: Date.parse(createdAt),
    actor: toActor(actor),
    label: label.name.toLowerCase(),
  }));

  for (let page = node.comments; ; ) {
    const read = page.nodes.map((comment) => toComment(comment, "conversation"));
    const identity = gateIdentity(read, labelEvents);
    const summary = read.find((comment) => isOurs(comment, identity, "record"));
    if (summary || !page.pageInfo.hasNextPage) {
      const { title, url, isDraft: draft, headRefOid: head } = node;
      const labels = node.labels.nodes.map(({ name }) => name.toLowerCase());
      const author = toActor(node.author).login;
      return { number, title, url, author, draft, head, labels, labelEvents, identity, summary, readAt: now };
    }
    const paging = `first: 100, after: ${quoted(page.pageInfo.endCursor ?? "")}`;
    page = (await askPull<Pick<PullNode, "comments">>(comments(paging))).comments;
  }
}

interface Listed {
  number: number;
  updatedAt: string;
}

async function listPulls(github: GitHub) {
  const about = { viewer: "", now: 0 };
  const listed = await allNodes<Listed>(null, async (paging) => {
    const pulls = `pullRequests(${paging}, states: OPEN) { ${PAGE_INFO} nodes { number updatedAt } }`;
    const { data, now } = await graphql<{ viewer: { login: string }; repository: { pullRequests: Page<Listed> } }>(
      github,
      `{ viewer { login } ${inRepository(github, pulls)} }`,
    );
    Object.assign(about, { viewer: data.viewer.login, now });
    return data.repository.pullRequests;
  });
  return { ...about, listed };
}

/** GitHub's clock counts whole seconds, and its replicas lag. */
const SETTLED_AFTER = 5 * SECOND;
/** In case a change leaves `updatedAt` alone. */
const KEPT_FOR = 5 * MINUTE;

/** The open pull requests. Of those read `before`, only the ones that changed cost anything. */
export async function readPulls(github: GitHub, before: BoardPull[]) {
  const { viewer, now, listed } = await listPulls(github);
  const ask = batched(github);
  const known = new Map(before.map((pull) => [pull.number, pull]));
  const pulls = listed.map(async ({ number, updatedAt }) => {
    const pull = known.get(number);
    const holds = pull && pull.readAt > Date.parse(updatedAt) + SETTLED_AFTER && now - pull.readAt < KEPT_FOR;
    return holds ? pull : readBoardPull(ask, number, now);
  });
  return { viewer, now, pulls: await Promise.all(pulls) };
}
