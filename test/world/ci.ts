import { ACTION } from "./project.ts";
import { cycle, readme } from "./shop.ts";

export const CI = ".github/workflows/ci.yml";

/** Changes that select a cycle: `source` selects all, `browser` only `e2e`, and `docs` none. */
export const source = (text) => ({ "src/app.js": `// ${text}\n` });
export const browser = (text) => ({ "e2e/shop.js": `// ${text}\n` });
export const docs = readme;

/** A change that selects every cycle, and makes the jobs with these names fail: "build", "test (22)", "lint". */
export const breaks = (...names) => ({ "src/broken.txt": names.map((name) => `${name}\n`).join("") });

const steps = (name) => `steps:
      - uses: actions/checkout@v7
      - run: if grep -Fx "${name}" src/broken.txt; then echo "${name} is broken"; exit 1; fi`;

const wanted = (id) => `!cancelled() && !contains(fromJSON(needs.cycles.outputs.skipped || '[]'), '${id}')`;

/** `build` has no cycle, so it always runs. */
const workflow = (on) => `name: CI
on: ${JSON.stringify(on)}
jobs:
  cycles:
    runs-on: ubuntu-slim
    permissions: { contents: read, pull-requests: read }
    outputs: { skipped: "\${{ steps.select.outputs.skipped }}" }
    steps:
      - { id: select, uses: ${ACTION}, with: { mode: select } }
  build:
    runs-on: ubuntu-latest
    ${steps("build")}
  test:
    needs: cycles
    if: \${{ ${wanted("test")} }}
    runs-on: ubuntu-latest
    strategy: { fail-fast: false, matrix: { node: [22, 24] } }
    ${steps(`test (\${{ matrix.node }})`)}
  e2e:
    needs: [cycles, build]
    if: \${{ ${wanted("e2e")} && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    ${steps("e2e")}
  quality:
    needs: cycles
    if: \${{ ${wanted("quality")} }}
    uses: ./.github/workflows/quality.yml
`;

const called = `name: Quality
on: workflow_call
jobs:
  lint:
    runs-on: ubuntu-latest
    ${steps("lint")}
  types:
    runs-on: ubuntu-latest
    ${steps("types")}
`;

/** A team's own CI, wired to `mode: select`, and the cycles `test`, `e2e` and `quality` that name its jobs. */
export const ciFiles = (on = ["pull_request", "merge_group"]) => ({
  ...docs("We sell things."),
  ...source("The shop"),
  ...browser("Buys a thing"),
  ...breaks(),
  [CI]: workflow(on),
  ".github/workflows/quality.yml": called,
  ...cycle("test", "Unit tests", "Check: test", "Paths: src/**"),
  ...cycle("e2e", "End-to-end tests", "Check: e2e", "Paths: src/**, e2e/**"),
  ...cycle("quality", "Lint and types", "Check: quality", "Paths: src/**"),
});

/**
 * A repository with that CI, and `files` added or replaced. `on` is the workflow's triggers. `init` sees the files, so
 * the gate listens for the CI's end; with `gate: false` it is not installed. Other options are `createRepository`'s.
 */
export function createCi(world, { files = {}, on, gate = true, ...options } = {}) {
  const all = { ...ciFiles(on), ...files };
  return gate
    ? world.createRepository(all, { init: [], ...options })
    : world.github.createRepository({ files: all, ...options });
}
