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
    {{runJob}}
