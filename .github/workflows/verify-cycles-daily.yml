# Starts the loop cycles that are due, and catches up on whatever a lost event left waiting.
name: Verify cycles daily

on: # zizmor: ignore[dangerous-triggers] it takes only a commit's id from the run
  schedule:
    - cron: "23 4 * * *"
  workflow_run: # Dependabot's own run of the gate may have a token that cannot write
    workflows: ["Verify cycles"]
    branches: ["dependabot/**", "dependabot-*"]
    types: [completed]

permissions: {}

jobs:
  sweep: # trusted: runs nothing of a pull request, and dispatches verify-cycles.yml for whatever is out of date
    if: github.event_name == 'schedule' || github.event.workflow_run.conclusion == 'failure'
    runs-on: ubuntu-slim
    timeout-minutes: 10
    permissions: { contents: read, checks: read, actions: write, issues: read, pull-requests: read, statuses: read }
    steps:
      - uses: actions/checkout@v7 # zizmor: ignore[unpinned-uses] a tag gets fixes
        with: { ref: refs/tags/v1, path: .tools/gate, persist-credentials: false }
      - uses: ./.tools/gate
        with:
          mode: sweep
