import * as q from "../../../generated/queries.ts";
import { TESTED_MERGE } from "../../render/job-log.ts";
import { unless } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, onCommit } from "../api/graphql.ts";

/** The log only says where to look. The commit that it names must be a merge of this head. */
export async function readTestedBase({ api, repo }: GitHub, ask: Ask, job: number, head: string) {
  const log = await unless([403, 404, 410], api.rest.actions.downloadJobLogsForWorkflowRun({ ...repo, job_id: job }));
  const merge = new RegExp(`^\\S* ?${TESTED_MERGE} ([0-9a-f]{40,64})\\r?$`, "m").exec(String(log?.data))?.[1];
  const [base, merged] = (merge && (await ask(onCommit(merge, q.parents())))?.parents.nodes) || [];
  return base && merged?.oid === head ? base.oid : null;
}
