// For each job that a pull request can start: what its cycle must say, or why it can have none.

import { checkLines, mayFail } from "./check-lines.ts";
import { hasStatusFunction } from "./condition.ts";
import { filtersPaths, type Repository } from "./filter-steps.ts";
import { pullEventOf, reachOfJobs, reachOfWorkflow } from "./job-reach.ts";
import { both } from "./reach.ts";
import { above, at, type Job, textAt, type Workflow, wordsOf } from "./workflow.ts";

export interface Wanted {
  checks: string[];
  /** Its own path filter. Empty if it has none. */
  paths: string[];
  always: boolean;
  required: boolean;
}

export type Finding = { workflow: Workflow; job: Job } & (
  | { wanted: Wanted }
  /** `checksNothing` is a job that nobody would miss among the cycles. */
  | { wanted?: undefined; reason: string; checksNothing?: boolean }
);

const READS_TITLE_OR_COMMITS =
  /pull_request\.(?:title|body|labels|commits)|commit-?(?:lint|(?:message-)?check)|gitlint|semantic-pull-request|conventional-(?:commit|pr)|signed-off-by/i;
const NAMES_TITLE_OR_COMMITS = /\b(?:title|(?<!pre.)commits?|dco|cla)\b/i;
const ACTS =
  /^(?:deploy|publish|release|preview|label(?:l?er)?|triage|notify|comment|assign|greet|auto.?(?:merge|approve))\b/i;
const CHECKS = /test|check|lint|build|verif|valid|dry/i;

export const selects = (job: Job): boolean => job.steps.some((step) => textAt(step, "with", "mode") === "select");

/** It runs whatever became of the jobs above it, looks at their results, and has no use for the code. */
export const sumsUp = (job: Job): boolean =>
  hasStatusFunction(job.condition) &&
  /needs\.[\w*-]+\.result|tojson\(\s*needs\s*\)|failure\(\)/i.test(wordsOf(job)) &&
  job.steps.length > 0 &&
  !/actions\/(?:checkout|download-artifact)@/.test(wordsOf(job));

const onlyFilters = ({ steps }: Job): boolean =>
  steps.some(filtersPaths) &&
  steps.every((step) => filtersPaths(step) || textAt(step, "uses").startsWith("actions/checkout@"));

function whyNoCheck(job: Job, workflow: Workflow, readsPull: boolean): string | null {
  const names = [job.id, job.name].map((name) => name.replaceAll("_", " "));
  if (onlyFilters(job)) return "It only tells other jobs which paths changed.";
  if (sumsUp(job)) return "It only sums up the jobs that it needs.";
  if (pullEventOf(workflow) === "pull_request_target" && !readsPull)
    return "It runs on pull_request_target, which does not test the change.";
  if (names.some((name) => ACTS.test(name)) && !names.some((name) => CHECKS.test(name)))
    return "By its name, it publishes or reports something, and is no check.";
  return null;
}

export function survey(workflow: Workflow, all: Workflow[], repository: Repository): Finding[] {
  const started = reachOfWorkflow(workflow, repository);
  if (started.kind === "never") return [];
  const { ofJob, isRuledOut } = reachOfJobs(workflow, repository);

  const find = (job: Job): Finding => {
    const none = (reason: string, checksNothing = false) => ({ workflow, job, reason, checksNothing });
    const always =
      READS_TITLE_OR_COMMITS.test(wordsOf(job)) ||
      NAMES_TITLE_OR_COMMITS.test(`${job.id} ${job.name}`.replaceAll("_", " "));
    const idle = whyNoCheck(job, workflow, always);
    if (idle) return none(idle, true);
    if ([job, ...above(job, workflow)].some(({ condition }) => condition.includes(".outputs.skipped")))
      return none("It is left out with other cycles. Write its cycle, and add that to the conditions above it.");
    const reach = both(started, ofJob(job));
    if (reach.kind === "never") return none("It does not run when all goes well.", true);
    if (reach.kind === "unknown") return none(reach.why);
    if (at(job.data, "environment") !== undefined) return none("It uses an environment, which may hold it back.");
    const checks = checkLines(job, workflow, all, repository);
    if (checks.length === 0)
      return none(
        `No job of ${textAt(job.data, "uses")} is known to run every time. Name one as "Check: ${job.name} / JOB".`,
      );
    const paths = reach.kind === "paths" ? reach.globs : [];
    return { workflow, job, wanted: { checks, paths, always, required: !mayFail(job) } };
  };
  return workflow.jobs.filter((job) => !selects(job) && !isRuledOut(job)).map(find);
}
