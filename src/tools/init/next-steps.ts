import { posix } from "node:path";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { GATE_EVENTS, GATE_WORKFLOW, PLACEHOLDER_ACTION, RUNNER_WORKFLOW } from "./workflows.ts";

export interface Step {
  text: string;
  /** Ready to paste into a shell. */
  command?: string;
}

export interface Situation {
  app: boolean;
  ghes: boolean;
  defaultBranch: string;
  /** A workflow names the placeholder in place of the Action. */
  placeholder: boolean;
  /** `--solo` met a config that does not let the author approve. */
  soloUnset: boolean;
  /** The workflow of the other front door is there too. */
  rival: string | null;
}

const POLICY = {
  name: "verify-cycles",
  enforcement: "active",
  conditions: { workflow_path: { include: [GATE_WORKFLOW], exclude: [] } },
  rules: [{ type: "restrict_action_events", parameters: { allowed_events: GATE_EVENTS } }],
};

/** The order matters: a check that is required before its workflow is merged blocks the pull request that adds it. */
export function nextSteps({ app, ghes, defaultBranch, placeholder, soloUnset, rival }: Situation): Step[] {
  const steps: (Step | false)[] = [
    placeholder && {
      text: `Replace ${PLACEHOLDER_ACTION} in ${app ? RUNNER_WORKFLOW : GATE_WORKFLOW}. It is a placeholder that cannot resolve: name the repository that holds your copy of the Action, as OWNER/REPO@REF.`,
    },
    soloUnset && { text: `Set "allow-author: true" under "approval:" in ${CONFIG_FILE}, which was there already.` },
    rival !== null && { text: `Delete ${rival}. A repository has the App or the Action's own gate, and not both.` },
    {
      text: "Read the cycles and the workflow's set-up steps, then try the cycles here:",
      command: "verify-cycles run --all",
    },
    app && { text: "Install your Verify Cycles App on this repository. The model's key is set on the App's server." },
    !app && {
      text: `Give the model a key. Without one, every cycle that Paths: does not decide runs; to let Paths: alone decide, set "send: nothing" under "model:" in ${CONFIG_FILE}.`,
      command: "gh secret set OPENAI_API_KEY",
    },
    !app &&
      !ghes && {
        text: "If the repository is public, have an admin allow the workflow's triggers. GitHub blocks pull_request_target there until then.",
        command: `echo '${JSON.stringify(POLICY)}' | gh api -X POST 'repos/{owner}/{repo}/actions/policies' --input -`,
      },
    {
      text: `Commit these files and merge them into ${defaultBranch}. The pull request that adds the workflow gets no run of it.`,
    },
    app
      ? { text: "Comment /verify on each pull request that is already open." }
      : {
          text: "Run it for the pull requests that are already open:",
          command: `gh workflow run ${posix.basename(GATE_WORKFLOW)} -f pr=all`,
        },
    {
      text: `Only then require the status check "verify-cycles", with ${app ? "the App" : "GitHub Actions"} as its source: Settings > Rules > Rulesets.`,
    },
    { text: "See whether anything would leave the check stuck or weak:", command: "verify-cycles doctor" },
  ];
  return steps.filter((step) => step !== false);
}
