import { COPIED_ACTION } from "../../../rules/ci/job.ts";
import { reference } from "../toolchain.ts";
import type { Workflow } from "./workflow.ts";

export interface SelectSettings {
  /** Null for the copied Action. */
  action: string | null;
  /** The whole line. */
  runsOn: string;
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

/** The lines below the job's id, without indent. */
export function selectJob({ on, source }: Workflow, { action, runsOn }: SelectSettings): string[] {
  const indent = /^( *)steps:\s*\n\1- /m.test(source ?? "") ? "" : "  ";
  return [
    ...(on.size > 1 ? ["if: github.event_name == 'pull_request'"] : []),
    runsOn,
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
