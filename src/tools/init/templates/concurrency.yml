concurrency:
  group: >-
    verify-${{ github.event.pull_request.number || github.event.issue.number || inputs.pr ||
    (startsWith(github.event.workflow_run.event, 'pull_request_review') && github.event.workflow_run.display_title) ||
    github.event.workflow_run.pull_requests[0].number || github.event.workflow_run.head_sha ||
    github.event.check_run.pull_requests[0].number || github.event.check_run.head_sha || github.event.sha ||
    github.event.merge_group.head_sha || 'sweep' }}
  queue: max
