import { parse } from "yaml";
import { decodeText } from "../../../base/decode.ts";
import { messageOf } from "../../../base/problem.ts";
import { readTextFile, type Tree } from "../../../change/tree.ts";
import { COPIED_ACTION } from "../../../rules/ci/job.ts";
import { type Rules, teamsIn } from "../../../rules/load-rules.ts";
import { hasCopy, isCopy } from "../../init/copied-action.ts";
import { type Definition, hasOwnToken, jobIn, stepIn } from "../../init/installed.ts";
import { hearingOf, listeningFor } from "../../init/listening.ts";
import {
  DOORBELL_WORKFLOW,
  GATE_EVENTS,
  GATE_WORKFLOW,
  PLACEHOLDER_ACTION,
  RUNNER_WORKFLOW,
  SWEEP_WORKFLOWS,
} from "../../init/workflows.ts";
import { type Finding, type Found, permissions, workflow } from "./finding.ts";
import { COMPARE, checkRunJob, checkTrustedJob, UPDATE } from "./jobs.ts";

/** Which front door a repository uses. */
export interface Setup {
  path: string;
  app: boolean;
  /** The gate writes with an App's token, and not with GITHUB_TOKEN. */
  ownToken: boolean;
  events: string[];
  /** Those of the sweeps' workflows that are there. */
  sweeps: { path: string; events: string[] }[];
  /** A job asks for a runner that only github.com has. */
  hostedRunner: boolean;
  usesCopy: boolean;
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
  return [
    missing.length > 0 && workflow.stuck(`The workflow does not run on ${missing.join(", ")}.`, COMPARE),
    setup.events.includes("pull_request") &&
      workflow.weak(
        "The workflow runs on `pull_request`, where a pull request can rewrite it.",
        "Use `pull_request_target`.",
      ),
    !doorbell &&
      workflow.stuck(`There is no ${DOORBELL_WORKFLOW}, so reviews and replies in threads wait for a sweep.`, UPDATE),
    ...checkTrustedJob(definition, "plan", setup.ownToken),
    ...checkTrustedJob(
      definition,
      "report",
      setup.ownToken,
      setup.events.includes("schedule") ? {} : { actions: "write" },
    ),
    !setup.ownToken &&
      teamsIn(
        rules,
        rules.owners?.lines.flatMap(({ owners }) => owners),
      ).length > 0 &&
      permissions.stuck(
        "Approvers name a team, whose members GITHUB_TOKEN cannot read.",
        "Name users, or give the gate an App token with Members: read.",
      ),
  ];
}

/** An older gate has an hourly schedule of its own, and needs none of these. */
function checkSweeps(sweeps: Map<string, Definition | null>, { events, ownToken }: Setup): Found {
  return [...sweeps].flatMap(([path, sweep]): Found => {
    if (!sweep)
      return [
        !events.includes("schedule") &&
          workflow.stuck(`There is no ${path}, so what no event announces waits longer, or for ever.`, UPDATE),
      ];
    return [
      !eventsOf(sweep).includes("schedule") && workflow.stuck(`${path} does not run on a schedule.`, COMPARE),
      ...checkTrustedJob(sweep, "sweep", ownToken),
      ownToken &&
        !hasOwnToken(sweep, "sweep") &&
        permissions.stuck(
          `${path} lacks the gate's App token, so it cannot trust the gate's summaries.`,
          "Give it the same `token`.",
        ),
    ];
  });
}

async function checkListening(tree: Tree, rules: Rules, { path, events }: Setup): Promise<Found> {
  const text = await readTextFile(tree, path);
  const [hears, wanted] = [hearingOf(text), await listeningFor(rules, tree)];
  const unheard = wanted.outside.filter((check) => !hears.outside(check) && !wanted.previews.includes(check));
  const late = "is only noticed by a sweep";
  return [
    ...wanted.workflows
      .filter((name) => !hears.workflow(name))
      .map((name) => workflow.stuck(`The workflow "${name}" makes a cycle's \`Check:\`, but its end ${late}.`, UPDATE)),
    // An older gate never heard these, and nothing was wrong with it.
    ...(events.includes("schedule") ? [] : unheard).map((check) =>
      workflow.stuck(
        `No workflow makes the check "${check}". If it comes from outside Actions, its end ${late}.`,
        UPDATE,
      ),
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
    const ownToken = hasOwnToken(definition, "plan");
    const paths = gate ? Object.values(SWEEP_WORKFLOWS) : [];
    const sweeps = new Map(
      await Promise.all(paths.map(async (path) => [path, await readDefinition(tree, path)] as const)),
    );
    const hostedRunner = /"runs-on":\[?"(?:ubuntu|windows|macos)-(?:latest|slim|\d)/.test(
      JSON.stringify([definition, doorbell, ...sweeps.values()]),
    );
    const path = gate ? GATE_WORKFLOW : RUNNER_WORKFLOW;
    const setup = {
      path,
      app: !gate,
      ownToken,
      events: eventsOf(definition),
      sweeps: [...sweeps].flatMap(([path, sweep]) => (sweep ? { path, events: eventsOf(sweep) } : [])),
      hostedRunner,
      usesCopy: isCopy(stepIn(jobIn(definition, "run"), "run")?.uses),
    };
    const findings = [
      ...[[path, definition] as const, ...sweeps].map(
        ([file, content]) =>
          JSON.stringify(content).includes(PLACEHOLDER_ACTION) &&
          workflow.stuck(`${file} names the placeholder ${PLACEHOLDER_ACTION}.`, UPDATE),
      ),
      Boolean(gate && runner) &&
        workflow.stuck("There are workflows for both the App and the Action's own gate.", "Delete one of them."),
      setup.usesCopy &&
        !(await hasCopy(tree)) &&
        workflow.stuck(`The workflows use ${COPIED_ACTION}, but files of it are missing.`, UPDATE),
      ...checkRunJob(definition),
      ...(gate ? checkGate(gate, setup, doorbell, rules) : []),
      ...(gate ? [...checkSweeps(sweeps, setup), ...(await checkListening(tree, rules, setup))] : []),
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
