import type { GitHub } from "../api/client.ts";
import { allNodes, batched } from "../api/graphql.ts";
import * as q from "../api/queries.generated.ts";

export type OpenPull = q.OpenPulls["pullRequests"]["nodes"][number];

/** The most recently updated first. */
export function listOpenPulls(github: GitHub): Promise<OpenPull[]> {
  return allNodes((cursor) => batched(github)(q.openPulls(cursor)));
}
