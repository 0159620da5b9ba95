import { expect, test } from "vitest";
import { loadConfig } from "../../src/rules/config/load-config.ts";
import { loadCycles } from "../../src/rules/cycles/load-cycles.ts";
import { createRepo } from "../support/warm-repo.ts";
import { quickWorld } from "../world/scenario.ts";
import { CYCLES, createShop, readme } from "../world/shop.ts";
import { GREEN, WAITING } from "../world/view.ts";

const treeOf = (bytes) => ({
  list: async (folder) => [folder ? { name: "a.md", kind: "file", size: bytes.length } : { name: "c", kind: "folder" }],
  read: async () => bytes,
});
const load = (bytes) => loadCycles(treeOf(bytes), ["c"]);
const latin1 = (text) => Buffer.from(text, "latin1");
const CYCLE = "# Café\n\nWhen: always\nRun: npm test\n";
const SAVE = expect.stringContaining("Save it as UTF-8");

// Approvals on open pull requests are bound to these hashes, which are those of release 1.0.0.
test.each([
  ["UTF-8", Buffer.from(CYCLE)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${CYCLE}`)],
  ["UTF-8 with two marks", Buffer.from(`\ufeff\ufeff${CYCLE}`)],
  ["CRLF", Buffer.from(CYCLE.replaceAll("\n", "\r\n"))],
  ["CRLF converted twice", Buffer.from(CYCLE.replaceAll("\n", "\r\r\n"))],
  ["CR", Buffer.from(CYCLE.replaceAll("\n", "\r"))],
  ["UTF-16", Buffer.from(`\ufeff${CYCLE}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${CYCLE}`, "utf16le").swap16()],
])("a cycle saved as %s is the same cycle", async (_, bytes) => {
  expect(await load(bytes)).toMatchObject({ cycles: [{ text: CYCLE, hash: "pa91PCAZjbrGiJIQlq30QI" }], problems: [] });
});

test("odd characters in UTF-8 are no fault, and stay in the hash", async () => {
  const bytes = Buffer.from("When: x \ufffd\u00a0e\u0301\t\n\n\u001b[1mRun: a\u001b[0m\0\0");
  expect(await load(bytes)).toMatchObject({ cycles: [{ run: ["a"], hash: "2o6WG0GGp1NOeqhkoqOvow" }], problems: [] });
});

test.each([
  ["Latin-1", latin1(CYCLE)],
  ["Shift-JIS", latin1("# \x8c\x88\x8d\xcf\nWhen: always\nRun: npm test\n")],
])("a cycle in %s keeps its labels, with a warning", async (_, bytes) => {
  expect(await load(bytes)).toMatchObject({
    cycles: [{ always: true, run: ["npm test"], checklist: [] }],
    problems: [{ line: 1, message: SAVE }],
  });
});

test.each([
  ["Paths: café/**\nRun: a", { always: true, run: ["a"] }],
  ["When: x\nRun: a\nRun: ! grep café menu", { run: ["a"], checklist: [expect.stringContaining("line 3")] }],
])("a label that lost a character checks more: %j", async (text, cycle) => {
  expect(await load(latin1(text))).toMatchObject({
    cycles: [cycle],
    problems: [{ message: SAVE }, { message: expect.stringContaining("lost characters") }],
  });
});

test.each([
  ["UTF-16 with no mark", Buffer.from("When: always\n", "utf16le")],
  ["big-endian UTF-16 with no mark", Buffer.from(CYCLE, "utf16le").swap16()],
  ["UTF-32", latin1("\xff\xfe\0\0#\0\0\0")],
  ["an image", latin1("\x89PNG\r\n\x1a\n\0\0\0\rIHDR")],
  ["zeros", Buffer.alloc(100)],
  ["EBCDIC", latin1("\xe6\x88\x85\x95\x7a\x40\xa7")],
])("%s is refused, as a cycle and as the config", async (_, bytes) => {
  await expect(load(bytes)).rejects.toThrow(/^c\/a\.md cannot be read.*Save it as UTF-8/);
  expect((await loadConfig(treeOf(bytes))).problems[0].message).toEqual(SAVE);
});

test("a config in another encoding keeps its settings, with a warning", async () => {
  expect(await loadConfig(treeOf(latin1("check: required\n# Café\n")))).toMatchObject({
    config: { check: "required" },
    problems: [],
    warnings: [{ line: 2, message: SAVE }],
  });
});

const unreadable = { [`${CYCLES}/a.md`]: Buffer.from(CYCLE, "utf16le") };

test("a cycle that cannot be read stops a local run", async () => {
  expect(await createRepo(unreadable).cli(["run"])).toMatchObject({ code: 2, stderr: SAVE });
});

test("a cycle that cannot be read fails the check, and its repair merges", async () => {
  const world = await quickWorld();
  const repository = createShop(world, unreadable);
  expect(await world.settle(repository.open(readme("A change.")))).toMatchObject({ check: "failure", headline: SAVE });

  const repair = repository.open({ [`${CYCLES}/a.md`]: CYCLE });
  expect(await world.settle(repair)).toMatchObject(WAITING);
  expect(await world.say(repair, "/approve")).toMatchObject(GREEN);
});
