# Puts the Action's bundle on the version's tags. See docs/releasing.md.
name: Release

on: workflow_dispatch

permissions: {}

concurrency: release

jobs:
  release:
    name: Test, tag and push
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # to push the tags
    steps:
      - uses: actions/checkout@v7 # zizmor: ignore[unpinned-uses] GitHub's own action
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: npm test
      - name: Tag and push
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          gh auth setup-git
          npm run release -- --push
