import { unless } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";

/** The run may have ended meanwhile, or be gone. */
export const cancelRun = ({ api, repo }: GitHub, run: number): Promise<unknown> =>
  unless([404, 409], api.rest.actions.cancelWorkflowRun({ ...repo, run_id: run }));
