// What the cost benchmark takes as given. It was fixed before the first measurement, and is not to be tuned to a result.

/** US dollars a minute, from GitHub's "Actions runner pricing". */
export const PRICES = { "ubuntu-slim": 0.002, "ubuntu-latest": 0.006, "windows-latest": 0.01, "macos-latest": 0.062 };

/** GitHub rounds each job up to whole minutes. `own` is a plan, a report, a sweep or a select job. */
export const MINUTES = { own: 1, run: 1 };

const numbered = (name, count) => Array.from({ length: count }, (_, n) => `${name}-${n + 1}`);

const GO = /\.go$|^go\.(mod|sum)$/;
const PACKAGES = /^packages\/.*(?<!\.md)$|^pnpm-lock/;
const LIBRARY = /^packages\/[^/]+\/(src\/|package\.json)|^pnpm-lock/;
const EXAMPLES = new RegExp(`${LIBRARY.source}|^examples/`);
const afterBuild = { needs: "build", minutes: 2 };

/**
 * A shape has the jobs of a real project's pull request workflows, none of which has a path filter there. A job's
 * `minutes` are an estimate from its steps, for each leg. The stand-in model selects a job if it is shown a file that the
 * job `reads`, and a job without `reads` always runs. `command` is a `Run:` cycle that the team did not have before.
 *
 * The six `pulls` change the kinds of files that the project's last six did, up to the commit named. Four get a second
 * push, the same four kinds in each shape: a fix for a job that `fails`, a change of code, a test, and a change of wording.
 */
export const SHAPES = [
  {
    name: "miniflux", // miniflux/v2 at 106cdd0
    workflows: {
      tests: {
        unit: {
          matrix: { os: ["ubuntu-latest", "windows-latest", "macos-latest"] },
          minutes: { "ubuntu-latest": 3, "windows-latest": 3, "macos-latest": 2 },
          reads: new RegExp(`${GO.source}|^internal/.*\\.(json|html|js|css)$`),
        },
        integration: { minutes: 2, reads: /^internal\/api\/.*\.go$|^internal\/.*(?<!_test\.go|\.md)$|^go\.(mod|sum)$/ },
      },
      linters: {
        javascript: { minutes: 1, reads: /\.js$/ },
        golang: { minutes: 2, reads: GO },
        commits: { minutes: 1 },
      },
    },
    command: { id: "translations", paths: "internal/locale/**" },
    pulls: [
      [{ files: ["internal/ui/csrf.go"] }, { files: ["internal/ui/csrf_test.go"] }],
      [
        { files: ["internal/api/feeds.go", "internal/storage/feed.go", "internal/ui/feed.go"] },
        { files: ["internal/storage/feed.go"] },
      ],
      [
        { files: ["internal/reader/sanitizer.go", "internal/reader/sanitizer_test.go"], fails: "unit" },
        { files: ["internal/reader/sanitizer.go"] },
      ],
      [{ files: ["internal/locale/en.json", "internal/template/settings.html"] }],
      [
        { files: ["internal/googlereader/handler.go", "internal/googlereader/README.md"] },
        { files: ["internal/googlereader/README.md"] },
      ],
      [{ files: ["internal/ui/passkey.go", "internal/ui/static/passkey.js"] }],
    ],
  },
  {
    name: "trpc", // trpc/trpc at 340811b, without its release commits
    workflows: {
      main: {
        build: { minutes: 2 },
        typecheck: { minutes: 3, reads: PACKAGES },
        website: { ...afterBuild, minutes: 3, reads: new RegExp(`${LIBRARY.source}|^www/`) },
        unit: { minutes: 5, reads: PACKAGES, alsoOnMain: true },
        e2e: { ...afterBuild, minutes: 4, matrix: { example: numbered("example", 19) }, reads: EXAMPLES },
        deno: { ...afterBuild, reads: EXAMPLES },
        bun: { ...afterBuild, reads: EXAMPLES },
        legacy: { ...afterBuild, minutes: 4, matrix: { example: numbered("example", 6) }, reads: EXAMPLES },
        preview: afterBuild,
        monorepo: { ...afterBuild, minutes: 3, reads: LIBRARY },
      },
    },
    command: { id: "links", paths: "www/docs/**" },
    pulls: [
      [{ files: ["www/static/logo.svg"] }],
      [
        { files: [".github/workflows/main.yml", "packages/tests/package.json"], fails: "unit" },
        { files: ["packages/tests/package.json"] },
      ],
      [
        { files: ["packages/query/src/options.ts", "packages/query/test/options.test.ts"] },
        { files: ["packages/query/test/options.test.ts"] },
      ],
      [{ files: ["packages/server/src/core.ts"] }],
      [
        { files: ["packages/openapi/src/generate.ts", "packages/openapi/test/cli.test.ts", "www/docs/openapi.md"] },
        { files: ["www/docs/openapi.md"] },
      ],
      [
        { files: [".github/workflows/main.yml", "examples/react/playwright.config.ts"] },
        { files: ["examples/react/playwright.config.ts"] },
      ],
    ],
  },
];

/** One pull request opens each day. Each push is followed by this long a wait, and then by the next push or the merge. */
export const HOURS_AFTER_PUSH = 4;
