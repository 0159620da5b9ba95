import { expand } from "./expressions.ts";
import { JobGraph } from "./job-graph.ts";

/** What expressions can see of a run. */
function contextsOf(repository, occasion, run) {
  const { github } = repository;
  const { payload } = run.cause;
  const api = github.isEnterprise ? `${github.url}/api` : github.url;
  return {
    github: {
      event: payload,
      event_name: occasion.event,
      sha: occasion.source,
      ref: occasion.ref,
      ref_name: occasion.ref.replace(/^refs\/\w+\//, ""),
      head_ref: payload.pull_request?.head.ref ?? "",
      base_ref: payload.pull_request?.base.ref ?? "",
      actor: run.by,
      triggering_actor: run.triggeredBy,
      repository: repository.fullName,
      repository_id: String(repository.id),
      repository_owner: repository.owner,
      run_id: String(run.id),
      run_number: String(run.number),
      run_attempt: String(run.attempt),
      workflow: run.workflow.name,
      workflow_ref: `${repository.fullName}/${run.workflow.path}@${occasion.ref}`,
      workflow_sha: occasion.source,
      server_url: github.url,
      api_url: github.isEnterprise ? `${api}/v3` : api,
      graphql_url: `${api}/graphql`,
    },
    inputs: payload.inputs ?? {},
    vars: repository.settings.variables,
  };
}

/** One run of a workflow, through all its attempts. */
export class WorkflowRun {
  isCancelled = false;

  constructor(repository, occasion, run) {
    Object.assign(this, { repository, occasion, run });
    const { definition } = run.workflow;
    this.graph = new JobGraph(this, definition);
    this.concurrency = expand(definition.concurrency ?? {}, this.contexts);
    const title = expand(definition["run-name"], this.contexts);
    if (title) run.title = String(title).trim();
  }

  get contexts() {
    return contextsOf(this.repository, this.occasion, this.run);
  }

  /** Queues the jobs whose turn has come and returns them, or completes the run. */
  advance() {
    const due = this.graph.advance();
    if (this.run.status !== "completed" && this.graph.isDone) {
      this.repository.actions.completeRun(this.run, this.isCancelled ? "cancelled" : this.graph.result);
    }
    return due;
  }

  /** Opens another attempt, for the jobs that `isChosen` and those that need them. `advance` then queues them. */
  reopen(isChosen, by) {
    const { actions } = this.repository;
    actions.reattempt(this.run, by);
    this.isCancelled = false;
    this.graph.forget(isChosen);
    for (const task of this.graph.tasks) task.job = actions.keepJob(this.run, task.job);
  }
}
