import { warning } from "@actions/core";
import { CHECK_NAME } from "../src/gate/pull/check-names.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { unless } from "../src/sync/host/errors.ts";
import type { Host } from "../src/sync/host/host.ts";

/**
 * GitHub may hold a run until a person approves it, as it does Copilot's. A dispatch would run that code all the same.
 * Once the head has our status, a person has let a run through.
 */
export async function watchHeld({ api, repo }: GitHub, host: Host, workflow: string) {
  const asked = { ...repo, workflow_id: workflow, status: "action_required", per_page: 100 } as const;
  const runs = await unless([404], api.paginate(api.rest.actions.listWorkflowRuns, asked));
  return async (number: number, head: string): Promise<boolean> => {
    if (!runs?.some(({ head_sha }) => head_sha === head)) return false;
    const { checks } = await host.readHead(head);
    if (checks.some(({ kind, name }) => kind === "status" && name.startsWith(CHECK_NAME))) return false;
    warning(`GitHub holds the run of #${number}. Someone with write permission can approve it, or comment /verify.`);
    return true;
  };
}
