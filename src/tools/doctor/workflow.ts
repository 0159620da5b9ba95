import { parse } from "yaml";
import { decodeText } from "../../base/decode.ts";
import { messageOf } from "../../base/problem.ts";
import type { Tree } from "../../change/tree.ts";
import { type Rules, teamsIn } from "../../rules/load-rules.ts";
import {
  DOORBELL_WORKFLOW,
  GATE_EVENTS,
  GATE_WORKFLOW,
  PLACEHOLDER_ACTION,
  RUNNER_WORKFLOW,
} from "../init/workflows.ts";
import { type Finding, type Found, permissions, workflow } from "./finding.ts";
import { COMPARE, checkRunJob, checkTrustedJob, type Definition, jobIn, stepIn } from "./jobs.ts";

/** Which front door a repository uses. */
export interface Setup {
  path: string;
  app: boolean;
  /** The gate writes with an App's token, and not with GITHUB_TOKEN. */
  ownToken: boolean;
  events: string[];
  /** A job asks for a runner that only github.com has. */
  hostedRunner: boolean;
}

const eventsOf = ({ on = {} }: Definition) =>
  typeof on === "string" || Array.isArray(on) ? [on].flat() : Object.keys(on ?? {});

async function readDefinition(tree: Tree, path: string): Promise<Definition | null> {
  const bytes = await tree.read(path);
  return bytes && ((parse(decodeText(bytes)) as Definition | null) ?? {});
}

function checkGate(definition: Definition, setup: Setup, doorbell: Definition | null, rules: Rules): Found {
  const heard = [...setup.events, ...(doorbell ? eventsOf(doorbell) : [])];
  const missing = GATE_EVENTS.filter((event) => !(event === "merge_group" ? heard : setup.events).includes(event));
  const listensTo = (definition.on as { workflow_run?: { workflows?: string[] } }).workflow_run?.workflows ?? [];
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
    rules.cycles.some(({ checks }) => checks.length > 0) &&
      listensTo.length < 2 &&
      workflow.stuck(
        "A cycle has `Check:`, but the end of that check is only noticed by a sweep.",
        "Add its workflow's name under `workflow_run.workflows`.",
      ),
    ...checkTrustedJob(definition, "plan", setup.ownToken),
    ...checkTrustedJob(definition, "report", setup.ownToken),
    !setup.ownToken &&
      teamsIn(rules).length > 0 &&
      permissions.stuck(
        "Approvers name a team, whose members GITHUB_TOKEN cannot read.",
        "Name users, or give the gate an App token with Members: read.",
      ),
  ];
}

export async function checkWorkflows(tree: Tree, rules: Rules): Promise<{ setup: Setup | null; findings: Finding[] }> {
  try {
    const [gate, runner, doorbell = null] = await Promise.all(
      [GATE_WORKFLOW, RUNNER_WORKFLOW, DOORBELL_WORKFLOW].map((path) => readDefinition(tree, path)),
    );
    const definition = gate ?? runner;
    if (!definition)
      return { setup: null, findings: [workflow.stuck(`There is no ${GATE_WORKFLOW}.`, 'Run "verify-cycles init".')] };
    const token = stepIn(jobIn(definition, "plan"), "plan")?.with?.token;
    const ownToken = typeof token === "string" && !/github[._]token/i.test(token);
    const hostedRunner = /"runs-on":\[?"(?:ubuntu|windows|macos)-(?:latest|\d)/.test(
      JSON.stringify([definition, doorbell]),
    );
    const path = gate ? GATE_WORKFLOW : RUNNER_WORKFLOW;
    const setup = { path, app: !gate, ownToken, events: eventsOf(definition), hostedRunner };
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
