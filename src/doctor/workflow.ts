import { parse } from "yaml";
import type { Tree } from "../change/tree.ts";
import type { Rules } from "../gate/rules.ts";
import {
  DOORBELL_WORKFLOW,
  GATE_EVENTS,
  GATE_WORKFLOW,
  PLACEHOLDER_ACTION,
  RUNNER_WORKFLOW,
} from "../init/workflows.ts";
import { decodeText } from "../markdown/decode.ts";
import { messageOf } from "../problem.ts";
import { type Finding, findingsOn } from "./finding.ts";

type Permissions = string | Record<string, string>;

interface Job {
  name?: string;
  "runs-on"?: unknown;
  permissions?: Permissions;
  steps?: { uses?: string; with?: Record<string, unknown> }[];
}

interface Definition {
  on?: string | string[] | Record<string, { workflows?: string[] } | null>;
  permissions?: Permissions;
  jobs?: Record<string, Job | null>;
}

/** Which front door a repository uses. */
export interface Setup {
  path: string;
  app: boolean;
  /** The gate writes with an App's token, and not with GITHUB_TOKEN. */
  ownToken: boolean;
  events: string[];
}

const workflow = findingsOn("workflow");
const permissions = findingsOn("permissions");
const COMPARE = 'Move the file away, run "verify-cycles init", and compare the two.';

const NEEDS = {
  plan: { contents: "read", checks: "read", actions: "write", "pull-requests": "write", statuses: "write" },
  report: { contents: "read", checks: "read", actions: "read", "pull-requests": "write", statuses: "write" },
};

const eventsOf = ({ on = {} }: Definition) =>
  typeof on === "string" || Array.isArray(on) ? [on].flat() : Object.keys(on ?? {});
const stepIn = (job: Job | null, mode: string) => job?.steps?.find((step) => step?.with?.mode === mode);
const jobIn = ({ jobs }: Definition, mode: string) =>
  Object.values(jobs ?? {}).find((job) => stepIn(job, mode)) ?? undefined;

function checkRunJob(definition: Definition): (Finding | false)[] {
  const job = jobIn(definition, "run");
  if (!job) return [workflow.stuck("No job has `mode: run`, so no command would run.", COMPARE)];
  const granted = job.permissions ?? definition.permissions ?? "write";
  return [
    !String(job.name).startsWith("cycle ${{ matrix.cycle.key }} ") &&
      workflow.stuck(
        "The job that runs a cycle is renamed, so its result cannot be found.",
        "Name it `cycle ${{ matrix.cycle.key }} ${{ matrix.cycle.id }}`.",
      ),
    /continue-on-error":(?!false)/.test(JSON.stringify(job)) &&
      workflow.weak(
        "The job that runs a cycle has `continue-on-error`, which can turn a failure into a pass.",
        "Remove it.",
      ),
    /\bsecrets\.(?!GITHUB_TOKEN)/.test(JSON.stringify(job)) &&
      permissions.weak(
        "The job that runs a pull request's code is given a secret.",
        "Remove it; use `Check:` for what needs secrets.",
      ),
    JSON.stringify(granted).includes("write") &&
      permissions.weak(
        "The job that runs a pull request's code may write.",
        "Give it `permissions: { contents: read }`.",
      ),
    JSON.stringify(job["runs-on"] ?? "").includes("self-hosted") &&
      permissions.weak(
        "A pull request's code runs on a self-hosted runner.",
        "Use one that is destroyed after each job.",
      ),
  ];
}

function checkTrustedJob(definition: Definition, mode: keyof typeof NEEDS, ownToken: boolean): (Finding | false)[] {
  const job = jobIn(definition, mode);
  if (!job) return [workflow.stuck(`No job has \`mode: ${mode}\`.`, COMPARE)];
  const granted = job.permissions ?? definition.permissions ?? {};
  const has = (scope: string) => (typeof granted === "string" ? granted.replace("-all", "") : granted[scope]);
  const missing = Object.entries(NEEDS[mode]).filter(
    ([scope, level]) => has(scope) !== level && has(scope) !== "write",
  );
  const scopes = missing.map((pair) => pair.join(": ")).join(", ");
  return [
    !ownToken &&
      missing.length > 0 &&
      permissions.stuck(`The \`${mode}\` job lacks ${scopes}.`, "Add that to its `permissions`."),
    (job.steps ?? []).some(
      (step) => step?.uses?.startsWith("actions/checkout") && /head|merge/.test(JSON.stringify(step.with ?? "")),
    ) &&
      permissions.weak(
        `The trusted \`${mode}\` job checks out the pull request.`,
        "Remove that step; the gate needs no checkout.",
      ),
  ];
}

function checkGate(
  definition: Definition,
  setup: Setup,
  doorbell: Definition | null,
  rules: Rules,
): (Finding | false)[] {
  const heard = [...setup.events, ...(doorbell ? eventsOf(doorbell) : [])];
  const missing = GATE_EVENTS.filter((event) => !(event === "merge_group" ? heard : setup.events).includes(event));
  const listensTo = (definition.on as { workflow_run?: { workflows?: string[] } }).workflow_run?.workflows ?? [];
  const approvers = [...rules.config.approval.approvers, ...rules.cycles.flatMap(({ approvers }) => approvers)];
  return [
    missing.length > 0 && workflow.stuck(`The workflow does not run on ${missing.join(", ")}.`, COMPARE),
    setup.events.includes("pull_request") &&
      workflow.weak(
        "The workflow runs on `pull_request`, where a pull request can rewrite it.",
        "Use `pull_request_target`.",
      ),
    !doorbell &&
      workflow.stuck(
        `There is no ${DOORBELL_WORKFLOW}, so reviews and replies in threads wait for a sweep.`,
        'Run "verify-cycles init".',
      ),
    rules.cycles.some(({ check }) => check !== null) &&
      listensTo.length < 2 &&
      workflow.stuck(
        "A cycle has `Check:`, but the end of that check is only noticed by a sweep.",
        "Add its workflow's name under `workflow_run.workflows`.",
      ),
    ...checkTrustedJob(definition, "plan", setup.ownToken),
    ...checkTrustedJob(definition, "report", setup.ownToken),
    !setup.ownToken &&
      approvers.some((name) => name.includes("/")) &&
      permissions.stuck(
        "Approvers name a team, whose members GITHUB_TOKEN cannot read.",
        "Name users, or give the gate an App token with Members: read.",
      ),
  ];
}

async function readDefinition(tree: Tree, path: string): Promise<Definition | null> {
  const bytes = await tree.read(path);
  return bytes && ((parse(decodeText(bytes)) as Definition | null) ?? {});
}

export async function checkWorkflows(tree: Tree, rules: Rules): Promise<{ setup: Setup | null; findings: Finding[] }> {
  try {
    const [gate, runner, doorbell = null] = await Promise.all(
      [GATE_WORKFLOW, RUNNER_WORKFLOW, DOORBELL_WORKFLOW].map((path) => readDefinition(tree, path)),
    );
    const definition = gate ?? runner;
    if (!definition)
      return { setup: null, findings: [workflow.stuck(`There is no ${GATE_WORKFLOW}.`, 'Run "verify-cycles init".')] };
    const token = stepIn(jobIn(definition, "plan") ?? null, "plan")?.with?.token;
    const ownToken = typeof token === "string" && !/github[._]token/i.test(token);
    const setup = { path: gate ? GATE_WORKFLOW : RUNNER_WORKFLOW, app: !gate, ownToken, events: eventsOf(definition) };
    const findings = [
      JSON.stringify(definition).includes(PLACEHOLDER_ACTION) &&
        workflow.stuck(
          `${setup.path} names the placeholder ${PLACEHOLDER_ACTION}.`,
          "Name the repository that holds your copy of the Action.",
        ),
      Boolean(gate && runner) &&
        workflow.stuck("There are workflows for both the App and the Action's own gate.", "Delete one of them."),
      ...checkRunJob(definition),
      ...(gate ? checkGate(gate, setup, doorbell, rules) : []),
    ];
    return {
      setup,
      findings: workflow.orOk(findings, `${setup.path} has the triggers, jobs and permissions that it needs.`),
    };
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    return { setup: null, findings: [workflow.stuck(`One of our workflows cannot be read: ${cause}`, COMPARE)] };
  }
}
