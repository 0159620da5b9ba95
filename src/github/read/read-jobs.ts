import { readJobLog } from "../../render/job-log.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";

const LOG_TAIL_BYTES = 128 * 1024;

export const jobsOn = ({ api, repo }: GitHub): Pick<Host, "readJobs" | "hasEnded" | "readLog" | "findArtifact"> => ({
  async readJobs(run) {
    const asked = { ...repo, run_id: run, filter: "all", per_page: 100 } as const;
    const jobs = await unless([404, 410], api.paginate(api.rest.actions.listJobsForWorkflowRun, asked));
    return (jobs ?? []).map(({ id, name, labels, run_attempt = 1, status, conclusion, html_url, steps }) => ({
      id,
      name,
      labels,
      attempt: run_attempt,
      conclusion: status === "completed" ? (conclusion ?? "lost") : null,
      url: html_url ?? "",
      steps: steps?.map(({ name, conclusion }) => ({ name, conclusion })),
    }));
  },

  async hasEnded(run, attempt) {
    const found = await unless([404, 410], api.rest.actions.getWorkflowRun({ ...repo, run_id: run }));
    return !found || found.data.status === "completed" || (found.data.run_attempt ?? 1) > attempt;
  },

  /** For display only, like a log. */
  async findArtifact(run, name) {
    const found = await api.rest.actions.listWorkflowRunArtifacts({ ...repo, run_id: run, name }).catch(() => null);
    return found?.data.artifacts[0]?.id ?? null;
  },

  /** Streamed, since a log can be gigabytes. It is for display only, so one that cannot be had holds nothing up. */
  async readLog(job) {
    try {
      const asked = { ...repo, job_id: job, request: { parseSuccessResponseBody: false } };
      const { data } = await api.rest.actions.downloadJobLogsForWorkflowRun(asked);
      let tail = Buffer.alloc(0);
      for await (const chunk of data as AsyncIterable<Uint8Array>)
        tail = Buffer.concat([tail, chunk]).subarray(-LOG_TAIL_BYTES);
      return readJobLog(tail.toString());
    } catch {
      return null;
    }
  },
});
