import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { reference } from "./toolchain.ts";

export const GATE_WORKFLOW = ".github/workflows/verify-cycles.yml";
export const DOORBELL_WORKFLOW = ".github/workflows/verify-cycles-doorbell.yml";
export const RUNNER_WORKFLOW = ".github/workflows/verify-cycles-runner.yml";

/** No GitHub account can start with an underscore, so nobody can publish an Action under this name. */
export const PLACEHOLDER_ACTION = "_OWNER_/verify-cycles@v1";

/** Only github.com has it. `init --runs-on` puts other labels in its place. */
export const HOSTED_RUNNER = "ubuntu-latest";

export const GATE_EVENTS = [
  "pull_request_target",
  "issue_comment",
  "merge_group",
  "workflow_dispatch",
  "workflow_run",
  "schedule",
  "push",
];

export interface WorkflowSettings {
  action: string;
  /** GitHub Enterprise Server knows neither `cache-mode` nor `queue`. */
  ghes: boolean;
  defaultBranch: string;
  /** Steps that install the toolchain, as YAML without indent. */
  setup: string[];
  /** The names of the workflows whose checks a cycle may wait for. */
  listensTo: string[];
}

const DOORBELL_NAME = "Verify cycles doorbell";
const COMMANDS = ["/approve", "/unapprove", "/reject", "/verify"];
const MARKER = "<!-- verify-cycles";

const indented = (spaces: number, lines: string[]) => lines.join("\n").replace(/^/gm, " ".repeat(spaces));
const quoted = (values: string[]) => `[${values.map((value) => JSON.stringify(value)).join(", ")}]`;
const holdsAny = (texts: string[], words: string[]) =>
  texts.flatMap((text) => words.map((word) => `contains(${text}, '${word}')`)).join(" ||\n");

const restrictions = ({ ghes }: WorkflowSettings) =>
  `permissions: {}${ghes ? "" : "\ncache-mode: read # a dispatched run could otherwise write the default branch's cache"}`;

const concurrency = ({ ghes }: WorkflowSettings) => `concurrency:
      group: >-
        verify-\${{ github.event.pull_request.number || github.event.issue.number || inputs.pr ||
        (startsWith(github.event.workflow_run.event, 'pull_request_review') && github.event.workflow_run.display_title) ||
        github.event.workflow_run.pull_requests[0].number || github.event.workflow_run.head_sha ||
        github.event.merge_group.head_sha || 'sweep' }}${ghes ? "" : "\n      queue: max"}`;

/** Without `queue`, a job that waits cancels the one before it. That one's report would then cancel the newer plan. */
const reportsAfter = ({ ghes }: WorkflowSettings) =>
  `needs.plan.result != 'skipped'${ghes ? " && needs.plan.result != 'cancelled'" : ""}`;

/** `from` is where the cycles, the head and the rules come from. */
const runJob = (
  { action, setup }: WorkflowSettings,
  from: string,
  { checkout = "", rules = `\${{ ${from}.rules }}` } = {},
) => `runs-on: ubuntu-latest # never a self-hosted runner that outlives the job
    timeout-minutes: \${{ matrix.cycle.minutes }}
    permissions: { contents: read }
    strategy:
      fail-fast: false
      matrix:
        cycle: \${{ fromJSON(${from}.cycles || '[]') }}
    steps:
      - uses: ${reference("actions/checkout@v7")}
        with:
          ref: \${{ ${from}.head }}
          persist-credentials: false${checkout}
${indented(6, ["# What the cycles' commands need is installed here. Use no secret: this job runs the pull request's code.", ...setup])}
      - uses: ${reference(action)}
        with:
          mode: run
          cycle: \${{ matrix.cycle.id }}
          rules: ${rules}`;

export const gateWorkflow = (settings: WorkflowSettings) => `name: Verify cycles

# These triggers use the default branch's copy of this file, so a pull request cannot rewrite its own judge.
# Its code runs only in the job \`run\`, which has no secrets and cannot write.
on: # zizmor: ignore[dangerous-triggers] for the reason above
  pull_request_target:
    types: [opened, reopened, synchronize, ready_for_review, converted_to_draft, edited, labeled, unlabeled, closed]
  issue_comment:
    types: [created, edited, deleted]
  merge_group:
  workflow_dispatch:
    inputs:
      pr: { description: "Pull request number, or all", required: true, type: string }
      cycles: { description: "Cycle ids to force, or all", type: string }
  workflow_run:
    # If a cycle has \`Check:\`, add the name of the workflow that makes that check, so that its end is heard at once.
    workflows: ${quoted([DOORBELL_NAME, ...settings.listensTo])}
    types: [completed]
  schedule: # loop cycles, and whatever a lost event left waiting
    - cron: "23 * * * *"
  push: # new rules apply to every open pull request
    branches: ${quoted([settings.defaultBranch])}
    paths: ${quoted([...CYCLE_FOLDERS.map((folder) => `${folder}/**`), CONFIG_FILE])}

${restrictions(settings)}

jobs:
  plan: # trusted: never checks out the pull request
    # No job starts for another label, an edited title, a doorbell that did not ring, or a comment that is only talk.
    if: >-
      (!endsWith(github.event.action, 'labeled') ||
        github.event.label.name == 'verify:approved' || github.event.label.name == 'verify:rejected') &&
      (github.event_name != 'pull_request_target' || github.event.action != 'edited' || github.event.changes.base) &&
      (github.event_name != 'workflow_run' || github.event.workflow_run.conclusion != 'skipped') &&
      (github.event_name != 'issue_comment' || (
        (github.event.issue.pull_request || contains(github.event.issue.labels.*.name, 'verify:loop')) &&
        !(startsWith(github.event.comment.body, '${MARKER}') &&
          github.event.sender.login == github.event.comment.user.login) &&
        ((github.event.action == 'deleted' && github.event.sender.login != github.event.comment.user.login) ||
${indented(10, [holdsAny(["github.event.comment.body", "github.event.changes.body.from"], [...COMMANDS, MARKER])])})))
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: { contents: read, checks: read, actions: write, issues: write, pull-requests: write, statuses: write }
    ${concurrency(settings)}
    outputs: # ids and commits only: GitHub drops an output that contains a masked value
      cycles: \${{ steps.plan.outputs.cycles }}
      head: \${{ steps.plan.outputs.head }}
      rules: \${{ steps.plan.outputs.rules }}
    steps:
      - id: plan
        uses: ${reference(settings.action)}
        with:
          mode: plan
          openai-api-key: \${{ secrets.OPENAI_API_KEY }} # zizmor: ignore[secrets-outside-env] only this trusted job has it
          openai-base-url: \${{ vars.OPENAI_BASE_URL }}
          model: \${{ vars.VERIFY_CYCLES_MODEL }}
          model-timeout: \${{ vars.VERIFY_CYCLES_MODEL_TIMEOUT }}

  run: # untrusted: no secrets, no write scope, a fresh machine for each cycle
    name: cycle \${{ matrix.cycle.key }} \${{ matrix.cycle.id }}
    needs: plan
    if: needs.plan.outputs.cycles != '' && needs.plan.outputs.cycles != '[]'
    ${runJob(settings, "needs.plan.outputs", {
      rules:
        "${{ needs.plan.outputs.head && needs.plan.outputs.rules }} # with no head, the wrong commit is checked out",
      checkout:
        "\n          allow-unsafe-pr-checkout: true # the gate decides which forks run. For none, set `forks: never` in its config",
    })}

  report: # trusted: reads the jobs' conclusions from GitHub
    needs: [plan, run]
    if: always() && ${reportsAfter(settings)} && (needs.plan.result != 'success' || needs.plan.outputs.cycles != '[]')
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions: { contents: read, checks: read, actions: read, issues: write, pull-requests: write, statuses: write }
    ${concurrency(settings)}
    steps:
      - uses: ${reference(settings.action)}
        with:
          mode: report
          plan-result: \${{ needs.plan.result }}
`;

export const doorbellWorkflow =
  () => `# Review events run the pull request's own copy of a workflow, so nothing here is trusted. This one does nothing:
# its end wakes verify-cycles.yml, for reviews and for commands in a checklist's thread.
name: ${DOORBELL_NAME}
run-name: \${{ github.event.pull_request.number }}

on:
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request_review_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  ring:
    # No job starts for talk, which GitHub also reports as a review, nor for our own comments and their ticks.
    if: >-
      (github.event_name == 'pull_request_review' && github.event.review.state != 'commented') ||
      (!(github.event.comment.user.type == 'Bot' && github.event.action != 'deleted' &&
        startsWith(github.event.comment.body, '${MARKER}')) && (
${indented(8, [holdsAny(["github.event.review.body", "github.event.comment.body", "github.event.changes.body.from"], COMMANDS)])}))
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: "true"
`;

export const runnerWorkflow = (
  settings: WorkflowSettings,
) => `# The Verify Cycles App dispatches this on the default branch, and reads each job's conclusion.
name: Verify cycles runner
run-name: Verify pull request \${{ inputs.pr }}

on:
  workflow_dispatch:
    inputs:
      pr: { description: Pull request number, required: true, type: string }
      head: { description: Set by the App, type: string }
      rules: { description: Set by the App, type: string }
      cycles: { description: Set by the App, type: string }

${restrictions(settings)}

jobs:
  run: # untrusted: no secrets, no write scope, a fresh machine for each cycle
    name: cycle \${{ matrix.cycle.key }} \${{ matrix.cycle.id }}
    if: inputs.cycles != '' && inputs.cycles != '[]' # a manual run with only \`pr\` asks the App for a rerun
    ${runJob(settings, "inputs")}
`;
