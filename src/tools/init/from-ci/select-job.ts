import { stringify } from "yaml";
import { COPIED_ACTION } from "../../../rules/ci/job.ts";
import { reference } from "../toolchain.ts";
import { HOSTED_RUNNER, SMALL_RUNNER } from "../workflows.ts";
import { at, type Workflow } from "./workflow.ts";

export interface SelectSettings {
  /** Null for the copied Action. */
  action: string | null;
  /** The whole line, from `--runs-on`. */
  runsOn: string | null;
  ghes?: boolean;
}

/** The team's own pin, if it is of a version that can check out one folder. */
const OWN_CHECKOUT = /actions\/checkout@(?:[\da-f]{40} +# *)?v(?:[4-9]|\d\d)[\d.]*/;

function selectSteps(action: string | null, source: string): string {
  const select = (uses: string) => `- id: select\n  uses: ${uses}\n  with:\n    mode: select`;
  if (action) return select(reference(action));
  return `- uses: ${OWN_CHECKOUT.exec(source)?.[0] ?? reference("actions/checkout@v7")}
  with:
    ref: \${{ github.event.repository.default_branch }}
    sparse-checkout: ${COPIED_ACTION}
    persist-credentials: false
${select(`./${COPIED_ACTION}`)}
  continue-on-error: true # the Action is missing until it is merged`;
}

/** Every other job waits for the select job, so it must not ask for a runner that the team may not have. */
function runnerFor({ jobs }: Workflow, ghes = false): string {
  const all = jobs.flatMap(({ data }) => {
    const labels = at(data, "runs-on");
    return labels
      ? stringify(labels, { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 }).trim()
      : [];
  });
  const hasOnlyOwn = ghes || all.every((labels) => /self-hosted|group:/i.test(labels));
  const own = hasOnlyOwn ? all.find((labels) => !/\b(?:matrix|needs)\./.test(labels)) : undefined;
  return own ?? (ghes ? HOSTED_RUNNER : SMALL_RUNNER);
}

/** The lines below the job's id, without indent. */
export function selectJob(workflow: Workflow, { action, runsOn, ghes }: SelectSettings): string[] {
  const { on, source } = workflow;
  const indent = /^( *)steps:\s*\n\1- /m.test(source ?? "") ? "" : "  ";
  return [
    ...(on.size > 1 ? ["if: github.event_name == 'pull_request'"] : []),
    runsOn ?? `runs-on: ${runnerFor(workflow, ghes)}`,
    "continue-on-error: true",
    "permissions:",
    "  contents: read",
    "  pull-requests: read",
    "outputs:",
    "  skipped: ${{ steps.select.outputs.skipped }}",
    "steps:",
    ...selectSteps(action, source ?? "")
      .split("\n")
      .map((line) => indent + line),
  ];
}
