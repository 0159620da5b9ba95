// A deployment's event runs the deployed commit's own copy of a workflow. So the gate never listens for it: the doorbell does.

import { nameTest } from "./listening.ts";

export const environmentTest = (name: string): string => nameTest(name, "github.event.deployment.environment");

/** Ends where the names begin. */
export const DEPLOYMENT_ENDED = `contains(fromJSON('["success", "failure", "error"]'), github.event.deployment_status.state) &&
  github.event.deployment.ref != github.event.repository.default_branch && (`;

/** What each workflow gains if a cycle has `Preview:`. */
export function previewParts(names: string[]) {
  const ifAny = (text: string) => (names.length > 0 ? text : "");
  return {
    deployments: ifAny(", deployments: read"),
    deploymentEvent: ifAny("deployment_status: # for the previews that are named in the `if` below"),
    deploymentRings: ifAny(`(${DEPLOYMENT_ENDED}\n    ${names.map(environmentTest).join(" ||\n    ")})) ||`),
    // A deployment is often of a commit and not of a branch, and then its run may list no pull request.
    deploymentRuns: ifAny(
      "(github.event.workflow_run.event == 'deployment_status' && github.event.workflow_run.head_sha != github.sha) ||",
    ),
  };
}
