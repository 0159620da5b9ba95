import { parse } from "yaml";
import { ACTIONS_APP } from "../access.ts";
import { found, Refusal } from "../refusal.ts";
import { jobShape, runShape, workflowShape } from "../shapes.ts";

const FOLDER = ".github/workflows";
const RERUN_MS = 30 * 24 * 3_600_000;
const MOST_RERUNS = 50;
const definitions = new Map();

/** Workflows, and the record of their runs and jobs. Running them is left to whoever listens for events. */
export class Actions {
  runs = [];
  artifacts = [];
  /** File names of the workflows that are switched off. */
  disabled = new Set();
  #ids = new Map();

  constructor(repository) {
    this.repository = repository;
  }

  workflows(commit = this.repository.tip()) {
    const { objects, github } = this.repository;
    const files = objects.at(commit, FOLDER)?.entries.filter(({ name }) => /\.ya?ml$/.test(name)) ?? [];
    return files.map(({ name: file, oid }) => {
      if (!definitions.has(oid)) definitions.set(oid, parse(objects.get(oid).bytes.toString()) ?? {});
      if (!this.#ids.has(file)) this.#ids.set(file, github.nextId());
      const [definition, path] = [definitions.get(oid), `${FOLDER}/${file}`];
      const state = this.disabled.has(file) ? "disabled_manually" : "active";
      const name = definition.name ?? path;
      return { id: this.#ids.get(file), file, path, name, state, definition, triggers: triggersOf(definition.on) };
    });
  }

  workflow(idOrFile, commit) {
    return found(this.workflows(commit).find(({ id, file }) => [String(id), file].includes(String(idOrFile))));
  }

  /** Returns the new run, which is queued. Its `cause` is the event that a runner is to act on. */
  dispatch(idOrFile, { ref = this.repository.defaultBranch, inputs = {}, by }) {
    const { file, state } = this.workflow(idOrFile);
    const branch = ref.replace(/^refs\/heads\//, "");
    const sha = this.repository.tip(branch);
    if (!sha) throw new Refusal(422, `No ref found for: ${ref}`);
    if (state !== "active") throw new Refusal(422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow");
    const workflow = this.workflow(file, sha);
    const fields = { ref: `refs/heads/${branch}`, workflow: workflow.path, inputs: checkInputs(workflow, inputs) };
    const cause = this.repository.github.emit("workflow_dispatch", this.repository, by, fields);
    return this.addRun({ workflow, event: "workflow_dispatch", cause, sha, branch, by });
  }

  /** `sha` and `branch` are the run's `head_sha` and `head_branch`. */
  addRun({ workflow, title = workflow.name, headRepository = this.repository, ...fields }) {
    const { github } = this.repository;
    const now = github.tick();
    const run = { id: github.nextId(), number: this.runs.length + 1, workflow, title, headRepository, ...fields };
    Object.assign(run, { attempt: 1, status: "queued", conclusion: null, jobs: [], triggeredBy: run.by });
    Object.assign(run, { createdAt: now, startedAt: now, updatedAt: now });
    this.runs.push(run);
    return run;
  }

  /** A job is also a check run of the Actions app, under the same id. */
  addJob(run, { name, ...fields }) {
    const shown = name.length > 100 ? `${name.slice(0, 97)}...` : name;
    const check = this.repository.checks.addRun({ name: shown, head_sha: run.sha }, ACTIONS_APP, run.id);
    const job = { id: check.id, check, name: shown, attempt: run.attempt, status: "queued", conclusion: null, log: "" };
    run.jobs.push(Object.assign(job, { createdAt: check.started_at, startedAt: check.started_at, completedAt: null }));
    return this.updateJob(run, job, fields);
  }

  /** A `conclusion` completes the job. */
  updateJob(run, job, fields) {
    const now = this.repository.github.now;
    if (fields.status === "in_progress") job.startedAt = now;
    if (fields.conclusion) Object.assign(job, { status: "completed", completedAt: now });
    Object.assign(job, fields);
    Object.assign(run, { status: "in_progress", updatedAt: now });
    this.repository.checks.updateRun(job.check, { status: job.status, conclusion: job.conclusion });
    if (fields.conclusion) {
      const payload = { action: "completed", workflow_job: jobShape(this.repository, run, job) };
      this.repository.github.emit("workflow_job", this.repository, run.triggeredBy, payload);
    }
    return job;
  }

  /** Undefined if the run already has one of that name. */
  addArtifact(run, name, bytes) {
    if (this.artifacts.some((artifact) => artifact.run === run && artifact.name === name)) return undefined;
    this.artifacts.push({ id: this.repository.github.nextId(), run, name, bytes, expired: false });
    return this.artifacts.at(-1);
  }

  completeRun(run, conclusion) {
    const { github } = this.repository;
    Object.assign(run, { status: "completed", conclusion, updatedAt: github.tick() });
    this.repository.checks.completeSuite({ id: run.id, head_sha: run.sha, app: ACTIONS_APP, conclusion });
    // The end of a rerun is reported to fire no `workflow_run` (sglang#25812). A dispatched run is taken to keep it.
    if (run.attempt > 1 && run.event !== "workflow_dispatch" && !github.quirks.announcesReruns) return;
    const shapes = { workflow_run: runShape(this.repository, run), workflow: workflowShape(run.workflow) };
    github.emit("workflow_run", this.repository, run.triggeredBy, { action: "completed", ...shapes });
  }

  /** Starts the next attempt, which has no jobs yet. */
  reattempt(run, by) {
    if (run.status !== "completed") throw new Refusal(403, "This workflow is already running");
    if (Date.parse(this.repository.github.now) - Date.parse(run.createdAt) > RERUN_MS) {
      throw new Refusal(403, "Unable to retry this workflow run because it was created over a month ago");
    }
    if (run.attempt > MOST_RERUNS || this.disabled.has(run.workflow.file)) {
      throw new Refusal(403, "This workflow run cannot be retried");
    }
    run.earlierAttempts = [...(run.earlierAttempts ?? []), { ...run }];
    Object.assign(run, { attempt: run.attempt + 1, status: "queued", conclusion: null, triggeredBy: by });
    run.startedAt = this.repository.github.tick();
  }

  /** A job that is not run again appears in the new attempt under a new id, with its old times and outputs. */
  keepJob(run, { id: _id, check: _check, ...job }) {
    return this.addJob(run, { ...job, attempt: run.attempt, started: false });
  }
}

function triggersOf(on = {}) {
  const entries = typeof on === "string" || Array.isArray(on) ? [on].flat().map((name) => [name]) : Object.entries(on);
  return Object.fromEntries(entries.map(([name, filters]) => [name, filters ?? {}]));
}

function checkInputs({ triggers }, inputs) {
  if (!triggers.workflow_dispatch) throw new Refusal(422, "Workflow does not have 'workflow_dispatch' trigger");
  const declared = triggers.workflow_dispatch.inputs ?? {};
  const unexpected = Object.keys(inputs).filter((name) => !(name in declared));
  if (unexpected.length > 0) throw new Refusal(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  if (JSON.stringify(inputs).length > 65_535) throw new Refusal(422, "inputs are too large.");
  const given = {};
  for (const [name, input] of Object.entries(declared)) {
    const value = inputs[name] ?? input.default;
    if (input.required && (value ?? "") === "") throw new Refusal(422, `Required input '${name}' not provided`);
    if (name in inputs && typeof value !== "string" && (input.type ?? "string") === "string") {
      throw new Refusal(422, `Invalid value for input '${name}'`);
    }
    if (value !== undefined) given[name] = String(value);
  }
  return given;
}
