// What a job's `Check:` lines say. A skipped called job blocks, so only those that always run are named.

import { posix } from "node:path";
import { fits, patternOf } from "../../../rules/ci/job.ts";
import type { Repository } from "./filter-steps.ts";
import { reachOfJobs } from "./job-reach.ts";
import { at, type Job, textAt, type Workflow } from "./workflow.ts";

/** As on GitHub. */
const DEEPEST_CALL = 10;

export const mayFail = (job: Job): boolean => !/^(?:false)?$/i.test(textAt(job.data, "continue-on-error"));

export const calledBy = (job: Job, all: Workflow[]): Workflow | undefined =>
  all.find(({ file }) => `./${file}` === textAt(job.data, "uses"));

function namePattern({ name, data }: Job): string {
  const getsSuffix = at(data, "strategy", "matrix") !== undefined && !/\$\{\{[^}]*\bmatrix\b/.test(name);
  return `${name.replace(/\$\{\{.*?\}\}/gs, "*")}${getsSuffix ? " (*)" : ""}`;
}

/** Empty if no check of the job is sure to come. */
export function checkLines(job: Job, workflow: Workflow, all: Workflow[], repository: Repository): string[] {
  const checksOf = (one: Job, sure: boolean, depth: number): { name: string; sure: boolean }[] => {
    const name = namePattern(one);
    if (at(one.data, "uses") === undefined) return [{ name, sure }];
    const called = calledBy(one, all);
    if (!called || depth > DEEPEST_CALL) return [{ name: `${name} / *`, sure: false }];
    const { ofJob } = reachOfJobs(called, repository, workflow);
    return called.jobs
      .flatMap((inner) => checksOf(inner, sure && ofJob(inner).kind === "always" && !mayFail(inner), depth + 1))
      .map((check) => ({ ...check, name: `${name} / ${check.name}` }));
  };
  const checks = checksOf(job, true, 0);
  const unsure = checks.filter(({ sure }) => !sure);
  if (unsure.length === 0) return [`${posix.basename(workflow.file)} / ${job.id}`];
  return checks
    .map(({ name }) => name)
    .filter((name) => !unsure.some((other) => fits(patternOf(name), other.name) || fits(patternOf(other.name), name)));
}
