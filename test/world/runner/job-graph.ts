import { expand, expandToText, holds } from "./expressions.ts";
import { legsOf } from "./matrix.ts";

const needsOf = (definition) => [definition.needs ?? []].flat();
const tasksOf = (legs) => legs.flatMap(({ called, task }) => called?.tasks ?? task ?? []);
const outputsOf = (legs) => Object.assign({}, ...legs.map(({ called, task }) => (called ?? task.job).outputs));

/** A job with `continue-on-error` shows its failure only in its own check. */
export function resultOf(tasks) {
  const results = tasks.map(({ job: { conclusion }, mayFail }) => {
    if (!["failure", "timed_out"].includes(conclusion)) return conclusion;
    return mayFail ? "success" : "failure";
  });
  return ["failure", "cancelled", "success"].find((result) => results.includes(result)) ?? "skipped";
}

function settingsOf(definition, contexts) {
  return {
    concurrency: expand(definition.concurrency ?? {}, contexts),
    mayFail: expand(definition["continue-on-error"], contexts) === true,
    failsFast: expand(definition.strategy?.["fail-fast"], contexts) !== false,
  };
}

/** The jobs of one workflow file in a run: which come next, by `needs`, `if` and `strategy.matrix`. */
export class JobGraph {
  /** For each job id whose turn has come, its legs. A leg gets a `task`, or the graph of the workflow it `called`. */
  #legs = new Map();

  /** `call` is what a calling job hands on: `{ prefix, inputs, secrets, permissions }`. */
  constructor(owner, workflow, call = { prefix: "" }) {
    Object.assign(this, { owner, workflow, call, definitions: workflow.jobs });
  }

  get tasks() {
    return tasksOf([...this.#legs.values()].flat());
  }

  get isDone() {
    return Object.keys(this.definitions).every((id) => this.#hasEnded(id));
  }

  get result() {
    return resultOf(this.tasks);
  }

  get outputs() {
    const declared = Object.entries(this.workflow.on.workflow_call?.outputs ?? {});
    const values = Object.fromEntries(declared.map(([name, { value }]) => [name, value]));
    return expandToText(values, { ...this.#contexts(), jobs: this.#told(Object.keys(this.definitions)) });
  }

  /** Queues the jobs whose turn has come, and returns their tasks. */
  advance() {
    const due = [...this.#legs].flatMap(([id, legs]) => legs.flatMap((leg) => this.#move(id, leg)));
    const next = Object.keys(this.definitions).find((id) => {
      return !this.#legs.has(id) && needsOf(this.definitions[id]).every((needed) => this.#hasEnded(needed));
    });
    if (!next) return due;
    this.#legs.set(next, this.#unfold(next));
    return [...due, ...this.advance()];
  }

  /** Forgets the jobs that `isChosen`, and those that need them, so that their turn comes again. */
  forget(isChosen) {
    const hasChosen = (legs) => tasksOf(legs).some(({ job }) => isChosen(job));
    const again = [...this.#legs.keys()].filter((id) => hasChosen(this.#legs.get(id)));
    for (const [id, legs] of this.#legs) {
      const isWhole = tasksOf(legs).every(({ job }) => isChosen(job));
      if (isWhole || this.#ancestors(id).some((each) => again.includes(each))) this.#legs.delete(id);
      else {
        for (const leg of legs.filter((each) => hasChosen([each]))) {
          leg.called?.forget(isChosen);
          leg.task = undefined;
        }
      }
    }
  }

  /** Whether a job's `if` holds. Its status functions look at all its ancestors (actions/runner#2205). */
  allows(id) {
    const results = Object.values(this.#told(this.#ancestors(id))).map(({ result }) => result);
    return holds(this.definitions[id].if, this.#contexts(id), results, this.owner.isCancelled);
  }

  #ancestors(id) {
    const found = new Set(needsOf(this.definitions[id]));
    for (const each of found) for (const needed of needsOf(this.definitions[each])) found.add(needed);
    return [...found];
  }

  #hasEnded(id) {
    return this.#legs.get(id)?.every(({ called, task }) => (called ? called.isDone : task?.job.conclusion));
  }

  /** What later jobs are told of these. */
  #told(ids) {
    const tell = (legs) => ({ result: resultOf(tasksOf(legs)), outputs: outputsOf(legs) });
    return Object.fromEntries(ids.map((id) => [id, tell(this.#legs.get(id))]));
  }

  #contexts(id, matrix = {}) {
    const { github, inputs, vars } = this.owner.contexts;
    const needs = this.#told(id ? needsOf(this.definitions[id]) : []);
    return { github: { ...github, job: id }, inputs: this.call.inputs ?? inputs, vars, needs, matrix };
  }

  #unfold(id) {
    const { name = id, strategy } = this.definitions[id];
    // A job that does not start has one check, with its name as it was written, expressions and all.
    const ended = (conclusion) => [{ task: { job: this.#addJob(name, { conclusion }) } }];
    if (!this.allows(id)) return ended(this.owner.isCancelled ? "cancelled" : "skipped");
    if (!strategy?.matrix) return [{ matrix: {}, shown: [] }];
    const legs = legsOf(expand(strategy.matrix, this.#contexts(id)));
    return legs.length > 0 ? legs : ended("failure");
  }

  #move(id, leg) {
    if (leg.task) return [];
    if (leg.called) return leg.called.advance();
    const [definition, contexts] = [this.definitions[id], this.#contexts(id, leg.matrix)];
    const isNamed = leg.shown.length === 0 || /\$\{\{[^}]*\bmatrix\b/.test(definition.name ?? "");
    const name = `${expand(definition.name ?? id, contexts)}${isNamed ? "" : ` (${leg.shown.join(", ")})`}`;
    const permissions = definition.permissions ?? this.workflow.permissions ?? this.call.permissions;
    if (definition.uses) {
      leg.called = this.#callFrom(definition, contexts, { prefix: `${this.call.prefix}${name} / `, permissions });
      return leg.called.advance();
    }
    const { owner, workflow, call } = this;
    const { repository } = owner;
    const job = this.#addJob(name, { labels: [expand(definition["runs-on"], contexts) ?? []].flat() });
    leg.task = { id, job, definition, contexts, permissions, workflow, owner, graph: this, secrets: call.secrets };
    Object.assign(leg.task, { repository, ...settingsOf(definition, contexts) });
    return [leg.task];
  }

  #callFrom({ uses, with: given = {}, secrets = {} }, contexts, call) {
    const { repository, occasion } = this.owner;
    const called = repository.actions.workflows(occasion.source).find(({ path }) => `./${path}` === uses);
    if (!called?.triggers.workflow_call) throw new Error(`${uses} is no workflow of this repository to call.`);
    const declared = Object.entries(called.triggers.workflow_call.inputs ?? {});
    const defaults = Object.fromEntries(declared.map(([name, input]) => [name, input?.default]));
    const handedOn = (all) => {
      const own = this.call.secrets?.(all) ?? all;
      return secrets === "inherit" ? own : expandToText(secrets, { ...contexts, secrets: own });
    };
    const inputs = expand({ ...defaults, ...given }, contexts);
    return new JobGraph(this.owner, called.definition, { ...call, inputs, secrets: handedOn });
  }

  #addJob(name, fields) {
    return this.owner.repository.actions.addJob(this.owner.run, { name: `${this.call.prefix}${name}`, ...fields });
  }
}
