import type { QueueEntry } from "../sync/host.ts";
import type { GitHub } from "./client.ts";
import { type Ask, allNodes, batched, NO_PAGE, PAGE_INFO, type Page, quoted } from "./graphql.ts";

export interface OpenPull {
  number: number;
  headRefOid: string;
  headRefName: string;
  headRepository: { nameWithOwner: string } | null;
  baseRefName: string;
}

/** The most recently updated first, so that a sweep which meets the rate limit has done the likeliest. */
export function listOpenPulls(github: GitHub): Promise<OpenPull[]> {
  const ask = batched(github);
  const fields = "number headRefOid headRefName headRepository { nameWithOwner } baseRefName";
  return allNodes<OpenPull>(null, (paging) =>
    ask(
      `pullRequests(${paging}, states: OPEN, orderBy: { field: UPDATED_AT, direction: DESC }) { ${PAGE_INFO} nodes { ${fields} } }`,
    ),
  );
}

interface EntryNode {
  position: number;
  headCommit: { oid: string } | null;
  pullRequest: { number: number };
}

export async function readQueue(ask: Ask, branch: string): Promise<QueueEntry[]> {
  const entries = await allNodes<EntryNode>(null, async (paging) => {
    const queue = await ask<{ entries: Page<EntryNode> } | null>(
      `mergeQueue(branch: ${quoted(branch)}) { entries(${paging}) { ${PAGE_INFO} nodes { position headCommit { oid } pullRequest { number } } } }`,
    );
    return queue?.entries ?? NO_PAGE;
  });
  return entries
    .sort((a, b) => a.position - b.position)
    .map(({ headCommit, pullRequest }) => ({ pull: pullRequest.number, commit: headCommit?.oid ?? null }));
}
