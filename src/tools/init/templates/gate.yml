name: Verify cycles

# These triggers use the default branch's copy of this file, so a pull request cannot rewrite its own judge.
# Its code runs only in the job `run`, which has no secrets and cannot write.
on: # zizmor: ignore[dangerous-triggers] for the reason above
  pull_request_target:
    types: [opened, reopened, synchronize, ready_for_review, converted_to_draft, edited, labeled, unlabeled, closed]
  issue_comment:
    types: [created, edited, deleted]
  merge_group:
  workflow_dispatch:
    inputs:
      pr: { description: "Pull request number, or all", required: true, type: string }
      cycles: { description: "Cycle ids to force, or all", type: string }
  workflow_run:
    # The doorbell, and each workflow that makes a check which a cycle names with `Check:`.
    workflows: {{workflows}}
    types: [completed]
  {{outsideEvents}}
  push: # new rules apply to every open pull request
    branches: {{branches}}
    paths: {{paths}}

permissions: {}
cache-mode: read # a dispatched run could otherwise write the default branch's cache

jobs:
  plan: # trusted: never checks out the pull request
    # No job starts for another label, an edited title, a doorbell that did not ring, a comment that is only talk,
    # or the end of a run that is about no merge group and no pull request's head.
    if: >-
      (!endsWith(github.event.action, 'labeled') ||
        github.event.label.name == 'verify:approved' || github.event.label.name == 'verify:rejected') &&
      (github.event_name != 'pull_request_target' || github.event.action != 'edited' || github.event.changes.base) &&
      (github.event_name != 'workflow_run' || (
        (github.event.workflow_run.conclusion != 'skipped' || github.event.workflow_run.event == 'pull_request' ||
          github.event.workflow_run.event == 'merge_group') &&
        (startsWith(github.event.workflow_run.event, 'pull_request') ||
          startsWith(github.event.workflow_run.head_branch, 'gh-readonly-queue/') ||
          {{deploymentRuns}}
          (github.event.workflow_run.pull_requests[0] &&
            github.event.workflow_run.head_branch != github.event.repository.default_branch)) &&
        (startsWith(github.event.workflow_run.event, 'pull_request_review') ||
          github.event.workflow_run.head_repository.id != github.event.workflow_run.pull_requests[0].head.repo.id ||
          github.event.workflow_run.head_sha == github.event.workflow_run.pull_requests[0].head.sha))) &&
      {{outsideCondition}}
      (github.event_name != 'issue_comment' || (
        (github.event.issue.pull_request || contains(github.event.issue.labels.*.name, 'verify:loop')) &&
        !(startsWith(github.event.comment.body, '<!-- verify-cycles') &&
          github.event.sender.login == github.event.comment.user.login) &&
        ((github.event.action == 'deleted' && github.event.sender.login != github.event.comment.user.login) ||
          contains(github.event.comment.body, '/approve') ||
          contains(github.event.comment.body, '/unapprove') ||
          contains(github.event.comment.body, '/reject') ||
          contains(github.event.comment.body, '/verify') ||
          contains(github.event.comment.body, '<!-- verify-cycles') ||
          contains(github.event.changes.body.from, '/approve') ||
          contains(github.event.changes.body.from, '/unapprove') ||
          contains(github.event.changes.body.from, '/reject') ||
          contains(github.event.changes.body.from, '/verify') ||
          contains(github.event.changes.body.from, '<!-- verify-cycles'))))
    runs-on: ubuntu-slim
    timeout-minutes: 10
    permissions: { contents: read, checks: read, actions: write, issues: write, pull-requests: write, statuses: write{{deployments}} }
    {{concurrency}}
    outputs: # ids and commits only: GitHub drops an output that contains a masked value
      cycles: ${{ steps.plan.outputs.cycles }}
      head: ${{ steps.plan.outputs.head }}
      rules: ${{ steps.plan.outputs.rules }}
    steps:
      {{takeAction}}
      - id: plan
        uses: {{action}}
        with:
          mode: plan
          openai-api-key: ${{ secrets.OPENAI_API_KEY }} # zizmor: ignore[secrets-outside-env] only this trusted job has it
          openai-base-url: ${{ vars.OPENAI_BASE_URL }}
          model: ${{ vars.VERIFY_CYCLES_MODEL }}
          model-timeout: ${{ vars.VERIFY_CYCLES_MODEL_TIMEOUT }}

  run: # untrusted: no secrets, no write scope, a fresh machine for each cycle
    name: cycle ${{ matrix.cycle.key }} ${{ matrix.cycle.id }}
    needs: plan
    if: needs.plan.outputs.cycles != '' && needs.plan.outputs.cycles != '[]'
    {{runJob}}

  report: # trusted: reads the jobs' conclusions from GitHub
    needs: [plan, run]
    if: always() && needs.plan.result != 'skipped'{{notCancelled}} && (needs.plan.result != 'success' || needs.plan.outputs.cycles != '[]')
    runs-on: ubuntu-slim
    timeout-minutes: 5
    permissions: { contents: read, checks: read, actions: write, issues: write, pull-requests: write, statuses: write{{deployments}} }
    {{concurrency}}
    steps:
      {{takeAction}}
      - uses: {{action}}
        with:
          mode: report
          plan-result: ${{ needs.plan.result }}
