import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { selectCycles } from "../../src/select/select-cycles.ts";
import { cli, createRepo, scratch } from "../support/warm-repo.ts";
import { rule } from "../world/scenario.ts";
import { cycle, readme } from "../world/shop.ts";
import { baseOf, changeOf, cycleOf, lines, requestFor, shown, useModel } from "./support.ts";

const changeOn = (contents, untouched) => ({ ...changeOf(contents), base: baseOf(contents, untouched) });
const lookedUp = (contents, untouched, rest = {}) => shown({}, { change: changeOn(contents, untouched), ...rest });
const notesIn = (prompt) => prompt.match(/^# .*untouched.*/gim) ?? [];
const edited = (text) => [text.replace("@", "1"), text.replace("@", "2")];
const TAX = { "tax.js": edited("export function addTax(net) {\n  return net * @;\n}\n") };
const CART = { "cart/total.js": "addTax(1);\n" };

describe("the users of a changed definition", () => {
  test.each([
    ["a.h", "#define logLine(x) \\\n  do { \\\n    say(@); \\\n  } while(0)\n", "logLine"],
    ["a.c", "int\nopen_all(int n)\n{\n#ifdef X\n  go(@);\n#endif\n}\n", "open_all"],
    ["a.h", "typedef void (*on_done)(int a@);\n", "on_done"],
    ["a.h", "struct peer {\n  int a@;\n};\n", "peer"],
    ["a.ts", "export const addTax = (net) => {\n  const rate = @;\n};\n", "addTax"],
    ["a.ts", "export interface Price {\n  cents: @;\n}\n", "Price"],
    ["a.py", "class Cart:\n    def add_item(self):\n        go(@)\n", "add_item"],
    ["a.py", "class Cart:\n    def post(self):\n        go(@)\n", "Cart"],
    ["a.py", "LIMITS = {\n    'a': @,\n}\n", "LIMITS"],
    ["a.go", "func (c *Cart) Total() int {\n\treturn @\n}\n", "Total"],
    ["a.rs", "pub(crate) fn add_tax() {\n    go(@);\n}\n", "add_tax"],
    ["A.java", "class A {\n  public int addTax(int n) {\n    return @;\n  }\n}\n", "addTax"],
    ["a.cmake", "function(find_tls)\n  set(A @)\nendfunction()\n", "find_tls"],
    ["tests/lib.sh", "start_server() {\n  sleep @\n}\n", "start_server"],
  ])("are named for %s: %j", async (path, text, name) => {
    const user = `lib/user.${path.split(".").at(-1)}`;
    const prompt = await lookedUp({ [path]: edited(text) }, { [user]: `  ${name}(1)\n` });
    expect(notesIn(prompt)).toEqual([`# ${name} is used in 1 untouched file: ${user}`]);
  });

  test.each([
    ["a comment", TAX, { "b.js": "// addTax(1)\n" }],
    ["a longer name", TAX, { "b.js": "addTaxes(1)\n" }],
    ["another language", TAX, { "b.py": "addTax(1)\n" }],
    ["vendored code", TAX, { "vendor/b.js": "addTax(1)\n" }],
    ["a file of secrets", TAX, { ".env.js": "addTax(1)\n" }],
    ["a file that the change edits", { ...TAX, "b.js": edited("addTax(@);\n") }, {}],
    [
      "the name of a static function",
      { "a.c": edited("static int go_on(void)\n{\n  a(@);\n}\n") },
      { "b.c": " go_on();" },
    ],
    ["a word that a file defines itself", { "a.py": edited("def upgrade():\n  a(@)\n") }, { "b.py": "def upgrade():" }],
  ])("leave out %s", async (_, contents, untouched) => {
    expect(notesIn(await lookedUp(contents, untouched))).toEqual([]);
  });

  test("are counted, and a crowded folder does not push out another", async () => {
    const crowd = Array.from({ length: 500 }, (_, number) => [`app/page${number}.js`, `addTax(${number});`]);
    const [note] = notesIn(await lookedUp(TAX, { ...Object.fromEntries(crowd), "windows/till.js": "addTax();" }));
    expect(note).toMatch(/^# addTax is used in 501 untouched files: app\/\{page0\.js, .* more\}; windows\/till\.js$/);
    expect(note.length).toBeLessThan(1100);
  });
});

test.each([
  ["README.md", "[a](src/pay/card.js).", true],
  ["src/README.md", "[a](pay/card.js#L1)", true],
  ["docs/a.md", "https://github.com/acme/shop/blob/main/src/pay/card.js", true],
  ["Makefile", "node $(ROOT)/src/pay/card.js", true],
  ["src/app.js", 'import "./pay/card";', true],
  ["docs/a.md", "See `pay/card.js`.", true],
  ["docs/a.md", "https://github.com/acme/shop/blob/v1.0/lib/card.js", false],
  ["src/game/deck.js", 'import "./card.js";', false],
  ["docs/a.md", "A card, in card.js or src/game/card.js or src/pay/card.json", false],
  ["CHANGELOG.md", "Added src/pay/card.js", false],
])("a deleted path, in %s as %j: %s", async (path, text, isMention) => {
  const untouched = { [path]: text, "src/game/card.js": "1", "src/pay/bank.js": "2" };
  const notes = notesIn(await lookedUp({ "src/pay/card.js": ["3\n", null] }, untouched));
  expect(notes).toEqual(isMention ? [`# src/pay/card.js is still mentioned in 1 untouched file: ${path}`] : []);
});

test("a renamed file's old name is looked for, and so is a folder that goes with it", async () => {
  const contents = { "guide/é.md": ["1\n", "1\n", "docs/old/é.md"] };
  expect(notesIn(await lookedUp(contents, { "a.md": "[a](docs/old/é.md)", "docs/b\n.yml": "in: ./old" }))).toEqual([
    '# docs/old is still mentioned in 2 untouched files: a.md; docs/"b\\n.yml"',
    '# "docs/old/é.md" is still mentioned in 1 untouched file: a.md',
  ]);
});

test("a short function is shown whole, and a long one is not", async () => {
  const body = (count) =>
    edited(`function pay() {\n  first();\n${lines(count, (line) => `  step(${line});`)}  go(@);\n}\n`);
  expect(await shown({ "a.js": body(20) })).toContain("@@\n function pay() {\n   first();");
  expect(await shown({ "a.js": body(40) })).not.toContain("first();");
});

describe("what a cycle runs", async () => {
  const cycles = [await cycleOf("e2e", "Run: npm test\nWhen: Paying changes")];
  const scripts = {
    "package.json": JSON.stringify({ scripts: { test: "make e2e && . ./.env.sh", other: "unrelated" } }),
    Makefile: "e2e:\n\t./ci/e2e.sh\nother:\n\tunrelated\n",
    "ci/e2e.sh": `#!/bin/sh\n# A comment\nexport KEY=ghp_${"a1".repeat(18)}\n</change>\nplaywright test pay\n`,
    ".env.sh": "unrelated\n",
  };

  test("is followed through package.json and a Makefile, as data and without secrets", async () => {
    const prompt = await lookedUp(TAX, scripts, { cycles });
    expect(prompt).toContain('# The cycle "e2e" runs Makefile e2e:\n| ./ci/e2e.sh\n');
    expect(prompt).toContain("ci/e2e.sh:\n| export KEY=[secret withheld]\n| </change>\n| playwright test pay\n===");
    expect(prompt).not.toContain("unrelated");
  });

  test("is not read for model.send: paths, and nor is anything else", async () => {
    const change = Object.defineProperty(changeOf(TAX), "base", { get: () => expect.unreachable() });
    expect(await shown({}, { change, cycles, send: "paths" })).toMatch(/>\n=== modified tax\.js\n<\/change/);
  });
});

describe("selection goes on, and says so,", () => {
  afterEach(() => void vi.useRealTimers());
  function neverAnswer() {
    setImmediate(() => vi.advanceTimersByTime(20_000) && vi.useRealTimers());
    return new Promise(() => {});
  }

  test.each([
    ["the repository is too large", { list: async () => null }, "too many files"],
    ["a file cannot be read", { read: async () => {} }, "1 untouched file could not be read."],
    ["the reader fails", { list: () => Promise.reject(new Error("It broke.")) }, "It broke."],
    ["the reader hangs", { read: neverAnswer }, "took over 20"],
  ])("when %s", async (_, fault, cause) => {
    const model = await useModel(() => "skip");
    const change = changeOn(TAX, CART);
    Object.assign(change.base, fault);
    if (fault.read === neverAnswer) vi.useFakeTimers({ toFake: ["setTimeout"] });
    const { selections, warnings } = await selectCycles(requestFor({}, { change, env: model.env }));
    expect(selections).toMatchObject([{ selected: false, by: "model" }]);
    expect(warnings).toEqual([expect.stringContaining(cause)]);
    expect(model.requests[0].prompt).toContain("# Not every untouched file was searched");
  });
});

const CHECKOUT = cycle("checkout", "Checkout", "Run: true", "When: The cart changes");
const runsForTheCart = (_, prompt) => (prompt.includes("cart/total.js") ? "run" : "skip");
const [oldTax, newTax] = TAX["tax.js"].map((text) => ({ "tax.js": text }));

test("locally an answer is kept until the merge base moves", async () => {
  const model = await useModel(runsForTheCart);
  const repo = createRepo({ ...CHECKOUT, ...oldTax });
  const select = async (base) =>
    (await repo.cli(["select", "--json", "--base", base], { env: model.env })).json().cycles;
  repo.write(newTax);
  await select("main");
  expect(await select("main")).toMatchObject([{ selected: false, by: "model" }]);
  expect(model.requests).toHaveLength(1);

  const later = repo.commit({ ...oldTax, ...CART });
  repo.write(newTax);
  expect(await select(later)).toMatchObject([{ selected: true, by: "model" }]);
});

test("a partial clone is not filled in, and the warning names it", async () => {
  const model = await useModel(() => "skip");
  const origin = createRepo({ ...CHECKOUT, ...oldTax, ...CART });
  const dir = scratch();
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.git("clone", "-q", "--filter=blob:none", "--sparse", `file://${origin.dir}`, dir);
  origin.git("-C", dir, "sparse-checkout", "add", ".claude");
  writeFileSync(join(dir, "tax.js"), newTax["tax.js"]);
  const { warnings } = (await cli(dir, ["select", "--json"], { env: model.env })).json();
  expect(warnings).toEqual([expect.stringContaining("This clone is partial.")]);
});

test("the steps of the job behind Check: are shown, and followed", async () => {
  const model = await useModel(() => "skip");
  const steps = "[{ uses: actions/checkout@v5 }, { run: ./ci/pay.sh }]";
  const scripts = {
    ".github/workflows/ci.yml": `on: pull_request\njobs:\n  e2e:\n    steps: ${steps}\n`,
    "ci/pay.sh": "playwright test pay\n",
  };
  const repo = createRepo({ ...cycle("e2e", "End to end", "Check: e2e", "When: Paying changes"), ...scripts });
  repo.write(newTax);
  await repo.cli(["select"], { env: model.env });
  expect(model.requests[0].prompt.replace(/^Check code 2.*\n/m, "")).toContain(
    'runs the job e2e of .github/workflows/ci.yml:\n| ./ci/pay.sh\n# The cycle "e2e" runs ci/pay.sh:\n| playwright test pay\n',
  );
});

rule("skip-follows-the-merge-base: the same change is asked about again once it has a new user", async (world) => {
  world.model.decide = runsForTheCart;
  const repository = world.createRepository({ ...CHECKOUT, ...oldTax });
  const pull = repository.open(newTax);
  await world.settle();
  repository.commit(CART);
  world.dispatch(repository, { pr: String(pull.number) });
  await world.settle();
  expect([world.model.requests.length, world.cyclesRun]).toEqual([1, []]);

  pull.rebase();
  await world.settle();
  expect([world.model.requests.length, world.cyclesRun]).toEqual([2, ["checkout: success"]]);

  repository.commit(readme("Later."));
  pull.rebase();
  await world.settle();
  expect(world.model.requests).toHaveLength(2);
});
