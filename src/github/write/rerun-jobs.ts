import type { RerunCall } from "../../gate/requirements/reruns.ts";
import { GitHubError, unless } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";

const REMEDY =
  "It reruns for 30 days, and only for a token with `actions: write`. Push a commit to start it afresh; an empty one will do.";

export async function rerunJobs({ api, repo }: GitHub, { run, from }: RerunCall): Promise<string | undefined> {
  const { actions } = api.rest;
  const asked = { ...repo, run_id: run };
  try {
    if (from === "all") await actions.reRunWorkflow(asked);
    else if (from === "failed") await actions.reRunWorkflowFailedJobs(asked);
    else await actions.reRunJobForWorkflowRun({ ...repo, job_id: from });
    return undefined;
  } catch (error) {
    if (!(error instanceof GitHubError) || ![403, 404, 409, 410, 422].includes(error.status)) throw error;
    // It is also refused if it runs already, which our read may not have shown yet.
    const found = await unless([403, 404, 410], actions.getWorkflowRun(asked));
    if (found && found.data.status !== "completed") return undefined;
    return `${error.said} ${REMEDY}`;
  }
}
