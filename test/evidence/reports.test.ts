// All the fixtures but Surefire's are what the real tools wrote for a few tests of our own.
import { readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Excerpt } from "../../src/run/evidence/excerpt.ts";
import { watchReports } from "../../src/run/evidence/read-reports.ts";
import { cliIn } from "../gate/local.ts";
import { scratch } from "../support/repo.ts";
import { createRepo } from "../support/warm-repo.ts";
import { rule } from "../world/scenario.ts";
import { cycle } from "../world/shop.ts";
import { FAILED } from "../world/view.ts";

const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const SOURCES = [
  ..."tests/test_cart.py cart.test.js cart/cart_test.go other/cart_test.go src/lib.rs".split(" "),
  ..."shop/CartTest shop/Checks till/CartTest".split(" ").map((name) => `src/test/java/${name}.java`),
];
const sources = Object.fromEntries(SOURCES.map((path) => [path, ""]));

async function read(write, globs = ["out/*.xml"]) {
  const repo = createRepo({ ...sources, "out/old.txt": "" });
  const reported = watchReports(repo.dir, globs);
  write(repo);
  return reported();
}

test.each([
  ["pytest", "tests.test_cart › test_total", "tests/test_cart.py", 7, "assert 4 == 3\n +  where 4 = total([1, 2])", 2],
  ["jest", "cart adds up", "cart.test.js", 3, expect.stringMatching(/^Error: expect.*\nExpected: 3\nReceived: 4$/), 1],
  ["vitest", "cart > adds up", "cart.test.js", 3, "expected 4 to be 3 // Object.is equality", 1],
  ["go", "example.com/shop/cart › TestTotal/two_items", "cart/cart_test.go", 7, "cart_test.go:7: got 4, want 3", 1],
  ["nextest", "shop › tests::adds_up", "src/lib.rs", 5, "assertion `left == right` failed\n  left: 4\n right: 3", 1],
  ["surefire", "shop.CartTest › addsUp", "src/test/java/shop/CartTest.java", 4, "expected:<3> but was:<4>", 1],
])("the report of %s names its failing test", async (tool, name, file, line, message, failureCount) => {
  const { failures, ...rest } = await read((repo) => repo.write({ "out/a.xml": fixture(`${tool}.xml`) }));
  expect(failures[0]).toEqual({ name, file, line, message });
  expect(rest).toEqual({ failureCount, notes: [] });
});

test("a report that is cut short, huge, of another format or full of entities gets a note", async () => {
  const { failures, notes } = await read((repo) => {
    repo.write({
      "out/a.xml": fixture("pytest.xml").split("test_empty")[0],
      "out/b.xml": "",
      "out/c.xml": "<coverage/>",
      "out/d.xml": `<!DOCTYPE a [<!ENTITY e "expanded">]><testsuite><testcase name="&e;"><error/></testcase></testsuite>`,
    });
    truncateSync(join(repo.dir, "out/b.xml"), 2 ** 26);
  });
  expect(failures.map(({ name }) => name)).toEqual(["tests.test_cart › test_total"]);
  expect(notes.map(({ kind }) => kind)).toEqual(["damaged", "too-large", "damaged", "damaged"]);
});

test("no link is followed, and no glob leaves the working tree", async () => {
  const outside = scratch();
  const globs = ["out/*.xml", "linked/*.xml", `${outside}/*.xml`, "../*/a.xml"];
  const reported = await read((repo) => {
    writeFileSync(join(outside, "a.xml"), fixture("go.xml"));
    symlinkSync(join(outside, "a.xml"), join(repo.dir, "out/a.xml"));
    symlinkSync(outside, join(repo.dir, "linked"));
  }, globs);
  expect(reported).toEqual({ failures: [], failureCount: 0, notes: [{ kind: "missing", label: "Report" }] });
});

const unit = (run) => ({
  ...sources,
  ".gitignore": "out.xml\n",
  ...cycle("unit", "Unit tests", `Run: ${run}`, "Report: out.xml", "When: always"),
});

test("run and the stop hook name the failing tests, and a report from before the run is not read", async () => {
  const repo = createRepo(unit("cp made.txt out.xml; exit 1"));
  repo.write({ "made.txt": fixture("go.xml") });
  const json = async () => JSON.parse((await repo.cli(["run", "--json"])).stdout).cycles[0];
  expect((await json()).failures).toEqual([
    { name: expect.any(String), file: "cart/cart_test.go", line: 7, message: "cart_test.go:7: got 4, want 3" },
  ]);
  const named = "TestTotal/two_items (cart/cart_test.go:7): cart_test.go:7: got 4, want 3";
  expect((await repo.cli(["run"])).stdout).toContain(named);
  repo.write({ "cart.test.js": "// edited" });
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: repo.dir });
  expect((await repo.cli(["hook", "stop", "--run"], { input })).stdout).toContain(named);

  repo.write(unit("exit 1"));
  expect(await json()).toMatchObject({
    result: "failed",
    failures: [],
    notes: [expect.stringMatching(/before this run/)],
  });
  repo.write(unit("cp made.txt out.xml"));
  expect(await json()).toMatchObject({
    result: "passed",
    failures: [],
    notes: [expect.stringMatching(/exited with 0/)],
  });
});

rule("failing tests are named in the summary, as annotations and in feedback, and stay text", async (world) => {
  const repository = world.createRepository(unit("cp made.txt out.xml; exit 1"));
  const made = fixture("pytest.xml").replace(
    "KeyError: 'sku",
    "@admin ![x](https://example.com/x) --&gt;&#10;::add-mask::x",
  );
  const page = await world.settle(repository.open({ "made.txt": made }));
  expect(page).toMatchObject(FAILED);
  expect(page.summary).toContain(
    "**2 tests failed in Unit tests**\n\n- `tests.test_cart › test_total` in `tests/test_cart.py:7`: assert 4 == 3",
  );
  expect(page.summary).not.toMatch(/@admin|!\[x\]|-->/);
  const [{ commands }] = world.jobs(/^cycle /);
  expect(commands).toContainEqual({
    name: "error",
    properties: "title=tests.test_cart › test_total,file=tests/test_cart.py,line=7",
    text: "assert 4 == 3\n +  where 4 = total([1, 2])",
  });
  expect(commands).not.toContainEqual(expect.objectContaining({ name: "add-mask", text: expect.stringMatching(/^x/) }));
  expect((await cliIn(repository)(["feedback", "1"])).stdout).toContain("test_total (tests/test_cart.py:7): assert 4");
});

function excerptOf(output, chunks = /[^]{1,100}/g) {
  const excerpt = new Excerpt();
  for (const chunk of output.match(chunks)) excerpt.add(chunk);
  return excerpt.end();
}
const GO_PASSES = "=== RUN   TestFine\n    fine_test.go:3: all is well\n--- PASS: TestFine (0.00s)\n".repeat(100);
const CHATTER = "cleaning up\n".repeat(100);

test.each([
  ["go test -v", GO_PASSES + fixture("go.txt") + GO_PASSES, /^ {4}cart_test.go:7: got 4, want 3\n--- FAIL: TestTotal/],
  ["pytest", fixture("pytest.txt") + CHATTER, /^_+ test_total _+\n[^]*^E +assert 4 == 3$[^]*^FAILED .*test_empty/m],
  ["Jest", fixture("jest.txt") + CHATTER, /^ +● cart › adds up\n.*\n +Expected: 3\n +Received: 4/],
  ["cargo", fixture("cargo.txt") + CHATTER, /^thread .* src\/lib.rs:5:9:\nassertion .*\n +left: 4\n +right: 3/],
  [
    "tsc",
    `${CHATTER}\x1b[96ma.ts\x1b[0m:1:7 - \x1b[91merror\x1b[0m TS2322: No.\n${CHATTER}`,
    /^a.ts:1:7 - error TS2322/,
  ],
  ["make", `${CHATTER}cp: no such file\nmake: *** [Makefile:2: a] Error 1\n${CHATTER}`, /no such file\nmake: \*\*\*/],
])("the excerpt of %s is the lines about the failure", (_, output, about) => {
  expect(excerptOf(output)).toMatch(about);
  expect(excerptOf(output).length).toBeLessThanOrEqual(2500);
});

test("output that only looks like a failure leaves room for the end, and other output has no excerpt", () => {
  expect(excerptOf(`${"error: this one is expected\n".repeat(100)}the real cause`)).toMatch(/the real cause$/);
  expect(excerptOf(CHATTER)).toBeUndefined();
});

test("a failure is found amid megabytes of output", () => {
  const flood = CHATTER.repeat(2000);
  const excerpt = excerptOf(`${flood}\x1b[31m● adds up\x1b[0m\n${flood}the end\n`, /[^]{1,65536}/g);
  expect(excerpt).toMatch(/^● adds up\n[^]*…\n[^]*the end$/);
});
