import { displacedBy, hasTurn } from "./concurrency.ts";
import { resultOf } from "./job-graph.ts";
import { Machine } from "./machine.ts";
import { spawnAction } from "./start-action.ts";
import { hasMode } from "./steps.ts";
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
  /** While select steps go before the gate, `race()` is awaited in place of each of their waits. */
  race;
  #runs = new Map();
  #unfinished = [];
  #waiting = [];
  #mishaps = [];

  constructor(github, startAction = spawnAction) {
    Object.assign(this, { github, startAction });
    github.runner = this;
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
        else this.#admit(this.#runs.get(run));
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

  /** `which` is "all", "failed", or a job or a pattern for its name: GitHub's three re-run buttons. */
  rerun(run, which = "all", by = "author") {
    const buttons = { all: () => true, failed: (job) => !["success", "skipped"].includes(job.conclusion) };
    const owner = this.#ownerOf(run);
    owner.reopen(buttons[which] ?? ((job) => (which.id ? job === which : job.name.match(which))), by);
    this.#admit(owner);
  }

  /** The "Approve and run" button. */
  approve(run) {
    Object.assign(run, { status: "queued", conclusion: null });
    this.#admit(this.#ownerOf(run));
  }

  /** The "Cancel workflow" button. Jobs with `if: always()` still run. */
  cancel(run) {
    const owner = this.#ownerOf(run);
    owner.isCancelled = true;
    if (run.status === "pending") {
      owner.repository.actions.completeRun(run, "cancelled");
      return this.#leave(owner);
    }
    this.#cancel(this.#waiting.filter((task) => task.owner === owner && !task.graph.allows(task.id)));
  }

  /** Takes the next job as far as it goes. Returns false if none can move. */
  async step() {
    const task = this.#next();
    if (!task) return false;
    const { repository, run, occasion } = task.owner;
    const mishap = task.delay ? undefined : this.#takeMishap(task.job);
    repository.actions.updateJob(run, task.job, { status: "in_progress", started: true });
    if (mishap?.fate === "delay") {
      task.delay = mishap;
    } else if (mishap) {
      if (mishap.fate === "lose") run.jobs = run.jobs.filter((job) => job !== task.job);
      this.#end(task, { conclusion: CONCLUSIONS[mishap.fate] });
    } else {
      const waitingMachine = this.machine;
      task.isRunning = true;
      this.machine = new Machine(repository, task.job, this);
      const isRestricted = occasion.isFork || (this.restricted.includes(run.by) && run.event !== "workflow_run");
      this.#end(task, await this.machine.run({ ...task, isRestricted }));
      this.machine = waitingMachine;
    }
    return true;
  }

  /** `mode: select` waits for what the gate's `plan` writes, so `plan` goes first unless a story wants a race. */
  #next() {
    const isHeld = (task) => task.isRunning || (task.delay && !task.delay.isReleased);
    const ready = this.#waiting.filter((task) => !isHeld(task) && hasTurn(task, this.#waiting));
    const first = (mode) => ready.find((task) => hasMode(task.definition, mode));
    if (this.race) return first("select") ?? ready.find((task) => !hasMode(task.definition, "plan"));
    return (ready[0] === first("select") && first("plan")) || ready[0];
  }

  #ownerOf(run) {
    if (!this.#runs.has(run)) throw new Error(`Run ${run.id} was added by hand, so the runner cannot act on it.`);
    return this.#runs.get(run);
  }

  #takeMishap(job) {
    const mishap = this.#mishaps.find(({ name, times, jobs }) => jobs.length < times && job.name.match(name));
    mishap?.jobs.push(job);
    return mishap;
  }

  #admit(owner) {
    this.#unfinished.push(owner);
    owner.run.status = "pending";
    for (const { run } of displacedBy(owner, this.#unfinished).reverse()) this.cancel(run);
    this.#startRuns();
  }

  #leave(owner) {
    this.#unfinished = this.#unfinished.filter((other) => other !== owner);
    this.#startRuns();
  }

  #startRuns() {
    for (const owner of this.#unfinished) {
      if (owner.run.status !== "pending" || !hasTurn(owner, this.#unfinished)) continue;
      owner.run.status = "queued";
      this.#advance(owner);
    }
  }

  #advance(owner) {
    for (const task of owner.advance()) {
      this.#waiting.push(task);
      this.#cancel(displacedBy(task, this.#waiting));
    }
    if (owner.run.status === "completed") this.#leave(owner);
  }

  #cancel(tasks) {
    for (const task of tasks) this.#end(task, { conclusion: "cancelled" });
  }

  #end(task, result) {
    if (!this.#waiting.includes(task)) return;
    const { repository, run } = task.owner;
    this.#waiting = this.#waiting.filter((other) => other !== task);
    repository.actions.updateJob(run, task.job, result);
    if (task.failsFast && resultOf([task]) === "failure") {
      this.#cancel(this.#waiting.filter(({ graph, id }) => graph === task.graph && id === task.id));
    }
    this.#advance(task.owner);
  }
}
