import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { DAY } from "../../src/base/duration.ts";
import { commitTree } from "../../src/change/local-trees.ts";
import { DEFAULTS } from "../../src/rules/config/config.ts";
import { loadConfig } from "../../src/rules/config/load-config.ts";
import { createRepo, project } from "../support/warm-repo.ts";

const load = (text) =>
  loadConfig({ list: async () => [], read: async () => (text === null ? null : Buffer.from(text)) });
const read = (file) => readFileSync(join(project, file), "utf8");
const documented = /## Defaults\s+```yaml\n(.*?)```/s.exec(read("docs/config.md"))[1];

test.each([
  null,
  "",
  "# nothing\n",
  "---\n",
  "{}",
  "approval:\n  # reviewers: 2\n",
  "\ufeffcheck: optional\r\n",
  documented,
])("%j gives the defaults", async (text) => {
  expect(await load(text)).toEqual({ config: DEFAULTS, problems: [], warnings: [] });
});

test("values are read, and their neighbours keep the defaults", async () => {
  const { config } = await load(
    'approval:\n  approvers: ["@org/team", reviewer]\n  auto-approve-after: 2 days\nflow: { enforce: true }',
  );
  expect(config.approval).toEqual({
    ...DEFAULTS.approval,
    approvers: ["org/team", "reviewer"],
    "auto-approve-after": 2 * DAY,
  });
  expect(config.flow).toEqual({ ...DEFAULTS.flow, enforce: true });
});

test.each([
  ["forks: run\nchek: required", 2, 'Did you mean "check"?'],
  ["approval:\n  allow_author: true", 2, 'Did you mean "allow-author"?'],
  ["approval:\n  allow_author:", 2, 'Did you mean "allow-author"?'],
  ["approval:\nallow-author: true", 2, 'indented under "approval:"'],
  ["model.send: nothing", 1, 'indented under "model:"'],
  ["flow:\n  agents:\n    critik: x", 3, 'Did you mean "critic"?'],
  ["colour: red", 1, "use one of: check, branches"],
  ["model:\n  api-key: k", 2, "from the environment"],
  ["check: always", 1, "one of: optional, required, disabled"],
  ["approval:\n  reviews: yes", 2, "true or false"],
  ['approval:\n  reviewers:\u00a0"2"', 2, "without quotes"],
  ["approval:\n  reviewers: 0", 2, "1 or more"],
  ["approval:\n  reviewers: 1.5", 2, "whole number"],
  ["approval:\n  approvers:\n    - ok\n    - not ok", 4, "GitHub login"],
  ["agents:\n  receipt-ttl: 30", 2, "with its unit"],
  ["agents:\n  done-commands: ['(']", 2, "regular expression"],
  ["branches: main", 1, "must be a list"],
  ["```yaml\ncheck: required\n```", 1, "Remove the code fence"],
  ["- check", 1, "must hold settings"],
  ["check: required\ncheck: disabled", 2, "Keep one"],
  ["approval:\n\treviewers: 2", 2, "Indent with spaces"],
  ["protect:\n  - *.sql", 2, "quotes"],
  ["protect:\n  - !docs", 2, "quotes"],
  ["approval:\n  approvers: [@reviewer]", 2, "quotes"],
  [`check: ${"[".repeat(9000)}`, 1, ""],
  [`check: ${"x".repeat(70_000)}`, 1, "64 KiB"],
])("mistake %# is refused with its line and remedy", async (text, line, remedy) => {
  const { config, problems } = await load(text);
  expect(problems).toEqual([{ file: ".github/verify-cycles.yml", line, message: expect.stringContaining(remedy) }]);
  expect(config).toMatchObject({ forks: "hold", approval: { reviews: false }, model: { send: "nothing" } });
});

test.each(["protekt: [a]", "limits: { iterations: 0 }", "flow: ["])("stricter settings survive %j", async (mistake) => {
  const approval = { reviewers: 2, approvers: ["org/team"], "require-sha": true, "require-ticks": true };
  const strict = { check: "required", forks: "never", protect: ["test"], approval };
  const { config, problems } = await load(`${stringify(strict)}${mistake}`);
  expect(problems).toHaveLength(1);
  expect(config).toEqual({
    ...DEFAULTS,
    ...strict,
    approval: { ...DEFAULTS.approval, ...approval },
    model: { send: "nothing" },
  });
});

test("laxer settings and wrong values do not survive a mistake", async () => {
  const approval = {
    reviewers: 0,
    approvers: ["not ok"],
    "allow-author": true,
    reviews: true,
    "auto-approve-after": "1 h",
  };
  const { config } = await load(stringify({ check: "disabled", forks: "run", approval }));
  expect(config).toEqual({ ...DEFAULTS, model: { send: "nothing" } });
});

test.each(["check: nope", "check: [", "forks: a: b"])("branches survive %j", async (mistake) => {
  expect((await load(`branches: [main, release]\n${mistake}`)).config.branches).toEqual(["main", "release"]);
});

test("a config under another name is a warning", async () => {
  const repo = createRepo({ ".github/verify-cycles.YAML": "check: required\n" });
  expect((await loadConfig(commitTree(repo.dir, "HEAD"))).warnings).toMatchObject([
    { file: ".github/verify-cycles.YAML", message: expect.stringContaining("Move its settings") },
  ]);
});

test("the schema for editors takes the documented file, and no unknown key", () => {
  const accepts = new Ajv({ strict: false }).compile(JSON.parse(read("schema/verify-cycles.schema.json")));
  expect(accepts(parse(documented))).toBe(true);
  expect(accepts({ approval: { reviewer: 2 } })).toBe(false);
});
