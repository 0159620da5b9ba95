import * as q from "../../../generated/queries.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Deployment } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { batched, onCommit } from "../api/graphql.ts";

const STATES: Record<string, Deployment["state"]> = {
  SUCCESS: "success",
  FAILURE: "failure",
  ERROR: "failure",
  INACTIVE: "inactive",
};

/** In a request of its own, since GitHub refuses it to a token without `deployments: read`. */
export function readDeployments(github: GitHub, commit: string): Promise<Deployment[] | null> {
  const read = batched(github)(onCommit(commit, q.deployments())).then((found) =>
    (found?.deployments?.nodes ?? []).map(({ environment, latestStatus }) => ({
      environment: environment ?? "",
      state: STATES[latestStatus?.state ?? ""] ?? "pending",
      url: latestStatus?.environmentUrl ?? "",
    })),
  );
  return unless([403], read);
}
