# The manifest from which `npm start` has GitHub create your App. Editing it later does not change that App.
name: Verify Cycles # GitHub asks for another if this one is taken
description: Keeps a pull request closed until its commands pass and a person signs its checklists.
url: https://github.com # GitHub demands a home page; put your own here
public: false

default_permissions:
  actions: write # dispatch and cancel the runner workflow, read jobs, re-run those of a Check:
  checks: write # the required check
  contents: read # cycles and the change
  deployments: read # for cycles that have Preview:
  issues: write # labels, and loop cycles' issues
  members: read # teams named as approvers
  merge_queues: read
  metadata: read
  pull_requests: write # the summary and the checklists
  statuses: read # for cycles that have Check: or Preview:

default_events:
  - check_run
  - check_suite
  - deployment_status
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review
  - pull_request_review_comment
  - push
  - status
  - workflow_dispatch
  - workflow_run
