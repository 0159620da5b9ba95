{{about}}
name: Verify cycles {{name}}

on:{{ignore}}
  schedule:
    - cron: "{{cron}}"
  {{dependabot}}

permissions: {}

jobs:
  sweep: # trusted: runs nothing of a pull request, and dispatches verify-cycles.yml for whatever is out of date
    {{condition}}
    runs-on: ubuntu-slim
    timeout-minutes: 10
    permissions: { contents: read, checks: read, actions: write, issues: read, pull-requests: read, statuses: read{{deployments}} }
    steps:
      {{takeAction}}
      - uses: {{action}}
        with:
          mode: sweep
