// Each text is read as its writer meant it, or is in doubt. Doubt warns, and selects the cycle or asks a person.
import { expect, test } from "vitest";
import { loadConfig } from "../../src/rules/config/load-config.ts";
import { parseCycle } from "../../src/rules/cycles/parse-cycle.ts";
import { matchPaths } from "../../src/rules/globs/match-paths.ts";
import { createRepo } from "../support/warm-repo.ts";
import { quickWorld } from "../world/scenario.ts";
import { config, createShop, cycle, readme } from "../world/shop.ts";
import { WAITING } from "../world/view.ts";

const FENCE = "```";
const parse = (body, options) => parseCycle("one", "one.md", `# Title\n\n${body}\n`, options);
const saying = (text) => expect.objectContaining({ message: expect.stringContaining(text) });

async function expectRead(body, path) {
  const { cycle, problems } = await parse(body);
  expect(problems).toEqual([]);
  expect(cycle.always).toBe(false);
  expect([path, "README.txt", "tests/a.py"].filter(matchPaths(cycle.paths))).toEqual([path]);
}

async function expectSelected(body) {
  expect(await parse(body)).toMatchObject({ cycle: { always: true }, problems: [saying("every change selects")] });
}

const protect = (glob) =>
  loadConfig({ list: async () => [], read: async () => Buffer.from(`protect:\n  - '${glob}'\n`) });

test.each([
  ["app/[...slug]/**", "app/[...slug]/page.tsx"],
  ["app/[[...slug]]/*.tsx", "app/[[...slug]]/page.tsx"],
  ["**/[user-id]/**", "web/[user-id]/page.tsx"],
  ["pages/**/[id].{ts,tsx}", "pages/a/[id].tsx"],
  ["app/(shop)/@modal/(.)photo/[id]/*", "app/(shop)/@modal/(.)photo/[id]/page.tsx"],
  ["src/routes/[page=fruit]/+page.*", "src/routes/[page=fruit]/+page.svelte"],
  ["app/routes/($lang).$slug.*", "app/routes/($lang).$slug.tsx"],
  ["app/\\[...slug\\]/**", "app/[...slug]/page.tsx"],
  ["{{cookiecutter.name}}/**/*.py", "{{cookiecutter.name}}/a.py"],
])("glob-with-route-brackets: %s", async (glob, path) => {
  await expectRead(`Paths: ${glob}`, path);
  expect(await protect(glob)).toMatchObject({ config: { protect: [glob] }, warnings: [] });
});

test.each([
  ["pyproject.toml, !(tests|samples)/**/*.py", "src/a.py"],
  ["!(tests)/**/*.py", "src/a.py"],
  ["src/**/!(*.test).ts", "src/a/b.ts"],
  ["(src|lib)/**", "lib/a.py"],
  ["src/**/*.@(js|ts)", "src/a.ts"],
  ["db/+([0-9])_*.sql", "db/0042_users.sql"],
  ["v{1..3}/[!_]*", "v2/a"],
  ["**.js", "a/b.js"],
  ["tsconfig.*.json, .env.*, **/.*, .*rc, **/*.test.*, c++/**, @types, 決済/**", "tsconfig.web.json"],
])("glob-from-another-tool: %s is read", (globs, path) => expectRead(`Paths: ${globs}`, path));

test.each([
  "^src/.*\\.py$",
  "src/.*\\.py",
  ".*\\.py",
  "\\.py$",
  "src/.+",
  "src/.*",
  ".*/tests/a.py",
  "src|lib",
  ":(glob)src/**",
  ":!docs",
  "added|modified: src/**",
  "./...",
  "//src/checkout/...",
  "../shared/**",
  "src\\auth/**",
  "C:\\shop\\src",
  "$CI_PROJECT_DIR/src",
  "src/[[:digit:]]*",
  "v{10..12}/**",
  "!src/!(keep)",
  "src/*.{js",
])("glob-from-another-tool: %s selects and protects everything", async (glob) => {
  await expectSelected(`Paths: ${glob}`);
  expect(await protect(glob)).toMatchObject({ config: { protect: ["**"] }, problems: [], warnings: [{ line: 2 }] });
});

test.each([
  "Paths:\n- lib\n# comment\n- src/**",
  "Paths:\n  - lib\n  # The source\n  # and more\n  - src/**",
  "Paths:\n  - lib\n\n  # comment\n  - src/**",
  "Paths:\n# comment\n- src/**",
  "Paths:\n- lib\n// comment\n- src/**",
  "Paths:\n- lib\n<!-- comment -->\n- src/**",
  "Paths:\n  lib\n  # comment\n  src/**",
  "Paths:\n- lib # comment, too\n- src/** # the source",
  "Paths: lib, src/** # comment",
  `Paths:\n${FENCE}\n# Everything that ships\n- lib\n- src/**\n${FENCE}`,
  "Paths:\n- lib\n- src/**\n\n## Notes\n\n- be careful\n- It is slow",
])("glob-list-with-comments: %j is read", (body) => expectRead(body, "src/a.ts"));

test.each([
  "Paths:\n- lib\n\n# comment\n- src",
  "Paths:\n- lib\n\n## Frontend\n\n- src/**",
  "Paths:\n- lib\nAnd for the shop:\n- src",
  "Paths:\n- lib\n#comment\n- src",
  "Paths: lib\n  src",
  "Paths: lib\nsrc/**",
  "Paths: lib\n\n- src/**",
  "Paths:\n\nsrc/**",
  "Paths:\n- lib\n- ...",
])("glob-list-with-comments: %j selects", expectSelected);

test.each([
  "src/checkout, src/prices.",
  "`src/checkout` and `src/prices`.",
  "src/cart, src/checkout, and src/prices",
  "src/checkout/** src/prices/**",
])("globs-in-prose: %j is read", (globs) => expectRead(`Paths: ${globs}`, "src/prices/a.ts"));

test.each([
  "Paths: src/checkout src/prices",
  "Paths: `src/checkout src/prices`",
  "Paths: src/checkout and src/prices",
  "Paths: everything except docs/**",
  "Paths: src/checkout (the cart)",
  "Paths: [src/checkout](../../src/checkout)",
  "Paths: src/checkout\u200b",
  "Paths: src/checkout、src/prices",
  "Paths: all",
  "Paths:\n- `src/checkout`: the cart",
  "Paths = src/checkout",
  "When: x\n\n| Paths | src/checkout |",
  "Path: src/checkout",
  "Whne: The cart changes",
  "When:",
  `${FENCE}\nWhen: The cart changes`,
])("globs-in-prose: %j selects", expectSelected);

test("globs-in-prose: a name with a space is beyond doubt where the repository has it", async () => {
  const repo = createRepo({
    "docs/User Guide/a.md": "",
    ...cycle("guide", "Guide", "Paths: docs/User Guide/**"),
    ...cycle("prices", "Prices", "Paths: src/checkout src/prices"),
    ...config("protect: [docs/User Guide]"),
  });
  repo.write(readme("A change."));
  expect((await repo.cli(["select", "--json"])).json()).toMatchObject({
    cycles: [{ selected: false }, { selected: true }],
    warnings: [expect.stringContaining("prices.md:3")],
  });
});

test.each([
  ["Run: true\n  && false", "true \\\n  && false"],
  ["Run: a\n| tee log\n|| exit 3", "a \\\n| tee log \\\n|| exit 3"],
  ["Run: a \\\n  && b", "a \\\n  && b"],
  ["Run: `a\n  && b`", "a \\\n  && b"],
  ["Run:\n  a\n  # comment\n  b", "a\n  b"],
  ["Run:\n- a\n# comment\n- b", "a", "b"],
  ["Run: a\nThis takes a minute", "a"],
  ["Run: a\n- [ ] it looks right", "a"],
  ["- Run: a\n  - It takes a minute", "a"],
  ["Run: a\n\nlower-case prose", "a"],
])("wrapped-command: %j is read", async (body, ...run) => {
  expect(await parse(`When: x\n${body}`)).toMatchObject({ cycle: { run }, problems: [] });
});

test.each([
  "Run: npm test\n  --coverage",
  "Run: npm test\n--coverage",
  "Run: npm test\n     npm run lint",
  "Run: npm test\nnpm run lint",
  "Run: npm test\nCI=1 npm run lint",
  "Run: npm test\n  > log.txt",
  "Run: npm test\n  - npm run lint",
  "Run: npm test\n\n    npm run lint",
  `Run: npm test\n${FENCE}\nnpm run lint\n${FENCE}`,
  "Run:\n\n    npm test\n\n    npm run lint",
  "Run:\n- npm test\n\n# lint\n- npm run lint",
])("wrapped-command: %j needs a person", async (body) => {
  expect(await parse(`When: x\n${body}`)).toMatchObject({
    cycle: { run: ["npm test"], checklist: [expect.stringContaining("could not be automated")] },
    problems: [saying('not read as part of "Run:"')],
  });
});

test.each([
  "How to debug:\n\n    Run: example",
  "How to debug:\n\tRun: example",
  "To see it fail:\n\n    cd web\n    Run: example\n    Run: example",
  "## Troubleshooting\n\n    Run: example",
  "1. If it fails\n   - Run: example",
  "For example:\n\n- Run: example",
  "<pre>\nRun: example\n</pre>",
  "# Run: example",
  "Another cycle might say:\n\n    Check: example",
])("example-is-no-command: %j", async (body) => {
  const beside = await parse(`When: x\nRun: a\n\n${body}`);
  expect(beside.cycle).toMatchObject({ run: ["a"], checks: [] });
  expect(beside.problems).toContainEqual(saying("may be an example"));
  expect((await parse(`When: x\n\n${body}`)).cycle).toMatchObject({ kind: "manual" });
});

test.each([
  "Settings:\n\n    When: x\n    Run: a",
  "When: x\n    Run: a",
  "  Run: a\nWhen: x",
  "When: x\n\nThe debug build must pass.\n\nRun: a",
  "When: x\n\n## Run\n\n    a",
])("example-is-no-command: %j is no example", async (body) => {
  expect(await parse(body)).toMatchObject({ cycle: { run: ["a"] }, problems: [] });
});

test.each([
  "When: x\nRun: a\nRuns-on: windows-latest",
  "Run: a\nWhen: x\nServices: postgres",
  "When: x\nRun: a\n\nProse.\n\n**Working directory:** web",
  "When: x\nRun: a\nenv:\n  CI: true",
  "When: x\nRun: a\nPlatform: windows",
  "---\nwhen: x\nrun: a\ncolour: red\n---",
  "When: x\nRun: a ${{ secrets.TOKEN }}",
])("unknown-setting-warns: %j", async (text) => {
  const { cycle, problems } = await parseCycle("one", "one.md", text);
  expect(problems[0]).toEqual(saying('"Check:"'));
  expect(cycle).toMatchObject({ kind: "automated", checklist: [], always: false });
});

test.each(["When: x\nRun: a\nOwner: payments", "When: x\nRun: a\n\nRisk: high", "When: x\nOS: iOS 17"])(
  "unknown-setting-warns: %j is only context",
  async (body) => expect((await parse(body)).problems).toEqual([]),
);

test("doubt stands beside the verdict on the pull request, and in lint", async () => {
  const files = {
    ...cycle("prices", "Prices", "Paths: src/checkout src/prices", "", "- [ ] Prices are right"),
    ...config("protect: ['^db/.*$']"),
  };
  const world = await quickWorld();
  const seen = await world.settle(createShop(world, files).open(readme("A change.")));
  expect(seen).toMatchObject(WAITING);
  expect(seen.checklist("Prices are right")).toBeDefined();
  expect(seen.checklist("README.md")).toBeDefined();

  const lint = await createRepo(files).cli(["lint"]);
  expect(lint.code).toBe(1);
  for (const text of [seen.summary, lint.stdout]) {
    expect(text).toMatch(/prices\.md:3.*every change selects this cycle/);
    expect(text).toMatch(/verify-cycles\.yml:1.*every path is protected/);
  }
});
