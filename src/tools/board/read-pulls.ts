import * as q from "../../../generated/queries.ts";
import { MINUTE, SECOND } from "../../base/duration.ts";
import { isOurs } from "../../gate/pull/markers.ts";
import { type Comment, type LabelEvent } from "../../gate/pull/pull.ts";
import type { GitHub } from "../../github/api/client.ts";
import { type Ask, allNodes, batched, inPull, readRepository } from "../../github/api/graphql.ts";
import { guessIdentity, toActor, toComment, toLabelEvent } from "../../github/api/nodes.ts";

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

async function readBoardPull(ask: Ask, number: number, now: number): Promise<BoardPull> {
  const node = await ask(inPull(number, q.pullCard()));
  const labelEvents = node.timelineItems.nodes.filter((item) => "label" in item).map(toLabelEvent);

  for (let page = node.comments; ; ) {
    const read = page.nodes.map((comment) => toComment(comment, "conversation"));
    const identity = guessIdentity(read, labelEvents);
    const summary = read.find((comment) => isOurs(comment, identity, "record"));
    if (summary || !page.pageInfo.hasNextPage) {
      const { title, url, isDraft: draft, headRefOid: head } = node;
      const labels = node.labels.nodes.map(({ name }) => name.toLowerCase());
      const author = toActor(node.author).login;
      return { number, title, url, author, draft, head, labels, labelEvents, identity, summary, readAt: now };
    }
    page = (await ask(inPull(number, q.comments({ after: page.pageInfo.endCursor })))).comments;
  }
}

async function listPulls(github: GitHub) {
  const about = { viewer: "", now: 0 };
  const listed = await allNodes(async (cursor) => {
    const { repository, identity, now } = await readRepository(github, q.pullUpdates(cursor));
    Object.assign(about, { viewer: identity, now });
    return repository.pullRequests;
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
