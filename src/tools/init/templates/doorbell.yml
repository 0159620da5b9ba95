# Review events run the pull request's own copy of a workflow, so nothing here is trusted. This one does nothing:
# its end wakes verify-cycles.yml, for reviews and for commands in a checklist's thread.
name: Verify cycles doorbell
run-name: ${{ github.event.pull_request.number }}

on:
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request_review_comment:
    types: [created, edited, deleted]
  {{deploymentEvent}}

permissions: {}

jobs:
  ring:
    # No job starts for talk, which GitHub also reports as a review, nor for our own comments and their ticks.
    if: >-
      {{deploymentRings}}
      (github.event_name == 'pull_request_review' && github.event.review.state != 'commented') ||
      (!(github.event.comment.user.type == 'Bot' && github.event.action != 'deleted' &&
        startsWith(github.event.comment.body, '<!-- verify-cycles')) && (
        contains(github.event.review.body, '/approve') ||
        contains(github.event.review.body, '/unapprove') ||
        contains(github.event.review.body, '/reject') ||
        contains(github.event.review.body, '/verify') ||
        contains(github.event.comment.body, '/approve') ||
        contains(github.event.comment.body, '/unapprove') ||
        contains(github.event.comment.body, '/reject') ||
        contains(github.event.comment.body, '/verify') ||
        contains(github.event.changes.body.from, '/approve') ||
        contains(github.event.changes.body.from, '/unapprove') ||
        contains(github.event.changes.body.from, '/reject') ||
        contains(github.event.changes.body.from, '/verify')))
    runs-on: ubuntu-slim
    timeout-minutes: 1
    steps:
      - run: "true"
