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
