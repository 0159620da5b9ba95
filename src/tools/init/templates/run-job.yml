runs-on: ubuntu-latest # never a self-hosted runner that outlives the job
timeout-minutes: ${{ matrix.cycle.minutes }}
permissions: { contents: read }
strategy:
  fail-fast: false
  matrix:
    cycle: ${{ fromJSON({{from}}.cycles || '[]') }}
steps:
  - uses: actions/checkout@v7 # zizmor: ignore[unpinned-uses] a tag gets fixes; pin it if you prefer
    with:
      ref: ${{ {{from}}.head }}
      persist-credentials: false{{checkout}}
  {{takeAction}}
  {{mergeStep}}
  # What the cycles' commands need is installed here. Use no secret: this job runs the pull request's code.
  {{setup}}
  - uses: {{action}}
    id: cycle
    with:
      mode: run
      cycle: ${{ matrix.cycle.id }}
      base: ${{ matrix.cycle.base }}
      rules: {{rules}}
  {{evidenceSteps}}
