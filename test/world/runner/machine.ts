import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitEnv } from "../../stand-in/git/objects.ts";
import { expandToText, holds } from "./expressions.ts";
import { Log } from "./log.ts";
import { hasMode, runStep } from "./steps.ts";

const VARIABLES = [
  "actor api_url event_name graphql_url job ref ref_name repository repository_id repository_owner run_attempt run_id",
  "base_ref head_ref run_number server_url sha triggering_actor workflow workflow_ref workflow_sha",
].flatMap((line) => line.split(" "));

const SCOPES = "actions checks contents issues pull-requests statuses".split(" ");

/** A restricted token may only read, whatever the workflow asks for. */
function grant(asked = { contents: "read" }, isRestricted = false) {
  const levels =
    typeof asked === "string" ? SCOPES.map((scope) => [scope, asked.replace("-all", "")]) : Object.entries(asked);
  return Object.fromEntries(
    levels.map(([scope, level]) => [scope, isRestricted && level === "write" ? "read" : level]),
  );
}

/** A fresh machine for one job. */
export class Machine {
  summary = "";
  /** Ends the Action's process at once, as a machine that dies would. */
  kill = () => {};

  constructor(repository, job, { env, startAction, race }) {
    Object.assign(this, { repository, startAction, race });
    this.dir = join(repository.github.dir, "machines", String(job.id));
    [this.workspace, this.temp] = ["workspace", "temp"].map((name) => join(this.dir, name));
    this.env = {
      ...gitEnv,
      PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
      HOME: this.temp,
      CI: "true",
      GITHUB_ACTIONS: "true",
      GITHUB_WORKSPACE: this.workspace,
      GITHUB_EVENT_PATH: join(this.temp, "event.json"),
      RUNNER_TEMP: this.temp,
      RUNNER_OS: "Linux",
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE ?? join(repository.github.dir, "compile-cache"),
      ...env,
    };
  }

  /** Runs a job's steps, and returns what is to be recorded of it. */
  async run({ workflow, definition, contexts: ofJob, owner, isRestricted, ...task }) {
    const { github, settings } = this.repository;
    const permissions = grant(task.permissions, isRestricted);
    const token = github.access.workflowToken(this.repository, permissions);
    const stored = isRestricted ? {} : { ...settings.organizationSecrets, ...settings.secrets };
    const secrets = { ...(task.secrets?.(stored) ?? stored), GITHUB_TOKEN: token };
    this.isGates = owner.run.workflow.file.startsWith("verify-cycles") || hasMode(definition, "run");
    const contexts = { ...ofJob, github: { ...ofJob.github, token }, secrets, steps: {}, runner: { temp: this.temp } };
    contexts.env = expandToText({ ...workflow.env, ...definition.env }, contexts);

    this.log = new Log(github, Object.values(secrets));
    for (const dir of [this.workspace, this.temp]) mkdirSync(dir, { recursive: true });
    writeFileSync(this.env.GITHUB_EVENT_PATH, JSON.stringify(contexts.github.event));
    for (const name of VARIABLES) this.env[`GITHUB_${name.toUpperCase()}`] = String(contexts.github[name]);
    Object.assign(this.env, contexts.env);

    const steps = await this.#runSteps(definition.steps, contexts);
    // GitHub drops an output that holds a secret, with only a warning.
    const outputs = Object.entries(expandToText(definition.outputs, contexts));
    const kept = Object.fromEntries(outputs.filter(([, value]) => !this.log.hasSecret(value)));
    for (const [name] of outputs.filter(([name]) => !(name in kept)))
      this.log.write(`##[warning]Skip output '${name}' since it may contain secret.`);
    this.log.write("Cleaning up orphan processes");
    github.access.revoke(token);
    rmSync(this.dir, { recursive: true, force: true });
    const conclusion = steps.some((step) => step.conclusion === "failure") ? "failure" : "success";
    const { summary, action, log } = this;
    return { conclusion, steps, outputs: kept, permissions, summary, action, log: log.text, commands: log.commands };
  }

  async #runSteps(definitions, contexts) {
    const steps = [];
    for (const step of definitions) {
      const earlier = steps.map(({ conclusion }) => conclusion).filter((conclusion) => conclusion !== "skipped");
      const { passed, outputs } = holds(step.if, contexts, earlier) ? await runStep(this, step, contexts) : {};
      const outcome = passed === undefined ? "skipped" : passed ? "success" : "failure";
      const conclusion = outcome === "failure" && step["continue-on-error"] ? "success" : outcome;
      if (step.id) contexts.steps[step.id] = { outputs, outcome, conclusion };
      const name = step.name ?? `Run ${step.uses ?? step.run}`;
      steps.push({ name, conclusion, number: steps.length + 1, status: "completed" });
    }
    return steps;
  }
}
