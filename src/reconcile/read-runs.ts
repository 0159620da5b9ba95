import type { Run } from "../gate/record.ts";
import { findJob, stateOf, type WorkflowJob } from "../gate/runs.ts";
import type { Door, Host } from "./host.ts";

/** Logs can be large, and a comment has room for few. */
const MOST_LOGS = 10;

async function withLog(run: Run, host: Host): Promise<Run> {
  const log = run.job === undefined ? null : await host.readLog(run.job);
  // Our own time limit ends a job as a failure. The log may rename one failure as another, and no more.
  const state = run.state === "failed" && log?.detail?.startsWith("timed out") ? "timed-out" : run.state;
  return { ...run, ...log, state };
}

/** Brings runs up to date. A result is the conclusion of a job in the run that we started, and nothing else. */
export async function readRuns(runs: Run[], host: Host, { recheck, ended }: Door): Promise<Run[]> {
  const open = runs.filter(({ state, run }) => state === "running" || (recheck && run !== 0));
  const updates = new Map<Run, Run>();
  let logs = 0;
  for (const id of new Set(open.map(({ run }) => run))) {
    const own = open.filter(({ run }) => run === id);
    let jobs: WorkflowJob[] = await host.readJobs(id);
    const absent = own.filter((run) => run.state === "running" && !findJob(run, jobs));
    const over =
      absent.length > 0 &&
      (ended === id || (await host.hasEnded(id, Math.max(...absent.map(({ attempt }) => attempt)))));
    // The job may have come and gone between the two reads.
    if (over && ended !== id) jobs = await host.readJobs(id);

    for (const run of own) {
      const job = findJob(run, jobs);
      if (!job) {
        if (over && run.state === "running") updates.set(run, { ...run, state: "never-ran" });
      } else if (job.id !== run.job || run.state === "running") {
        const { id, stamp, attempt } = run;
        const next: Run = { id, stamp, attempt, run: run.run, state: stateOf(job) };
        const failed = next.state === "failed" || next.state === "timed-out";
        // A job's link is kept from its end on, so that its start alone is no reason to write.
        const linked = next.state === "running" ? next : { ...next, job: job.id, url: job.url };
        updates.set(run, failed && logs++ < MOST_LOGS ? await withLog(linked, host) : linked);
      }
    }
  }
  return runs.map((run) => updates.get(run) ?? run);
}
