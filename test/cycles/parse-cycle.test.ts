import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/base/duration.ts";
import { findBoxes } from "../../src/base/markdown/lines.ts";
import { needsPerson } from "../../src/rules/cycles/cycle.ts";
import { parseCycle } from "../../src/rules/cycles/parse-cycle.ts";
import { cycleText } from "../../src/tools/init/cycle-text.ts";

const parse = (text) => parseCycle("one", "one.md", text);
const FENCE = "```";

const VALUES = {
  Run: "npm test",
  When: "The cart changes",
  Paths: "src/**, *.css",
  Timeout: "90s",
  Approvers: "@reviewer, org/team",
  Every: "7 days",
};
const CLEAN = {
  run: ["npm test"],
  when: "The cart changes",
  paths: ["src/**", "*.css"],
  timeoutMs: 90_000,
  approvers: ["reviewer", "org/team"],
  everyMs: 7 * DAY,
};

test.each([
  "NAME: VALUE",
  "  NAME :   VALUE  ",
  "      NAME: VALUE",
  "\tNAME:\tVALUE",
  "NAME:\u00a0VALUE",
  "NAME：VALUE",
  "**NAME:** VALUE",
  "**NAME**: VALUE",
  "__NAME:__ VALUE",
  "*NAME*: VALUE",
  "`NAME:` VALUE",
  "**NAME: VALUE**",
  "- NAME: VALUE",
  "* **NAME:** VALUE",
  "1. NAME: VALUE",
  "✅ NAME: VALUE",
  "\u001b[1mNAME: VALUE\u001b[0m\0",
  "NAME:\nVALUE",
  "NAME:\n- VALUE",
  "## NAME\nVALUE",
  "## NAME\n\nVALUE\n",
  "### NAME: VALUE",
  "## **NAME:**\n\nVALUE\n",
  "**NAME**\nVALUE\n",
  "NAME\n---\n\nVALUE\n",
  "NAME: VALUE <!-- why -->",
  "NAME: |\n  VALUE",
])("labels written as %j", async (form) => {
  const labels = (values) =>
    Object.entries(values)
      .map(([name, value]) => form.replace("NAME", name).replace("VALUE", value))
      .join("\n");
  const { cycle, problems } = await parse(`# Checkout\n\n${labels(VALUES)}\n\nSome context.\n`);
  expect(problems).toEqual([]);
  expect(cycle).toMatchObject({ ...CLEAN, title: "Checkout", kind: "automated", checklist: [] });
  expect((await parse(`# T\n\n${labels({ When: "x", Check: "e2e" })}\n`)).cycle).toMatchObject({
    checks: ["e2e"],
    kind: "automated",
  });
});

test.each([
  ["RUN: `npm test`", ["npm test"]],
  ["run: ``echo `date` ``", ["echo `date`"]],
  ["Run: ls **/*_a_*.js \\* <in &amp; # x: y", ["ls **/*_a_*.js \\* <in &amp; # x: y"]],
  ["**Run:** ls **", ["ls **"]],
  ['Run: grep "<!-- x -->" a', ['grep "<!-- x -->" a']],
  ["Run: sort <in >out", ["sort <in >out"]],
  ["Run: a\nRun: b\n\nProse.\n\nRun: c", ["a", "b", "c"]],
  ["Run: a \\\n  --flag &&\n  b\nProse.", ["a \\\n  --flag &&\n  b"]],
  [`Run:\n${FENCE}sh\ncd web\n# When: never\n\nmake\n${FENCE}`, ["cd web\n# When: never\n\nmake"]],
  [`- Run:\n\n  ~~~\n  $ make\n  ~~~`, ["make"]],
  [`Run: this script:\n\n${FENCE}\nmake\n${FENCE}`, ["make"]],
  [`## Run\n\nFrom the root:\n\n${FENCE}\nmake\n${FENCE}`, ["make"]],
  [`Run: a\n\n${FENCE}\nexample output\n${FENCE}`, ["a"]],
  ["Run:\n- `a`\n- `b`", ["a", "b"]],
  ["Run:\n\n    make", ["make"]],
  ["Run: a\nNote: Run this before a release", ["a"]],
  ["Run: a\n\nCommand: is only a word here", ["a"]],
  ["> A quote\nRun: a", ["a"]],
  ["<details>\nRun: a\n</details>", ["a"]],
  [`- ${FENCE}\n  Run: no\n  ${FENCE}\nRun: a`, ["a"]],
  [`${FENCE}\nRun: no\n${FENCE}`, []],
  [`${FENCE}\`\n${FENCE}\nRun: no\n${FENCE}\n${FENCE}\``, []],
  ["> Run: no", []],
  ["<!-- Run: no -->", []],
  [`<!--\n\nRun: no\n${FENCE}\n\n-->`, []],
  ["Prose <!-- and\nRun: no\n-->", []],
  ["- [ ] Run: the app by hand", []],
])("commands of %j", async (body, run) => {
  const { cycle, problems } = await parse(`# T\n\nWhen: always\n\n${body}\n`);
  expect(problems).toEqual([]);
  expect(cycle).toMatchObject({ run, kind: run.length > 0 ? "automated" : "manual" });
});

test.each([
  ["When: The cart\nor prices change\n\nProse.", { when: "The cart or prices change" }],
  ["When: It changes how we\nrun the shop", { when: "It changes how we run the shop" }],
  ["When: Any of:\n\n- the cart\n- prices\n- [ ] A box", { when: "Any of: the cart; prices", checklist: ["A box"] }],
  ["When: The cart changes\n\n1. Open it", { when: "The cart changes" }],
  ["- When: The cart changes\n- Something else", { when: "The cart changes" }],
  ["When: **Always**.\nSince it is quick.", { always: true }],
  ["When: always before a release", { always: false }],
  ["Paths: src/*.{js,ts}, `a/c`, !docs,\n  lib", { paths: ["src/*.{js,ts}", "a/c", "!docs", "lib"] }],
  ["Paths: `a/**` `b` and `c`", { paths: ["a/**", "b", "c"] }],
  ["Paths: `a`, `b`", { paths: ["a", "b"] }],
  ["Paths: a/** b/**", { paths: ["a/**", "b/**"] }],
  ['Paths: ["a/**", "b"]', { paths: ["a/**", "b"] }],
  ["Every: weekly", { everyMs: 7 * DAY, when: null }],
  ["Every: 1 month", { everyMs: 30 * DAY }],
  ["When: x\n\n## Check\n\n- [ ] One\n- [x] Two\n  lines", { kind: "manual", checklist: ["One", "Two lines"] }],
  ["When: x\n\nCheck:\n- the header\n- the footer", { kind: "manual" }],
  ["When: x\n\n1. Open it\n2. Check: the total is right", { kind: "manual" }],
  ["When: x\nThen: nothing breaks", { when: "x" }],
  ["# Check: payments\nWhen: x", { title: "Check: payments", checks: [] }],
  ["When: x", { title: "one", timeoutMs: 30 * MINUTE }],
  ["Title\n=====\nWhen: x", { title: "Title" }],
  ["When: x\nRun: a\n- [ ] Look", { kind: "automated", checklist: ["Look"] }],
  [
    "---\nname: n\nrun: [true, 'b: c']\nwhen: >\n  x\n  y\npaths:\n  - '*.css'\n---\n# T",
    { run: ["true", "b: c"], when: "x y", paths: ["*.css"], title: "T" },
  ],
])("%j", async (text, expected) => {
  expect(await parse(text)).toMatchObject({ cycle: expected, problems: [] });
});

describe("what cannot be read is a warning with its line, and never a pass", () => {
  test.each([
    ["Run:", "is empty"],
    ["Run:\n\nA failure here is bad.", "is empty"],
    ["Run: # later", "no command"],
    ["Run: <command>", "placeholder"],
    ["Run: `npm run <script>`", "placeholder"],
    ["Run: TODO", "placeholder"],
    ["Run: `a` and `b`", "outside its backticks"],
    ["Runs: make", 'Did you mean "Run:"?'],
    ["Rnu: make", 'Did you mean "Run:"?'],
    ["**Command:** make", 'Did you mean "Run:"?'],
    ["command: make", 'Did you mean "Run:"?'],
    ["- Script: make", 'Did you mean "Run:"?'],
    ["Run = make", "not read as a command"],
    ["Run make", "not read as a command"],
    ["1. Run: make", "not read as a command"],
    ["Chek: e2e", 'Did you mean "Check:"?'],
    [`${FENCE}\nexample\nRun: make`, "never ends"],
    ["<!-- note\nRun: make", "never ends"],
  ])("%j goes to a person", async (body, message) => {
    const { cycle, problems } = await parse(`# T\nWhen: The cart changes\n${body}\n`);
    expect(problems).toEqual([{ file: "one.md", line: 3, message: expect.stringContaining(message) }]);
    expect(cycle).toMatchObject({ kind: "manual", run: [] });
  });

  test.each(["Run:", "Runs: b", "Check: e2e"])("%j beside a good command adds a box", async (line) => {
    const { cycle, problems } = await parse(`When: x\nRun: a\n${line}\n`);
    expect(problems).toMatchObject([{ line: 3 }]);
    expect(cycle).toMatchObject({ run: ["a"], checks: [], checklist: [expect.stringContaining("line 3")] });
  });

  test.each([
    ["Timeout: 20", "not a duration", { timeoutMs: 30 * MINUTE }],
    ["Timeout: 2 days", "GitHub ends a job after 6 h", { timeoutMs: 6 * HOUR }],
    ["Every: full moon", "schedules nothing", { everyMs: null }],
    ["Path: src", 'Did you mean "Paths:"?', { paths: [] }],
    ["Paths: *.{js", "braces", { kind: "automated" }],
    ["Approvers: a@example.com", "not a GitHub user", { approvers: ["a@example.com"] }],
  ])("%j", async (line, message, cycle) => {
    expect(await parse(`When: x\nRun: a\n${line}\n`)).toMatchObject({
      cycle,
      problems: [{ line: 3, message: expect.stringContaining(message) }],
    });
  });

  test.each(["", "Run: a", "When: <describe it>", "Every: often"])("%j is skipped", async (text) => {
    const { cycle, problems } = await parse(text);
    expect(cycle).toBeNull();
    expect(problems).toMatchObject([{ message: expect.stringMatching(/this cycle is skipped.*"When:"/) }]);
  });

  test.each([
    ["Approvers: @reviewer", true, []],
    ["Approvers:", true, ["is empty"]],
    ["Approver: @reviewer", true, ['"Approvers:"']],
    ...["- [] Read", "[ ] Read", "-[] Read", "1. [  ] Read", "- [ ]Read", "- \\[ \\] Read"].map((box) => [
      box,
      true,
      ['"- [ ] ITEM"'],
    ]),
    ["- [x](https://example.com)", false, []],
    [`${FENCE}\n[ ] Read\n${FENCE}`, false, []],
  ])("whether %j beside a command asks for a person", async (line, asks, messages) => {
    const { cycle, problems } = await parse(`When: always\nRun: a\n\n${String(line)}\n`);
    expect(needsPerson(cycle)).toBe(asks);
    expect(problems).toMatchObject(messages.map((part) => ({ line: 4, message: expect.stringContaining(part) })));
  });

  test("front matter that is not YAML is read as labels", async () => {
    expect(await parse("---\nrun: make\npaths: *.css\n---\n")).toMatchObject({
      cycle: { run: ["make"], paths: ["*.css"] },
      problems: [{ line: 3, message: expect.stringContaining("quotes") }],
    });
  });
});

test("a box's offset is that of its tick", () => {
  const text = `é\n- [x] One\n${FENCE}\n- [ ] No\n${FENCE}\n<!-- - [ ] No -->\n> 1. [ ] Two\n`;
  expect(findBoxes(text)).toEqual([
    { offset: text.indexOf("x"), ticked: true, text: "One" },
    { offset: text.indexOf(" ] Two"), ticked: false, text: "Two" },
  ]);
});

test("a command that `new` writes is read back byte for byte", async () => {
  const pieces = fc.constantFrom(..."ab *_\\<&#:|'\"$-[]\n".split(""), "`", FENCE, "<!--", "-->", "Run: ", "When: ");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: pieces }), async (middle) => {
      const command = `x${middle}`.trim();
      const { cycle } = await parse(cycleText({ title: "T", run: [command], when: "w" }));
      expect(cycle).toMatchObject({ run: [command], when: "w" });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["Check:\n- e2e\n- lint", { checks: ["e2e", "lint"] }],
  ["Check: e2e\nCheck: `lint`", { checks: ["e2e", "lint"] }],
  ["Check: `e2e`, `test (a, b)` and `lint`", { checks: ["e2e", "test (a, b)", "lint"] }],
  ["Check: test (a, b)", { checks: ["test (a, b)"] }],
  ["Check: *e2e*", { checks: ["*e2e*"] }],
  ["Check: `test *`", { checks: ["test *"] }],
  ["Check: test \\*", { checks: ["test *"] }],
  ["Check: **e2e**", { checks: ["e2e"] }],
  ["Check: e2e\nLocal: `pnpm test`\nLocal: make \\\n  all", { local: ["pnpm test", "make \\\n  all"], run: [] }],
  ["Run: a", { required: true, retries: 0 }],
  ["Run: a\n**Required:** No.\nRetries: 2 # flaky", { required: false, retries: 2 }],
  ["Run: a\n\n## Required\n\nA database.", { required: true }],
])("%j", async (text, cycle) => {
  expect(await parse(`When: x\n${text}\n`)).toMatchObject({ cycle, problems: [] });
});

test.each([
  ["Run: a\nRequired: no new warnings", { required: true }, "Write yes or no"],
  ["Run: a\nRequired: no\nRequired: yes", { required: true }, "disagree"],
  ["Run: a\n\nFor example:\n\n    Required: no", { required: true }, "may be an example"],
  ["Run: a\nOptional: yes", { required: true }, 'Did you mean "Required:"'],
  ["Run: a\nRetries: many", { retries: 0 }, "Write a number"],
  ["Run: a\nRetries: 99", { retries: 5 }, "The limit is 5"],
  ["Check: a\nRetries: 2", {}, "only repeats"],
  ["Local: a", { kind: "manual", local: [] }, 'write "Run:"'],
])("%j is a warning", async (text, cycle, message) => {
  const problems = [{ message: expect.stringContaining(message) }];
  expect(await parse(`When: x\n${text}\n`)).toMatchObject({ cycle, problems });
});
