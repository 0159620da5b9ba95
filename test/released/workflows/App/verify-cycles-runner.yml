# The Verify Cycles App dispatches this on the default branch, and reads each job's conclusion.
name: Verify cycles runner
run-name: Verify pull request ${{ inputs.pr }}

on:
  workflow_dispatch:
    inputs:
      pr: { description: Pull request number, required: true, type: string }
      head: { description: Set by the App, type: string }
      rules: { description: Set by the App, type: string }
      cycles: { description: Set by the App, type: string }

permissions: {}
cache-mode: read # a dispatched run could otherwise write the default branch's cache

jobs:
  run: # untrusted: no secrets, no write scope, a fresh machine for each cycle
    name: cycle ${{ matrix.cycle.key }} ${{ matrix.cycle.id }}
    if: inputs.cycles != '' && inputs.cycles != '[]' # a manual run with only `pr` asks the App for a rerun
    runs-on: ubuntu-latest # never a self-hosted runner that outlives the job
    timeout-minutes: ${{ matrix.cycle.minutes }}
    permissions: { contents: read }
    strategy:
      fail-fast: false
      matrix:
        cycle: ${{ fromJSON(inputs.cycles || '[]') }}
    steps:
      - uses: actions/checkout@v7 # zizmor: ignore[unpinned-uses] a tag gets fixes; pin it if you prefer
        with:
          ref: ${{ inputs.head }}
          persist-credentials: false
      # What the cycles' commands need is installed here. Use no secret: this job runs the pull request's code.
      - uses: stand-in/verify-cycles@v1 # zizmor: ignore[unpinned-uses] a tag gets fixes; pin it if you prefer
        with:
          mode: run
          cycle: ${{ matrix.cycle.id }}
          rules: ${{ inputs.rules }}
