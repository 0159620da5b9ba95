import type { QueueEntry } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, batched, NO_PAGE } from "../api/graphql.ts";
import * as q from "../api/queries.generated.ts";

export type OpenPull = q.OpenPulls["pullRequests"]["nodes"][number];

/** The most recently updated first. */
export function listOpenPulls(github: GitHub): Promise<OpenPull[]> {
  return allNodes((cursor) => batched(github)(q.openPulls(cursor)));
}

export async function readQueue(ask: Ask, branch: string): Promise<QueueEntry[]> {
  const entries = await allNodes(async (cursor) => (await ask(q.queue({ branch, ...cursor })))?.entries ?? NO_PAGE);
  return entries
    .sort((a, b) => a.position - b.position)
    .map(({ headCommit, pullRequest }) => ({ pull: pullRequest.number, commit: headCommit?.oid ?? null }));
}
