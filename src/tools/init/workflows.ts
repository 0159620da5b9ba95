export const GATE_WORKFLOW = ".github/workflows/verify-cycles.yml";
export const DOORBELL_WORKFLOW = ".github/workflows/verify-cycles-doorbell.yml";
export const RUNNER_WORKFLOW = ".github/workflows/verify-cycles-runner.yml";

/**
 * GitHub disables a workflow as a whole, so each schedule has a file. The daily one is always on. The gate switches
 * the others on while it waits for something of which no event will tell it, and they switch themselves off.
 */
export const SWEEP_WORKFLOWS = {
  daily: ".github/workflows/verify-cycles-daily.yml",
  hourly: ".github/workflows/verify-cycles-hourly.yml",
  "follow-up": ".github/workflows/verify-cycles-follow-up.yml",
};
export type Pace = keyof typeof SWEEP_WORKFLOWS;

/** What release 1.0.0 wrote without `--action`. No GitHub account can start with an underscore. */
export const PLACEHOLDER_ACTION = "_OWNER_/verify-cycles@v1";

/** Only github.com has these. `init --runs-on` puts other labels in their place. */
export const HOSTED_RUNNER = "ubuntu-latest";
export const SMALL_RUNNER = "ubuntu-slim";

export const GATE_EVENTS = [
  "pull_request_target",
  "issue_comment",
  "merge_group",
  "workflow_dispatch",
  "workflow_run",
  "push",
];

/** A policy is an allow-list, so it also has what the workflow may gain, and the schedule that an older one has. */
export const ALLOWED_EVENTS = [...GATE_EVENTS, "status", "check_run", "schedule"];
