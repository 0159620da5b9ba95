// Which jobs of a workflow `mode: select` may leave out, and the `needs` and `if` that each job then has.

import { hasStatusFunction, withoutStrings } from "./condition.ts";
import { type Finding, sumsUp } from "./survey.ts";
import { above, at, below, entriesOf, type Job, textsOf, type Workflow, wordsOf } from "./workflow.ts";

export interface Rewrite {
  job: Job;
  /** To add to its own. */
  needs: string[];
  /** All must hold. */
  tests: string[];
}

/** For each job that selection decides, the ids of its cycles. */
export type Selectable = Map<Job, string[]>;

/** It objects to a failure, and cannot tell a skip from a success. */
const acceptsSkips = (job: Job): boolean =>
  sumsUp(job) && /failure/.test(wordsOf(job)) && !/success|skipped|tojson\(\s*needs|\.outputs\b/i.test(wordsOf(job));

/** Why a job must run even if its cycle is not selected. */
function whyKept(job: Job, workflow: Workflow, findings: Finding[], selectable: Selectable, all: Workflow[]) {
  const runs = (one: Job) => findings.some((finding) => finding.job === one);
  const isFollowed = all.some(({ on }) => textsOf(at(on.get("workflow_run"), "workflows")).includes(workflow.name));
  for (const one of [job, ...below(job, workflow).filter(runs)]) {
    const who = one === job ? "it" : `${one.id} needs it and`;
    if (/codeql-action\/(?:analyze|upload-sarif)|"security-events":"write"/.test(wordsOf(one)))
      return `${who} reports to code scanning, which may wait for its results`;
    if (isFollowed && wordsOf(one).includes("upload-artifact")) return `${who} uploads what another workflow may read`;
    if (selectable.has(one) || acceptsSkips(one)) continue;
    return sumsUp(one)
      ? `${who} may take a skip for a failure. Let that job fail only on "failure" and "cancelled", and run this again`
      : `${who} is not left to selection`;
  }
  return null;
}

/** The jobs that may be left out, and the reasons for those that may not. */
export function sortJobs(workflow: Workflow, findings: Finding[], selectable: Selectable, all: Workflow[]) {
  const reasons = workflow.jobs
    .filter((job) => selectable.has(job))
    .map((job) => ({ job, why: whyKept(job, workflow, findings, selectable, all) }));
  return { free: reasons.filter(({ why }) => !why).map(({ job }) => job), kept: reasons.filter(({ why }) => why) };
}

/** A call, or a matrix of any kind, is taken for more than one job. */
export const isSeveral = ([job, ...more]: Job[]): boolean =>
  more.length > 0 ||
  at(job?.data, "uses") !== undefined ||
  typeof at(job?.data, "strategy", "matrix") === "string" ||
  entriesOf(at(job?.data, "strategy", "matrix")).some(([, values]) => !Array.isArray(values) || values.length > 1);

const grouped = (test: string) => (withoutStrings(test).includes("||") ? `(${test})` : test);

/**
 * GitHub's own test is that every job above has succeeded, and the select job is now among them. So the test is spelled
 * out without it. A job's success vouches for those above it, unless it has a status function.
 */
function ownTests(job: Job, workflow: Workflow): Omit<Rewrite, "job"> {
  const { condition } = job;
  const isSpelledOut = hasStatusFunction(condition);
  if (isSpelledOut && !/\bsuccess\s*\(/i.test(withoutStrings(condition))) return { needs: [], tests: [condition] };
  const unvouched = above(job, workflow).flatMap((one) => (hasStatusFunction(one.condition) ? one.needs : []));
  const needs = [...new Set(unvouched)].filter((id) => !job.needs.includes(id));
  const success = ["!cancelled()", ...[...job.needs, ...needs].map((id) => `needs.${id}.result == 'success'`)];
  if (!isSpelledOut) return { needs, tests: [...success, condition].filter(Boolean) };
  const spelled = condition.replace(
    /('[^']*')|\bsuccess\s*\(\s*\)/gi,
    (_, text) => text ?? `(${success.join(" && ")})`,
  );
  return { needs, tests: [spelled] };
}

export function planRewrites(workflow: Workflow, free: Job[], selectable: Selectable, selectJob: string): Rewrite[] {
  return workflow.jobs.flatMap((job) => {
    const isFree = free.includes(job);
    if (!isFree && !above(job, workflow).some((one) => free.includes(one))) return [];
    const { needs, tests } = ownTests(job, workflow);
    if (!isFree)
      return tests[0] === job.condition && tests.length === 1 ? [] : { job, needs, tests: tests.map(grouped) };
    // It also runs for the sake of each job that needs it.
    const ids = new Set([job, ...below(job, workflow)].flatMap((one) => selectable.get(one) ?? []));
    const skipped = `fromJSON(needs.${selectJob}.outputs.skipped || '[]')`;
    const wanted = [...ids].map((id) => `!contains(${skipped}, '${id.replaceAll("'", "''")}')`).join(" || ");
    return { job, needs: [selectJob, ...needs], tests: [...tests.map(grouped), ids.size > 1 ? `(${wanted})` : wanted] };
  });
}
