import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../base/duration.ts";
import { UserError } from "../../../base/problem.ts";
import { unless } from "../../../sync/host/errors.ts";
import { type Place, posting, type Step } from "./step.ts";

/** About three minutes in all. */
const WAITS = [1, 1, 2, 3, ...Array<number>(35).fill(5)].map((seconds) => seconds * SECOND);

/** A check that is required before the gate has been seen to work could block every pull request. */
export async function runOnce({ github, main, setup }: Place): Promise<Step[]> {
  if (setup.app) return [];
  const { api, repo } = github;
  const file = posix.basename(setup.path);
  const workflow = { ...repo, workflow_id: file };
  const dispatch = posting(github, `actions/workflows/${file}/dispatches`, { ref: main, inputs: { pr: "all" } });
  const text = "Run the gate for the pull requests that are open, and wait until that run has succeeded.";
  const found = await unless([403, 404], api.rest.actions.getWorkflow(workflow));
  if (!found)
    return [{ text: `${text} Your token may not see the workflow, so ask an admin.`, command: dispatch.command }];
  if (found.data.state !== "active")
    return [{ text: `Enable ${file}, which is disabled.`, command: `gh workflow enable ${file}` }];

  const list = async (status?: "success") =>
    (await api.rest.actions.listWorkflowRuns({ ...workflow, event: "workflow_dispatch", status, per_page: 100 })).data
      .workflow_runs;
  if ((await list("success")).length > 0) return [];

  async function take() {
    const earlier = new Set((await list()).map(({ id }) => id));
    await dispatch.take();
    for (const wait of WAITS) {
      await sleep(wait);
      // The runs that it starts in turn fail if a cycle does.
      const runs = (await list()).filter(({ id }) => !earlier.has(id));
      if (runs.some(({ conclusion }) => conclusion === "success")) return;
      if (runs[0] && runs.every(({ status }) => status === "completed"))
        throw new UserError(`The run did not succeed: ${runs[0].html_url}`, "Read its log, and then run this again.");
    }
    throw new UserError("The run has not ended yet.", "Run this again when it has.");
  }
  return [{ text, command: dispatch.command, take }];
}
