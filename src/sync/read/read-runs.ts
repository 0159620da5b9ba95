import { clip } from "../../base/text.ts";
import type { Evidence, Run } from "../../gate/record/record.ts";
import { findJob, stateOf, type WorkflowJob } from "../../gate/requirements/command.ts";
import { proofOf } from "../../gate/requirements/fails-before.ts";
import { mergeOf } from "../../gate/requirements/merge.ts";
import type { JobLog } from "../../render/job-log.ts";
import { describeNotKept } from "../../render/sentences/evidence.ts";
import { DROPPED_OUTPUT } from "../../render/sentences/results.ts";
import type { Door } from "../host/door.ts";
import type { Host } from "../host/host.ts";

/** Logs can be large, and a comment has room for few. */
const MOST_LOGS = 10;
/** Of passes that may have left evidence. Each can take two requests. */
const MOST_EVIDENCE = 30;

/** The log gives only a name. The link is to what GitHub has under it, in the job's own run. */
async function withFiles(
  { shown, evidence }: JobLog,
  run: Run,
  job: WorkflowJob,
  host: Host,
): Promise<Evidence | undefined> {
  if (!shown) return evidence;
  const artifact = await host.findArtifact(run.run, shown.name);
  if (artifact === null) return { ...evidence, notes: [describeNotKept(job.steps), ...(evidence?.notes ?? [])] };
  const url = `${job.url.replace(/\/jobs?\/\d+$/, "")}/artifacts/${artifact}`;
  return { ...evidence, files: { artifact, url, count: shown.count } };
}

async function withLog(run: Run, job: WorkflowJob, host: Host): Promise<Run> {
  const said = await host.readLog(job.id);
  const { timedOut, flaky, conflict, shown: _, ...rest } = said ?? {};
  const log = { ...rest, evidence: said ? await withFiles(said, run, job, host) : undefined };
  if (run.state === "passed") return { ...run, flaky, evidence: log.evidence };
  // Only a merge that GitHub lists as failed wrote its log before any of the pull request's code ran.
  if (run.merge === "failed") return { ...run, ...log, conflict };
  // Our own time limit ends a job as a failure. The log may rename one failure as another, and no more.
  return { ...run, ...log, state: timedOut ? "timed-out" : run.state };
}

interface Reading extends Pick<Door, "recheck" | "ended" | "planFailed"> {
  /** Somebody asks for a rerun. GitHub can show a job as unfinished for ever, long after its run has ended. */
  doubted?: boolean;
}

/** The jobs of one workflow run, and whether those of `runs` that have no result will never get one. */
async function readJobs(id: number, runs: Run[], host: Host, { ended, doubted }: Reading) {
  const jobs = await host.readJobs(id);
  const attempts = runs.flatMap((run) => {
    const job = findJob(run, jobs);
    if (!job) return run.state === "running" ? [run.attempt] : [];
    return doubted && job.conclusion === null ? [job.attempt] : [];
  });
  if (attempts.length === 0) return { jobs, over: false };
  if (ended === id) return { jobs, over: true };
  const over = await host.hasEnded(id, Math.max(...attempts));
  // A job may have come and gone between the two reads.
  return { jobs: over ? await host.readJobs(id) : jobs, over };
}

function withJob(started: Run, job: WorkflowJob & { leg?: string }): Run {
  const { id, stamp, key, run, attempt, base, retries, leavesEvidence } = started;
  const next: Run = { id, stamp, key, run, attempt, base, retries, leavesEvidence, state: stateOf(job) };
  // A job's link is kept from its end on, so that its start alone is no reason to write.
  if (next.state === "running") return next;
  const bySteps = { merge: base && mergeOf(job), proof: leavesEvidence ? proofOf(job) : undefined };
  return { ...next, job: job.id, url: job.url, leg: job.leg && clip(job.leg, 150), ...bySteps };
}

/** Brings runs up to date. A result is the conclusion of a job in the run that we started, and nothing else. */
export async function readRuns(runs: Run[], host: Host, reading: Reading): Promise<Run[]> {
  const readsAll = reading.recheck || reading.doubted;
  const open = runs.filter(({ state, run }) => state === "running" || (readsAll && run !== 0));
  const updates = new Map<Run, Run>();
  let [logs, passes] = [0, 0];
  const tellsMore = (pass: Run) => pass.retries !== undefined || (pass.leavesEvidence && passes++ < MOST_EVIDENCE);
  for (const id of new Set(open.map(({ run }) => run))) {
    const own = open.filter(({ run }) => run === id);
    const { jobs, over } = await readJobs(id, own, host, reading);
    // A job that is given no matrix is skipped, under its name as the workflow spells it.
    const noMatrix =
      reading.ended === id && !reading.planFailed && jobs.some(({ name }) => /^cycle \S*\s?matrix\./.test(name));
    const why = noMatrix && { detail: `The \`run\` job got no \`cycles\`. ${DROPPED_OUTPUT}` };
    for (const run of own) {
      const job = findJob(run, jobs);
      const isLost = !job || (reading.doubted && job.conclusion === null);
      if (over && isLost && run.state === "running") updates.set(run, { ...run, state: "never-ran", ...why });
      else if (job && (job.id !== run.job || run.state === "running")) {
        const next = withJob(run, job);
        const failed = next.state === "failed" || next.state === "timed-out";
        const isRead = failed ? logs++ < MOST_LOGS : next.state === "passed" && tellsMore(next);
        updates.set(run, isRead ? await withLog(next, job, host) : next);
      }
    }
  }
  return runs.map((run) => updates.get(run) ?? run);
}
