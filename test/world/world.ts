import { startGitHub } from "../stand-in/github.ts";
import { startModel } from "../stand-in/model.ts";
import { actionDoor } from "./doors.ts";
import { Events } from "./events.ts";
import { filesFromInit } from "./project.ts";
import { Runner } from "./runner/runner.ts";
import { nextDue } from "./runner/schedule.ts";
import { view } from "./view.ts";

const MOST_STEPS = 1000;

/**
 * Stand-ins for GitHub, its runners and a model, around the built product. `modelEnv` changes the model's settings,
 * such as OPENAI_API_KEY; other options are those of `startGitHub`.
 */
export async function startWorld(door = actionDoor, { modelEnv, ...options } = {}) {
  const world = new World(door, await startGitHub(options), await startModel());
  world.modelEnv = { ...world.model.env, ...modelEnv };
  world.gate = await door.open(world);
  return world;
}

class World {
  events = new Events();
  /** Events that the gate is to hear only when a race is over. */
  #unheard = [];

  constructor(door, github, model) {
    Object.assign(this, { door, github, model, runner: new Runner(github, door.startAction) });
    // Even a job that loses the workflow's setting must not reach for a hosted model.
    this.runner.env.OPENAI_BASE_URL = `${model.url}/from-the-machine`;
    github.onEvent((event) => this.events.pending.push(event));
  }

  /**
   * A repository with `files` and the workflows that `init` writes. Given `init`, a list of flags, it gets all that
   * `init` writes for those files, starter cycles and config included. Other options are the stand-in's.
   */
  createRepository(files = {}, { init, ...options } = {}) {
    const flags = [...this.door.initFlags, ...(this.github.isEnterprise ? ["--ghes"] : []), ...(init ?? [])];
    const written = Object.entries(filesFromInit(flags, init && files));
    const kept = written.filter(([path]) => init || path.startsWith(".github/workflows/"));
    const repository = this.github.createRepository({ files: { ...Object.fromEntries(kept), ...files }, ...options });
    // As they are after their first run.
    for (const pace of ["hourly", "follow-up"]) repository.actions.disabled.add(`verify-cycles-${pace}.yml`);
    const { OPENAI_API_KEY, ...variables } = this.modelEnv;
    Object.assign(repository.settings, { variables, secrets: OPENAI_API_KEY ? { OPENAI_API_KEY } : {} });
    return repository;
  }

  /** Delivers events and runs jobs until nothing more happens. Given a pull request, returns what it then shows. */
  async settle(pull) {
    for (let steps = 0; await this.step(); steps++) {
      if (steps > MOST_STEPS) throw new Error("The story does not settle: something keeps starting itself.");
    }
    if (this.github.violations.length > 0) throw new Error(this.github.violations.join("\n"));
    return pull && this.see(pull);
  }

  /** Delivers what is pending, or else runs one job. Returns false if there was nothing to do. */
  async step() {
    const late = this.runner.race ? [] : this.#unheard.splice(0);
    for (const event of late) await this.gate.deliver(event);
    const events = this.events.take();
    for (const event of events) {
      this.runner.receive(event);
      if (this.runner.race) this.#unheard.push(event);
      else await this.gate.deliver(event);
    }
    await this.gate.idle();
    return late.length + events.length > 0 || (await this.runner.step()) || this.#endRace();
  }

  /**
   * The gate does nothing until a select step has waited `waits` times, and then all that it can within that wait. By
   * default it comes too late: only once no other job can run.
   */
  selectFirst({ waits = Infinity } = {}) {
    this.runner.race = async () => {
      if (--waits === 0 && this.#endRace()) await this.settle();
    };
  }

  #endRace() {
    const wasOn = Boolean(this.runner.race);
    this.runner.race = undefined;
    return wasOn;
  }

  see(pull) {
    return view(pull, this.gate.login);
  }

  /** Whether the check on its head has been green at any moment, however short. */
  everGreen({ repository, head }) {
    const isOurs = (name) => name === "verify-cycles";
    return (
      repository.checks.statuses(head).some(({ context, state }) => isOurs(context) && state === "success") ||
      repository.checks.runs(head).some(({ name, conclusion }) => isOurs(name) && conclusion === "success")
    );
  }

  /** `by` comments and all settles. To the page it adds that `comment`, our `reply` to it, and whether it `counted`. */
  async say(pull, text, by = "reviewer") {
    const earlier = this.see(pull).replies.length;
    const comment = pull.comment(text, by);
    const seen = await this.settle(pull);
    const reply = seen.replies.slice(earlier).join("\n");
    return { ...seen, comment, reply, counted: seen.reactionsTo(comment).length > 0 };
  }

  /** A person presses "Run workflow". `inputs` are strings. */
  dispatch(repository, inputs, by = "maintainer") {
    return repository.actions.dispatch(this.door.workflow, { inputs, by });
  }

  /** Every workflow that has a schedule falls due. */
  schedule() {
    for (const repository of this.github.repositories.values()) this.github.emit("schedule", repository, "admin", {});
  }

  /** Lets `ms` go by. Each cron of an enabled workflow fires when it is due, and all settles after each. */
  async pass(ms) {
    const { github } = this;
    const start = Date.parse(github.now);
    const goTo = (time) => github.advance(Math.max(0, time - Date.parse(github.now)));
    await this.settle();
    for (let due = nextDue(github, start); due.time <= start + ms; due = nextDue(github, due.time)) {
      goTo(due.time);
      for (const { repository, cron } of due.crons) github.emit("schedule", repository, "admin", { schedule: cron });
      await this.settle();
    }
    goTo(start + ms);
  }

  /** The gate looks at everything, as it does at intervals. */
  async sweep() {
    await this.gate.sweep();
    await this.gate.idle();
  }

  /** The jobs that were not skipped, oldest first, each with its `run` and `workflow` file. `name` is a pattern. */
  jobs(name = "") {
    return [...this.github.repositories.values()]
      .flatMap((repository) => repository.actions.runs)
      .flatMap((run) =>
        run.jobs.map((job) => ({ started: false, labels: [], ...job, run, workflow: run.workflow.file })),
      )
      .filter((job) => job.conclusion !== "skipped" && job.name.match(name))
      .sort((a, b) => a.id - b.id);
  }

  /** "id: conclusion" for each job that was started for a cycle, oldest first. */
  get cyclesRun() {
    return this.jobs(/^cycle /).map((job) => `${job.name.replace(/^cycle \S+ /, "")}: ${job.conclusion ?? job.status}`);
  }

  /** What happened, to read when a story goes wrong. */
  transcript() {
    const jobs = this.jobs().map(({ run, name, conclusion, log }) => {
      return `--- ${run.event} ${run.id}, ${name}: ${conclusion}\n${log.replace(/^\S+Z /gm, "").slice(-1500)}`;
    });
    const refused = this.github.requests.filter(({ status }) => status >= 400);
    const pulls = [...this.github.repositories.values()].flatMap((repository) => repository.pulls);
    return [
      ...jobs.slice(-8),
      ...refused.map(({ status, method, path }) => `--- ${status} for ${method} ${path}`),
      ...pulls.map((pull) => `--- #${pull.number}\n${this.see(pull).summary.slice(0, 3000)}`),
    ].join("\n");
  }

  async stop() {
    await this.gate.close();
    this.model.close();
    await this.github.stop();
  }
}
