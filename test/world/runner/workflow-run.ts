import { expand, holds } from "./expressions.ts";

const needsOf = (definition) => [definition.needs ?? []].flat();

/** What expressions can see of a run. `run` may lack what it gets only once it is recorded. */
export function contextsOf(repository, occasion, run) {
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

/** One run of a workflow: which of its jobs come next, by `needs`, `if` and `strategy.matrix`. */
export class WorkflowRun {
  /** For each job id in the file, its tasks in this attempt: `{ job, definition, contexts, … }`. */
  #tasks = new Map();
  isCancelled = false;

  constructor(repository, occasion, run) {
    Object.assign(this, { repository, occasion, run, definitions: run.workflow.definition.jobs });
    const title = expand(run.workflow.definition["run-name"], contextsOf(repository, occasion, run));
    if (title) run.title = String(title).trim();
  }

  get tasks() {
    return [...this.#tasks.values()].flat();
  }

  /** Queues the jobs whose turn has come and returns them, or completes the run. */
  advance() {
    const isDone = (id) => this.#tasks.get(id)?.every(({ job }) => job.conclusion);
    const due = Object.keys(this.definitions).find((id) => {
      return !this.#tasks.has(id) && needsOf(this.definitions[id]).every(isDone);
    });
    if (due) {
      this.#tasks.set(due, this.#queue(due));
      return [...this.#tasks.get(due).filter(({ job }) => !job.conclusion), ...this.advance()];
    }
    if (this.run.status !== "completed" && Object.keys(this.definitions).every(isDone)) {
      this.repository.actions.completeRun(this.run, this.isCancelled ? "cancelled" : resultOf(this.tasks));
    }
    return [];
  }

  /** Starts another attempt of the jobs that `isChosen`, and of those that need them. */
  rerun(isChosen, by) {
    const again = new Set(this.tasks.filter(({ job }) => isChosen(job)).map(({ id }) => id));
    for (const id of again) {
      for (const [later, definition] of Object.entries(this.definitions)) {
        if (!needsOf(definition).includes(id)) continue;
        again.add(later);
        this.#tasks.delete(later);
      }
    }
    const kept = this.tasks.filter(({ job }) => !isChosen(job));
    const copies = this.repository.actions.reattempt(
      this.run,
      kept.map(({ job }) => job),
      by,
    );
    this.isCancelled = false;
    for (const [id, tasks] of this.#tasks) {
      const renew = (task) =>
        kept.includes(task) ? { ...task, job: copies[kept.indexOf(task)] } : this.#task(id, task.matrix);
      this.#tasks.set(id, tasks.map(renew));
    }
    return [...this.tasks.filter(({ job }) => !job.conclusion), ...this.advance()];
  }

  #contexts(id) {
    const needs = needsOf(this.definitions[id]).map((needed) => {
      const tasks = this.#tasks.get(needed);
      return [needed, { result: resultOf(tasks), outputs: Object.assign({}, ...tasks.map(({ job }) => job.outputs)) }];
    });
    const contexts = contextsOf(this.repository, this.occasion, this.run);
    return { ...contexts, github: { ...contexts.github, job: id }, needs: Object.fromEntries(needs) };
  }

  #queue(id) {
    const [definition, contexts] = [this.definitions[id], this.#contexts(id)];
    const results = Object.values(contexts.needs).map(({ result }) => result);
    // A job that is skipped has its name as it was written, expressions and all.
    const ended = (conclusion) => [
      { id, job: this.repository.actions.addJob(this.run, { name: definition.name ?? id, conclusion }) },
    ];
    if (!holds(definition.if, contexts, results, this.isCancelled))
      return ended(this.isCancelled ? "cancelled" : "skipped");
    const matrix = Object.entries(expand(definition.strategy?.matrix ?? {}, contexts));
    const combinations = matrix.reduce(
      (rows, [key, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [key]: value }))),
      [{}],
    );
    if (combinations.length === 0 || combinations.length > 256) return ended("failure");
    return combinations.map((combination) => this.#task(id, combination));
  }

  #task(id, matrix) {
    const [definition, contexts] = [this.definitions[id], { ...this.#contexts(id), matrix }];
    const [name, labels] = [
      String(expand(definition.name ?? id, contexts)),
      [expand(definition["runs-on"], contexts)].flat(),
    ];
    const job = this.repository.actions.addJob(this.run, { name, labels });
    const concurrency = expand(definition.concurrency ?? {}, contexts);
    const [workflow, { isFork }] = [this.run.workflow.definition, this.occasion];
    return { id, job, matrix, definition, contexts, concurrency, workflow, isFork, owner: this };
  }
}

function resultOf(tasks) {
  const conclusions = tasks.map(({ job }) => (job.conclusion === "timed_out" ? "failure" : job.conclusion));
  return ["failure", "cancelled", "success"].find((result) => conclusions.includes(result)) ?? "skipped";
}
