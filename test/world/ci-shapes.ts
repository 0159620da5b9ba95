// CI in the shapes that open-source projects give it, before `init --from-ci`. A job fails if `breaks` names it.

import { breaks } from "./ci.ts";
import { filesFromInit } from "./project.ts";
import { readme } from "./shop.ts";

export const WORKFLOWS = ".github/workflows";

const check = (name) => `runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: if grep -Fx "${name}" src/broken.txt; then exit 1; fi`;

const list = (prefix, length) => `[${Array.from({ length }, (_, n) => `${prefix}${n + 1}`).join(", ")}]`;

const project = (workflows) => ({
  ...readme("We sell things."),
  ...breaks(),
  ...Object.fromEntries(Object.entries(workflows).map(([name, text]) => [`${WORKFLOWS}/${name}.yml`, text])),
});

/** Seven jobs a push in two workflows, and one more for a change to the packaging. */
export const service = project({
  tests: `name: Tests
on:
  pull_request:
    branches: [main]
  workflow_dispatch:
jobs:
  unit:
    name: Unit tests
    strategy:
      matrix:
        os: [linux, windows, macos]
    ${check("unit")}

  integration:
    name: Integration tests
    ${check("integration")}
`,
  linters: `name: Linters
on:
  pull_request:
    branches: [main]
jobs:
  scripts:
    ${check("scripts")}

  server:
    ${check("server")}

  commits:
    if: github.event_name == 'pull_request'
    name: Commit messages
    ${check("commits")}
`,
  packages: `name: Packages
on:
  schedule: [{ cron: "0 0 * * 1" }]
  pull_request:
    paths: ["packaging/**", "!packaging/**/*.md"]
jobs:
  try:
    if: github.event_name == 'schedule'
      || github.event_name == 'pull_request'
    ${check("try")}
  upload:
    if: github.event_name == 'push'
    ${check("upload")}
`,
});

const example = (id, matrix) => `${id}:
    if: github.event_name == 'pull_request' # not after the merge
    needs: [build]
    continue-on-error: true
    strategy:
      matrix: { ${matrix} }
    ${check(id)}`;

/** 33 jobs a push in one workflow, most of them advisory and below one build, and a check of the title. */
export const monorepo = project({
  main: `name: main
on:
  pull_request:
    types: [opened, synchronize, reopened]
  push:
    branches: [main]
jobs:
  build:
    if: github.event_name == 'pull_request'
    ${check("build")}
  types:
    ${check("types")}
  site-types:
    needs: build
    ${check("site-types")}
  test:
    name: unit and integration tests
    ${check("test")}
  ${example("examples", `folder: ${list("app", 19)}`)}
  ${example("deno", "folder: [deno]")}
  ${example("bun", "folder: [bun]")}
  ${example("old-node", `folder: ${list("app", 3)}, node: [18, 20]`)}
  preview:
    needs: [build]
    ${check("preview")}
  declarations:
    needs: [build]
    ${check("declarations")}
`,
  title: `name: Title
on:
  pull_request:
    types: [opened, edited, synchronize]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - run: test -n "$TITLE"
        env:
          TITLE: \${{ github.event.pull_request.title }}
`,
});

/** A path filter on the workflow, and another in a job. */
export const webApp = project({
  ci: `---
name: CI
on:
  pull_request:
    paths-ignore: ["contrib/**", "app/locale/**"]
jobs:

  changes:
    runs-on: ubuntu-latest
    outputs:
      python: \${{ steps.filter.outputs.python }}
      docs: \${{ steps.filter.outputs.docs }}
    steps:
      - uses: actions/checkout@v7
        with: { fetch-depth: 0 }
      - uses: dorny/paths-filter@v4
        id: filter
        with:
          filters: |
            python: ['app/**/*.py', 'requirements*.txt', 'src/**']
            docs: ['docs/**']

  test:
    name: >-
      Tests (Python \${{ matrix.python }})
    needs: changes
    if: needs.changes.result == 'success' && needs.changes.outputs.python == 'true'
    strategy:
      matrix:
        python: ["3.12", "3.13"]
    ${check("test")}

  docs:
    needs: changes
    if: needs.changes.outputs.docs == 'true'
    ${check("docs")}
`,
});

/** Legs that share no name below a job with outputs, and a job further down that only a push starts. */
export const commandLineTool = project({
  CICD: `name: CICD
on:
  pull_request:
  push:
    branches: [main]
jobs:
  read_version:
    outputs:
      version: "1.0"
    ${check("read_version")}

  format:
    ${check("format")}

  build:
    name: '\${{ matrix.job.target }} (\${{ matrix.job.os }})'
    needs: read_version
    strategy:
      matrix:
        job:
          - { target: arm, os: linux }
          - { target: x64, os: windows }
    ${check("build")}

  store:
    needs: build
    if: startsWith(github.ref, 'refs/heads/')
    ${check("store")}
`,
});

/** A repository with one of these shapes, once the result of `init --from-ci` is merged. */
export const createFromCi = (world, shape) =>
  world.createRepository({ ...shape, ...filesFromInit([...world.door.initFlags, "--from-ci"], shape) });
