// When a job runs, by its workflow's triggers, its own `if` and the jobs that it needs.

import { attempt } from "../../../base/attempt.ts";
import { clip } from "../../../base/text.ts";
import { lastMatch, negated } from "../../../rules/ci/trigger-filters.ts";
import { type Facts, hasStatusFunction, parseCondition, reachOfCondition } from "./condition.ts";
import { outputFilter, type Repository } from "./filter-steps.ts";
import { asPaths, GITHUB } from "./path-filters.ts";
import { ALWAYS, both, NEVER, type Reach, unknown } from "./reach.ts";
import { above, at, type Job, textsOf, type Workflow } from "./workflow.ts";

export const pullEventOf = ({ on }: Workflow): string | undefined =>
  ["pull_request", "pull_request_target"].find((event) => on.has(event));

const filtersOf = (workflow: Workflow): unknown => workflow.on.get(pullEventOf(workflow) ?? "");

/** A filter and its `-ignore` form as one list. Empty if there is neither. */
export function filterOn(workflow: Workflow, key: "paths" | "branches"): string[] {
  const ignored = textsOf(at(filtersOf(workflow), `${key}-ignore`));
  return ignored.length > 0 ? ["**", ...ignored.map(negated)] : textsOf(at(filtersOf(workflow), key));
}

export function reachOfWorkflow(workflow: Workflow, { defaultBranch, files }: Repository): Reach {
  if (!pullEventOf(workflow)) return NEVER;
  const types = textsOf(at(filtersOf(workflow), "types"));
  const lacking = ["opened", "synchronize"].filter((type) => types.length > 0 && !types.includes(type));
  if (lacking.length > 0) return unknown(`Its "types:" lack ${lacking.join(" and ")}, so some commits get no run.`);
  const [branches, paths] = [filterOn(workflow, "branches"), filterOn(workflow, "paths")];
  const read = () => {
    if (branches.length > 0 && !lastMatch(branches)(defaultBranch))
      return unknown(`It does not run for pull requests into ${defaultBranch}.`);
    return paths.length > 0 ? asPaths(paths, GITHUB, files) : ALWAYS;
  };
  return attempt(read) ?? unknown('A pattern under "on:" cannot be read.');
}

function valuesOn(workflow: Workflow, { name }: Repository): Facts["values"] {
  const event = pullEventOf(workflow);
  // Without this type, a job that a draft skipped does not come when the draft is ready.
  const hearsReady = textsOf(at(filtersOf(workflow), "types")).includes("ready_for_review");
  return {
    "github.event_name": event,
    "github.event.head_commit.message": null,
    ...(event === "pull_request" && { "github.ref": "refs/pull/1/merge", "github.ref_type": "branch" }),
    ...(name && { "github.repository": name, "github.repository_owner": name.split("/")[0] }),
    ...(hearsReady && { "github.event.pull_request.draft": false }),
  };
}

/** `trigger` is the workflow that the event starts, which for a called workflow is another. */
export function reachOfJobs(workflow: Workflow, repository: Repository, trigger = workflow) {
  const values = valuesOn(trigger, repository);
  const known = new Map<Job, Reach>();

  const ofIf = ({ condition }: Job, facts: Facts): Reach => {
    const otherwise = unknown(`A cycle cannot mirror "if: ${clip(condition, 100)}".`);
    const parsed = parseCondition(condition);
    return parsed ? reachOfCondition(parsed, facts, otherwise) : otherwise;
  };

  const choice: Facts["choice"] = (path) => {
    const [context, id, field, output = ""] = path.split(".");
    const job = workflow.jobs.find((one) => context === "needs" && one.id === id);
    if (job && field === "result") return { values: ["success", "skipped"], first: ofNeeded(job) };
    const filter = job && field === "outputs" && attempt(() => outputFilter(job, output, repository));
    return job && filter ? { values: ["true", "false"], first: both(ofNeeded(job), filter) } : null;
  };

  function ofNeeded(job: Job): Reach {
    const reach = ofJob(job);
    return reach.kind === "unknown" ? unknown(`It needs ${job.id}, which does not run on every pull request.`) : reach;
  }

  function ofJob(job: Job): Reach {
    const kept = known.get(job);
    if (kept) return kept;
    known.set(job, unknown("It needs itself."));
    const status = { always: true, success: true, failure: false, cancelled: false };
    const needsAll = !hasStatusFunction(job.condition) || /\bsuccess\s*\(/i.test(job.condition);
    const reach = [ofIf(job, { values, status, choice }), ...(needsAll ? above(job, workflow).map(ofNeeded) : [])];
    known.set(job, reach.reduce(both));
    return reach.reduce(both);
  }

  /** No result of another job could make it run on a pull request. */
  const isRuledOut = (job: Job): boolean =>
    ofIf(job, { values, status: {}, choice: () => null }).kind === "never" ||
    (!hasStatusFunction(job.condition) &&
      above(job, workflow).some((one) => ofJob(one).kind === "never" && !hasStatusFunction(one.condition)));

  return { ofJob, isRuledOut };
}
