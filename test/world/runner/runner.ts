import { Machine } from "./machine.ts";
import { spawnAction } from "./start-action.ts";
import { isStartedBy, occasions } from "./triggers.ts";
import { WorkflowRun } from "./workflow-run.ts";

const CONCLUSIONS = {
  cancel: "cancelled",
  skip: "skipped",
  fail: "failure",
  "time-out": "timed_out",
  lose: "cancelled",
};

/** A stand-in for GitHub Actions. It runs one job at a time, oldest first, so that a story always goes the same way. */
export class Runner {
  /** The environment of every machine. */
  env = {};
  /** The machine whose job is running, if any. */
  machine;
  /** Logins whose runs get a read-only token and no secrets, as Dependabot's may. */
  restricted = [];
  /** Logins whose runs wait for a person's approval, as Copilot's may. */
  held = [];
  #runs = new Map();
  #waiting = [];
  #mishaps = [];

  constructor(github, startAction = spawnAction) {
    Object.assign(this, { github, startAction });
  }

  /** Starts the workflows that listen for an event. */
  receive(event) {
    const { payload } = event;
    const repository = this.github.repository(payload.repository.full_name);
    if (repository.parent) return; // Workflows are off in a fork.
    for (const occasion of occasions(repository, event)) {
      for (const run of this.#runsFor(repository, occasion, event)) {
        this.#runs.set(run, new WorkflowRun(repository, occasion, run));
        if (this.held.includes(run.by) && run.event !== "workflow_run")
          repository.actions.completeRun(run, "action_required");
        else this.#enqueue(this.#runs.get(run).advance());
      }
    }
  }

  #runsFor(repository, occasion, event) {
    const { actions } = repository;
    const { id, name, payload } = event;
    // A dispatch has its run from the moment that GitHub accepts it.
    if (name === "workflow_dispatch") return actions.runs.filter((run) => run.cause?.id === id && !this.#runs.has(run));
    const { sha, branch, headRepository, source } = occasion;
    const fields = { event: occasion.event, cause: event, sha, branch, headRepository, by: payload.sender.login };
    return actions
      .workflows(source)
      .filter((workflow) => isStartedBy(workflow, occasion, repository, payload))
      .map((workflow) => actions.addRun({ workflow, ...fields }));
  }

  /**
   * Arranges what befalls the next job whose name matches: "cancel", "skip", "fail" (in its set-up), "time-out", "lose"
   * (it is never listed) or "delay" (it stays in progress until `release()`).
   */
  befall(name, fate, { times = 1 } = {}) {
    if (fate !== "delay" && !(fate in CONCLUSIONS)) throw new Error(`No such fate: ${fate}`);
    const mishap = { name, fate, times, jobs: [], release: () => (mishap.isReleased = true) };
    this.#mishaps.push(mishap);
    return mishap;
  }

  /** `which` is "all", "failed" or a pattern for one job's name: GitHub's three re-run buttons. */
  rerun(run, which = "all", by = "author") {
    const chosen = { all: () => true, failed: (job) => !["success", "skipped"].includes(job.conclusion) };
    this.#enqueue(this.#runs.get(run).rerun(chosen[which] ?? ((job) => job.name.match(which)), by));
  }

  /** The "Approve and run" button. */
  approve(run) {
    Object.assign(run, { status: "queued", conclusion: null });
    this.#enqueue(this.#runs.get(run).advance());
  }

  /** The "Cancel workflow" button. Jobs with `if: always()` still run. */
  cancel(run) {
    const owner = this.#runs.get(run);
    owner.isCancelled = true;
    for (const task of this.#waiting.filter((each) => each.owner === owner))
      this.#end(task, { conclusion: "cancelled" });
  }

  /** Takes the next job as far as it goes. Returns false if none can move. */
  async step() {
    const isHeld = (task) => task.delay && !task.delay.isReleased;
    const task = this.#waiting.find((each) => !isHeld(each) && this.#inGroupOf(each)[0] === each);
    if (!task) return false;
    const { repository, run } = task.owner;
    const mishap = task.delay ? undefined : this.#takeMishap(task.job);
    repository.actions.updateJob(run, task.job, { status: "in_progress" });
    if (mishap?.fate === "delay") {
      task.delay = mishap;
    } else if (mishap) {
      if (mishap.fate === "lose") run.jobs = run.jobs.filter((job) => job !== task.job);
      this.#end(task, { conclusion: CONCLUSIONS[mishap.fate] });
    } else {
      this.machine = new Machine(repository, task.job, this);
      const isRestricted = task.isFork || this.restricted.includes(run.by);
      this.#end(task, await this.machine.run({ ...task, isRestricted }));
      this.machine = undefined;
    }
    return true;
  }

  #takeMishap(job) {
    const mishap = this.#mishaps.find(({ name, times, jobs }) => jobs.length < times && job.name.match(name));
    mishap?.jobs.push(job);
    return mishap;
  }

  #inGroupOf(task) {
    const groupOf = ({ concurrency, owner }) => {
      const group = typeof concurrency === "string" ? concurrency : concurrency.group;
      return group && `${owner.repository.id} ${group}`;
    };
    return groupOf(task) ? this.#waiting.filter((other) => groupOf(other) === groupOf(task)) : [task];
  }

  #enqueue(tasks) {
    for (const task of tasks) {
      this.#waiting.push(task);
      // A group keeps one job running and one pending, unless it has a queue.
      const earlier = this.#inGroupOf(task).slice(task.concurrency["cancel-in-progress"] ? 0 : 1, -1);
      if (task.concurrency.queue !== "max") for (const other of earlier) this.#end(other, { conclusion: "cancelled" });
    }
  }

  #end(task, result) {
    if (!this.#waiting.includes(task)) return;
    const { repository, run } = task.owner;
    this.#waiting = this.#waiting.filter((other) => other !== task);
    repository.actions.updateJob(run, task.job, result);
    this.#enqueue(task.owner.advance());
  }
}
