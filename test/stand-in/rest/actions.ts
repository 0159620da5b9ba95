import { found, Refusal } from "../refusal.ts";
import { jobShape, runShape, workflowShape } from "../shapes.ts";

function findRun({ repository, needs }, id, level = "read") {
  needs("actions", level);
  return found(repository.actions.runs.find((run) => run.id === id));
}

function findJob(repository, id) {
  return found(repository.actions.runs.flatMap((run) => run.jobs).find((job) => job.id === id));
}

function listRuns({ workflow_id, event, status, head_sha, branch }, { repository, needs, page }) {
  needs("actions", "read");
  const workflow = workflow_id && repository.actions.workflow(workflow_id);
  const runs = repository.actions.runs
    .filter((run) => !workflow || run.workflow.id === workflow.id)
    .filter((run) => event === undefined || run.event === event)
    .filter((run) => status === undefined || [run.status, run.conclusion].includes(status))
    .filter((run) => head_sha === undefined || run.sha === head_sha)
    .filter((run) => branch === undefined || run.branch === branch)
    .reverse();
  return { total_count: runs.length, workflow_runs: page(runs).map((run) => runShape(repository, run)) };
}

function listJobs({ repository, page }, run, attempt) {
  const jobs = run.jobs.filter((job) => attempt === undefined || job.attempt === attempt);
  return { total_count: jobs.length, jobs: page(jobs).map((job) => jobShape(repository, run, job)) };
}

function rerun({ github, caller }, run, which) {
  github.runner.rerun(run, which, caller.login);
  return {};
}

/** Where the redirect for a job's log leads. It takes no token. */
export function downloadLog(github, path) {
  const [, , owner, name, id] = path.split("/");
  return { body: Buffer.from(`\uFEFF${findJob(found(github.repository(`${owner}/${name}`)), Number(id)).log}`) };
}

function findArtifact(repository, id) {
  return found(repository.actions.artifacts.find((artifact) => artifact.id === id));
}

/** Where the redirect for an artifact leads. It takes no token. */
export function downloadArtifact(github, path) {
  const [, , owner, name, id] = path.split("/");
  return { body: findArtifact(found(github.repository(`${owner}/${name}`)), Number(id)).bytes };
}

export const actions = {
  "actions/list-workflow-run-artifacts"({ run_id, name }, context) {
    const run = findRun(context, run_id);
    const artifacts = context.repository.actions.artifacts
      .filter((artifact) => artifact.run === run && (name === undefined || artifact.name === name))
      .map(({ id, name, bytes, expired }) => ({ id, name, size_in_bytes: bytes.length, expired }));
    return { total_count: artifacts.length, artifacts: context.page(artifacts) };
  },

  "actions/download-artifact"({ artifact_id }, { github, repository, needs, reply }) {
    needs("actions", "read");
    if (findArtifact(repository, artifact_id).expired) throw new Refusal(410, "Artifact has expired");
    reply.headers.location = `${github.url}/_artifacts/${repository.fullName}/${artifact_id}`;
  },

  "actions/list-repo-workflows"(_, { repository, needs, page }) {
    needs("actions", "read");
    const workflows = repository.actions.workflows();
    return { total_count: workflows.length, workflows: page(workflows).map(workflowShape) };
  },

  "actions/get-workflow"({ workflow_id }, { repository, needs }) {
    needs("actions", "read");
    return workflowShape(repository.actions.workflow(workflow_id));
  },

  "actions/enable-workflow"({ workflow_id }, { repository: { actions }, needs }) {
    needs("actions", "write");
    actions.disabled.delete(actions.workflow(workflow_id).file);
  },

  "actions/disable-workflow"({ workflow_id }, { repository: { actions }, needs }) {
    needs("actions", "write");
    actions.disabled.add(actions.workflow(workflow_id).file);
  },

  "actions/create-workflow-dispatch"({ workflow_id }, { github, repository, caller, body, needs, reply }) {
    needs("actions", "write");
    const { id } = repository.actions.dispatch(workflow_id, { ...body, by: caller.login });
    if (!body.return_run_details) {
      reply.status = 204;
      return undefined;
    }
    const run_url = `${github.url}/repos/${repository.fullName}/actions/runs/${id}`;
    return { workflow_run_id: id, run_url, html_url: `${repository.url}/actions/runs/${id}` };
  },

  "actions/list-workflow-runs": listRuns,
  "actions/list-workflow-runs-for-repo": listRuns,

  "actions/get-workflow-run": ({ run_id }, context) => runShape(context.repository, findRun(context, run_id)),

  "actions/get-workflow-run-attempt"({ run_id, attempt_number }, context) {
    const run = findRun(context, run_id);
    return runShape(context.repository, found([...(run.earlierAttempts ?? []), run][attempt_number - 1]));
  },

  "actions/re-run-workflow": ({ run_id }, context) => rerun(context, findRun(context, run_id, "write"), "all"),

  "actions/re-run-workflow-failed-jobs"({ run_id }, context) {
    const run = findRun(context, run_id, "write");
    if (["success", "skipped"].includes(run.conclusion)) throw new Refusal(403, "This workflow run cannot be retried");
    return rerun(context, run, "failed");
  },

  "actions/re-run-job-for-workflow-run"({ job_id }, context) {
    const { repository, needs } = context;
    needs("actions", "write");
    const job = findJob(repository, job_id);
    const run = repository.actions.runs.find(({ jobs }) => jobs.includes(job));
    if (job.attempt !== run.attempt) throw new Refusal(403, "Only jobs from the current attempt can be re-run");
    return rerun(context, run, job);
  },

  "actions/cancel-workflow-run"({ run_id }, context) {
    const run = findRun(context, run_id, "write");
    if (run.status === "completed") throw new Refusal(409, "Cannot cancel a workflow run that is completed.");
    context.github.runner.cancel(run);
    return {};
  },

  "actions/list-jobs-for-workflow-run"({ run_id, filter }, context) {
    const run = findRun(context, run_id);
    return listJobs(context, run, filter === "all" ? undefined : run.attempt);
  },

  "actions/list-jobs-for-workflow-run-attempt"({ run_id, attempt_number }, context) {
    return listJobs(context, findRun(context, run_id), attempt_number);
  },

  "actions/download-job-logs-for-workflow-run"({ job_id }, { github, repository, needs, reply }) {
    needs("actions", "read");
    const job = findJob(repository, job_id);
    found(job.status === "completed" && job.log !== "" ? job : undefined);
    reply.headers.location = `${github.url}/_logs/${repository.fullName}/${job_id}`;
  },
};
