import * as q from "../../../generated/queries.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Host, QueueEntry } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, batched, NO_PAGE } from "../api/graphql.ts";

async function listedGroups(ask: Ask, branch: string): Promise<QueueEntry[]> {
  const entries = await allNodes(async (cursor) => (await ask(q.queue({ branch, ...cursor })))?.entries ?? NO_PAGE);
  return entries
    .sort((a, b) => a.position - b.position)
    .flatMap(({ headCommit, pullRequest }) => (headCommit ? { pull: pullRequest.number, commit: headCommit.oid } : []));
}

/** Each group has a branch `pr-N-BASE`, where BASE is the commit of the group ahead of it, or else of the target. */
async function groupsByRefs(ask: Ask, branch: string, upTo?: string): Promise<QueueEntry[]> {
  const prefix = `refs/heads/gh-readonly-queue/${branch}/`;
  const refs = await allNodes(async (cursor) => (await ask(q.queueRefs({ prefix, ...cursor }))) ?? NO_PAGE);
  const groups = refs.flatMap(({ name, target }) => {
    const [, pull, base] = /pr-(\d+)-([0-9a-f]+)$/.exec(name) ?? [];
    return base && base !== target.oid ? { pull: Number(pull), commit: target.oid, base } : [];
  });
  const lineTo = (commit: string, among: typeof groups): QueueEntry[] => {
    const last = among.find((group) => group.commit === commit);
    const others = among.filter((group) => group !== last);
    return last ? [...lineTo(last.base, others), last] : [];
  };
  return upTo ? lineTo(upTo, groups) : [...new Set(groups.flatMap(({ commit }) => lineTo(commit, groups)))];
}

export const branchesOn = (github: GitHub): Pick<Host, "readQueue" | "allowsThreads"> => ({
  /** A token may be refused the queue, and the queue may not list a new group yet. The groups' branches tell the same. */
  async readQueue(branch, upTo) {
    // In a query of its own, since a refusal fails all that is asked with it.
    const ask = batched(github);
    const listed = await unless([400, 403, 404], listedGroups(ask, branch));
    const line = upTo ? listed?.slice(0, listed.findIndex(({ commit }) => commit === upTo) + 1) : listed;
    return line && (line.length > 0 || !upTo) ? line : groupsByRefs(ask, branch, upTo);
  },

  /** False where an open review thread blocks the merge, or we cannot tell. Our token may not resolve one. */
  async allowsThreads(branch) {
    const ref = await unless([400, 403, 404], batched(github)(q.threadRule({ name: `refs/heads/${branch}` })));
    if (!ref || ref.refUpdateRule?.requiresConversationResolution) return false;
    return !ref.rules?.nodes.some(({ parameters }) => Object.values(parameters ?? {}).includes(true));
  },
});
