# The gate switches this on while it waits for a check whose end starts no workflow, as after a re-run.
# It switches itself off again, so GitHub mostly shows it as disabled.
name: Verify cycles follow-up

on:
  schedule:
    - cron: "1-59/5 * * * *"

permissions: {}

jobs:
  sweep: # trusted: runs nothing of a pull request, and dispatches verify-cycles.yml for whatever is out of date
    runs-on: ubuntu-slim
    timeout-minutes: 10
    permissions: { contents: read, checks: read, actions: write, issues: read, pull-requests: read, statuses: read }
    steps:
      - uses: actions/checkout@v7 # zizmor: ignore[unpinned-uses] a tag gets fixes
        with: { ref: refs/tags/v1, path: .tools/gate, persist-credentials: false }
      - uses: ./.tools/gate
        with:
          mode: sweep
