import type { CiJob } from "../../rules/ci/job.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Selection } from "../../select/selection.ts";

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** A job that calls a workflow of this repository stands for that workflow's jobs. GitHub nests ten deep at most. */
function sizeOf(job: CiJob, all: CiJob[], callers: string[] = []): number {
  const isCalled = ({ file }: CiJob) => job.calls && job.steps[0] === `./${file}` && !callers.includes(file);
  const called = callers.length < 10 ? all.filter(isCalled) : [];
  return job.legs * Math.max(1, sum(called.map((inner) => sizeOf(inner, all, [...callers, inner.file]))));
}

/**
 * How many jobs these changes would have had without selection, and how many of them it leaves out. Those are each
 * `Run:` cycle's, and those of the workflows that make a cycle's check on a pull request.
 */
export function countJobs(cycles: Cycle[], workflowJobs: CiJob[], changes: Selection[][]) {
  const onPulls = cycles.filter(({ everyMs, when, paths }) => everyMs === null || when !== null || paths.length > 0);
  const files = new Set(onPulls.flatMap((cycle) => cycle.jobs.map(({ file }) => file)));
  const jobs = workflowJobs.filter(
    ({ file, events, selects }) =>
      files.has(file) && !selects && events.some((event) => /^(?:pull_request|push)/.test(event)),
  );
  // What a job's own path filter leaves out is not selection's saving.
  const sizes = new Map(jobs.map((job) => [job, job.filtered ? 0 : sizeOf(job, workflowJobs)]));
  const count = (some: Cycle[], ofWorkflows: CiJob[]) =>
    some.filter(({ run }) => run.length > 0).length + sum(ofWorkflows.map((job) => sizes.get(job) ?? 0));

  const kept = changes.map((selections) => {
    const selected = onPulls.filter((cycle) => selections.some(({ id, selected }) => selected && id === cycle.id));
    const isOf = (some: Cycle[], job: CiJob) => some.some((cycle) => cycle.jobs.includes(job));
    // A job that no cycle names always runs, and so does whatever a running job needs.
    const wanted = jobs.filter((job) => isOf(selected, job) || !isOf(onPulls, job));
    const isNeeded = (job: CiJob) => wanted.some(({ file, needs }) => file === job.file && needs.includes(job.id));
    return count(
      selected,
      jobs.filter((job) => wanted.includes(job) || isNeeded(job)),
    );
  });
  const all = count(onPulls, jobs) * changes.length;
  return { all, saved: all - sum(kept) };
}
