import { invalid, limitLength, Refusal } from "../refusal.ts";
import { branchesAt, checkRunShape, checkSuiteShape, statusShape } from "../shapes.ts";

const OTHER_CI = { id: 7, slug: "other-ci", login: "other-ci[bot]", permissions: {}, events: [] };
const OUTPUT_BYTES = 65_535;

/** Commit statuses and check runs. Both belong to a commit, not to a pull request. */
export class Checks {
  #statuses = new Map();
  #runs = new Map();
  /** Oldest first, each with its one status. */
  deployments = [];

  constructor(repository) {
    this.repository = repository;
  }

  /** Newest first. */
  statuses(sha) {
    return this.#statuses.get(sha) ?? [];
  }

  latestStatuses(sha) {
    return newestOfEach(this.statuses(sha), (status) => status.context.toLowerCase());
  }

  /** Newest first. */
  runs(sha) {
    return this.#runs.get(sha) ?? [];
  }

  latestRuns(sha) {
    return newestOfEach(this.runs(sha), (run) => `${run.app.id} ${run.suite} ${run.name}`);
  }

  findRun(id) {
    return this.#runs
      .values()
      .flatMap((runs) => runs)
      .find((run) => run.id === id);
  }

  addStatus(sha, { context = "default", state, description = null, target_url = null }, by = OTHER_CI.login) {
    const { github } = this.repository;
    this.#demandCommit(sha);
    limitLength("Status", "description", description, 140);
    if (/[\u{10000}-\u{10ffff}]/u.test(description ?? "")) {
      throw invalid("Status", "description", "description doesn't accept 4-byte Unicode");
    }
    if (this.statuses(sha).filter((status) => status.context.toLowerCase() === context.toLowerCase()).length >= 1000) {
      throw invalid("Status", "context", "This SHA and context has reached the maximum number of statuses.");
    }
    const status = { id: github.nextId(), sha, context, state, description, target_url, by, createdAt: github.tick() };
    this.#statuses.set(sha, [status, ...this.statuses(sha)]);
    const fields = {
      ...statusShape(github, status),
      creator: undefined,
      sha,
      name: this.repository.fullName,
      commit: { sha },
      branches: branchesAt(this.repository, sha).map((name) => ({ name, commit: { sha } })),
    };
    github.emit("status", this.repository, by, fields);
    return status;
  }

  deploy(sha, environment, state, environment_url = "", by = OTHER_CI.login) {
    const { github } = this.repository;
    this.#demandCommit(sha);
    this.deployments.push({ sha, environment, state, environment_url });
    github.emit("deployment_status", this.repository, by, {
      action: "created",
      deployment: { id: github.nextId(), sha, ref: sha, environment },
      deployment_status: { id: github.nextId(), state, environment, environment_url },
    });
  }

  /** `fields` are REST's. An App has one suite on a commit; Actions has one for each workflow run. */
  addRun({ head_sha, ...fields }, app = OTHER_CI, suite = app.id) {
    const { github } = this.repository;
    this.#demandCommit(head_sha);
    const run = {
      id: github.nextId(),
      head_sha,
      app,
      suite,
      status: "queued",
      conclusion: null,
      started_at: github.now,
    };
    this.#apply(run, fields);
    this.#runs.set(head_sha, [run, ...this.runs(head_sha)]);
    this.#announce("created", run);
    if (run.status === "completed") this.#complete(run);
    return run;
  }

  updateRun(run, fields) {
    this.#apply(run, fields);
    if (fields.conclusion) this.#complete(run);
    return run;
  }

  completeSuite(suite) {
    const payload = { action: "completed", check_suite: checkSuiteShape(this.repository, suite) };
    this.repository.github.emit("check_suite", this.repository, suite.app.login, payload);
  }

  /** Presses one of a completed run's own buttons, by its label. */
  press(run, label, by = "reviewer") {
    const button = run.status === "completed" && run.actions?.find((action) => action.label === label);
    if (!button) throw new Error(`The check run shows no button "${label}".`);
    this.#announce("requested_action", run, by, { requested_action: { identifier: button.identifier } });
  }

  /** GitHub's own "Re-run" link, which changes nothing in the run. */
  rerequest(run, by = "author") {
    this.#announce("rerequested", run, by);
  }

  /** The "Re-run all checks" link of a run's suite. */
  rerequestSuite({ suite: id, head_sha, app, conclusion }, by = "author") {
    const check_suite = checkSuiteShape(this.repository, { id, head_sha, app, conclusion });
    this.repository.github.emit("check_suite", this.repository, by, { action: "rerequested", check_suite });
  }

  #apply(run, { status, output, ...fields }) {
    for (const part of ["summary", "text"]) {
      if (Buffer.byteLength(output?.[part] ?? "") > OUTPUT_BYTES) {
        throw invalid("CheckRun", part, `${part} exceeds a maximum bytesize of ${OUTPUT_BYTES}`);
      }
    }
    limitLength("CheckRun", "external_id", fields.external_id, 255);
    if (status === "completed" && !(fields.conclusion ?? run.conclusion)) {
      throw invalid("CheckRun", "conclusion", "conclusion is required when status is completed");
    }
    const now = this.repository.github.tick();
    Object.assign(run, fields, { output: { ...run.output, ...output } });
    // A completed run never goes back to in progress, and GitHub does not say so.
    if (run.conclusion) Object.assign(run, { status: "completed", completed_at: run.completed_at ?? now });
    else if (status) run.status = status;
  }

  /** The other CI's suite ends with its last run. */
  #complete(run) {
    this.#announce("completed", run);
    if (run.app !== OTHER_CI) return;
    const { suite: id, head_sha, app } = run;
    const conclusions = this.latestRuns(head_sha).flatMap((each) => (each.suite === id ? [each.conclusion] : []));
    if (conclusions.includes(null)) return;
    const conclusion = conclusions.find((each) => !["success", "neutral", "skipped"].includes(each)) ?? "success";
    this.completeSuite({ id, head_sha, app, conclusion });
  }

  #announce(action, run, by = run.app.login, fields = {}) {
    const payload = { action, check_run: checkRunShape(this.repository, run), ...fields };
    this.repository.github.emit("check_run", this.repository, by, payload);
  }

  #demandCommit(sha) {
    if (this.repository.objects.get(sha)?.type !== "commit") throw new Refusal(422, `No commit found for SHA: ${sha}`);
  }
}

function newestOfEach(items, keyOf) {
  return [...Map.groupBy(items, keyOf).values()].map(([newest]) => newest);
}
