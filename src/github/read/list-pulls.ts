import * as q from "../../../generated/queries.ts";
import { LABELS } from "../../gate/pull/pull.ts";
import type { Host } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, batched } from "../api/graphql.ts";

export type OpenPull = q.OpenPulls["pullRequests"]["nodes"][number];

/** The most recently updated first. */
export const listOpenPulls = (github: GitHub) => allNodes((cursor) => batched(github)(q.openPulls(cursor)));

/** A label can be taken off, but the event that put it on stays. */
export async function readRecentPulls(ask: Ask): ReturnType<Host["readRecentPulls"]> {
  const [recent, inTodo] = await Promise.all([ask(q.recentPulls()), ask(q.labelledPulls({ label: LABELS.todo }))]);
  const wereInTodo = recent.nodes.filter(({ timelineItems }) =>
    timelineItems.nodes.some(({ label }) => label.name === LABELS.todo),
  );
  const sentBack = new Set([...wereInTodo, ...inTodo.nodes].map(({ number }) => number));
  const all = new Map([...recent.nodes, ...inTodo.nodes].map((node) => [node.number, node]));
  return [...all.values()].map(({ number, headRefOid, state }) => ({
    number,
    head: headRefOid,
    open: state === "OPEN",
    sentBack: sentBack.has(number),
  }));
}
