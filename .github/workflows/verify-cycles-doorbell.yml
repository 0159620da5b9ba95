# Review events run the pull request's own copy of a workflow, so nothing here is trusted. This one does nothing:
# its end wakes verify-cycles.yml, for reviews and for commands in a checklist's thread.
name: Verify cycles doorbell
run-name: ${{ github.event.pull_request.number }}

on:
  pull_request_review:
    types: [submitted, dismissed]
  pull_request_review_comment:
    types: [created]

permissions: {}

jobs:
  ring:
    if: >-
      github.event_name == 'pull_request_review' ||
      contains(github.event.comment.body, '/approve') ||
      contains(github.event.comment.body, '/reject') ||
      contains(github.event.comment.body, '/verify')
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: "true"
