import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { actionSteps } from "./copied-action.ts";
import { type Listening, nameTest, workflowFilter } from "./listening.ts";
import { previewParts } from "./previews.ts";
import { HOSTED_RUNNER, type Pace, SMALL_RUNNER } from "./workflows.ts";

export interface Settings {
  /** Null for the copied Action. */
  action: string | null;
  /** GitHub Enterprise Server knows neither `cache-mode` nor `queue`. */
  ghes: boolean;
  defaultBranch: string;
  /** Steps that install the toolchain, as YAML without indent. */
  setup: string[];
  listensTo: Listening;
}

/** The build copies templates/ to beside the command. */
const template = (name: string) => readFileSync(join(import.meta.dirname, "templates", `${name}.yml`), "utf8");
const quoted = (values: string[]) => `[${values.map((value) => JSON.stringify(value)).join(", ")}]`;

/** Puts a value in place of each {{name}}. One that has a line to itself takes that line's indent, or leaves no line. */
function fill(name: string, { action, ghes, setup, listensTo }: Settings, own: Record<string, string> = {}): string {
  const steps = actionSteps(action, ["run-job", "merge-step"].includes(name) ? "run" : "trusted");
  const values: Record<string, string> = {
    ...steps,
    ...previewParts(listensTo.previews),
    setup: setup.join("\n"),
    ...own,
  };
  const text = ghes
    ? template(name)
        .replace(/^ *(?:cache-mode|queue):.*\n/gm, "")
        .replaceAll(SMALL_RUNNER, HOSTED_RUNNER)
    : template(name);
  return text.replace(/^( +)\{\{(\w+)\}\}\n|\{\{(\w+)\}\}/gm, (_, indent: string, block: string, inline?: string) =>
    inline ? String(values[inline]) : String(values[block]).replace(/(.+)\n?/g, `${indent}$1\n`),
  );
}

/** Every status and check run starts a run of a workflow that listens for them, so only those who need to do. */
export function outsideChecks(names: string[]) {
  if (names.length === 0) return { outsideEvents: "", outsideCondition: "" };
  return {
    outsideEvents: `status: # for the checks from outside Actions that are named in the \`if\` of \`plan\`
check_run:
  types: [completed]`,
    outsideCondition: `((github.event_name != 'status' && github.event_name != 'check_run') || (
  github.event.state != 'pending' && (github.event.sha || github.event.check_run.head_sha) != github.sha &&
  !contains(github.event.branches.*.name, github.event.repository.default_branch) && (
    ${names.map((name) => nameTest(name)).join(" ||\n    ")}))) &&`,
  };
}

/** `from` is what gives the job its head. */
export const mergeStep = (settings: Settings, from: string) => fill("merge-step", settings, { from }).trimEnd();

/** What follows a cycle's commands. GitHub Enterprise Server has no service for the upload. */
export const evidenceSteps = (settings: Settings): string[] =>
  (settings.ghes ? ["proof-step"] : ["proof-step", "show-step"]).map((name) => fill(name, settings).trimEnd());

export const gateWorkflow = (settings: Settings) =>
  fill("gate", settings, {
    workflows: quoted(["Verify cycles doorbell", ...settings.listensTo.workflows.map(workflowFilter)]),
    ...outsideChecks(settings.listensTo.outside),
    branches: quoted([settings.defaultBranch]),
    paths: quoted([...CYCLE_FOLDERS.map((folder) => `${folder}/**`), CONFIG_FILE, ...settings.listensTo.ruleFiles]),
    concurrency: fill("concurrency", settings),
    // Without `queue`, a job that waits cancels the one before it. That one's report would then cancel the newer plan.
    notCancelled: settings.ghes ? " && needs.plan.result != 'cancelled'" : "",
    runJob: fill("run-job", settings, {
      from: "needs.plan.outputs",
      evidenceSteps: evidenceSteps(settings).join("\n"),
      mergeStep: mergeStep(settings, "needs.plan.outputs"),
      rules:
        "${{ needs.plan.outputs.head && needs.plan.outputs.rules }} # with no head, the wrong commit is checked out",
      checkout:
        "\n      allow-unsafe-pr-checkout: true # the gate decides which forks run. For none, set `forks: never` in its config",
    }),
  });

export const doorbellWorkflow = (settings: Settings) => fill("doorbell", settings);

const SWITCHED = "# It switches itself off again, so GitHub mostly shows it as disabled.";

const SWEEPS: Record<Pace, Record<string, string>> = {
  daily: {
    about: "# Starts the loop cycles that are due, and catches up on whatever a lost event left waiting.",
    cron: "23 4 * * *",
    ignore: " # zizmor: ignore[dangerous-triggers] it takes only a commit's id from the run",
    dependabot: `workflow_run: # Dependabot's own run of the gate may have a token that cannot write
  workflows: ["Verify cycles"]
  branches: ["dependabot/**", "dependabot-*"]
  types: [completed]`,
    condition: "if: github.event_name == 'schedule' || github.event.workflow_run.conclusion == 'failure'",
  },
  hourly: {
    about: `# The gate switches this on for a timer, a frequent loop cycle, or a failed check that someone may re-run.\n${SWITCHED}`,
    cron: "43 * * * *",
  },
  "follow-up": {
    about: `# The gate switches this on while it waits for a check whose end starts no workflow, as after a re-run.\n${SWITCHED}`,
    cron: "1-59/5 * * * *",
  },
};

export const sweepWorkflow = (settings: Settings, pace: Pace) =>
  fill("sweep", settings, { name: pace, ignore: "", dependabot: "", condition: "", ...SWEEPS[pace] });

export function runnerWorkflow(settings: Settings): string {
  const runJob = fill("run-job", settings, {
    from: "inputs",
    evidenceSteps: evidenceSteps(settings).join("\n"),
    mergeStep: mergeStep(settings, "inputs"),
    rules: "${{ inputs.rules }}",
    checkout: "",
  });
  return fill("runner", settings, { runJob });
}
