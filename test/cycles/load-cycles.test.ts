import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commitTree, diskTree } from "../../src/change/local-trees.ts";
import { loadCycles } from "../../src/rules/cycles/load-cycles.ts";
import { loadRules } from "../../src/rules/load-rules.ts";
import { createRepo } from "../support/repo.ts";

const CLAUDE = ".claude/verify-cycles";
const CODEX = ".codex/verify-cycles";
const CYCLE = "When: always\nRun: true\n";

/** Loads from the working tree and from the commit, which must agree. */
async function load(files, links = {}) {
  const repo = createRepo(files);
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(repo.dir, path)), { recursive: true });
    symlinkSync(target, join(repo.dir, path));
  }
  const set = await loadCycles(commitTree(repo.dir, repo.commit()));
  expect(await loadCycles(diskTree(repo.dir))).toEqual(set);
  return { ...set, ids: set.cycles.map(({ id }) => id) };
}

test("both folders, subfolders and odd names; nothing but cycles", async () => {
  const names = ["README.md", "web/readme.md", "notes.txt", "._a.md", "a.md", "web/b.MD", "é 'q' $(x).md"];
  const files = Object.fromEntries(names.map((name) => [`${CLAUDE}/${name}`, CYCLE]));
  expect(await load({ ...files, [`${CODEX}/c.md`]: CYCLE })).toMatchObject({
    ids: ["a", "web/b", "é 'q' $(x)", "c"],
    problems: [],
    linked: [],
  });
});

test("a shared or reserved id keeps its cycle under another", async () => {
  const paths = [`${CLAUDE}/a.md`, `${CLAUDE}/a-2.md`, `${CLAUDE}/all.md`, `${CLAUDE}/review.md`, `${CODEX}/a.md`];
  const { ids, problems } = await load(Object.fromEntries(paths.map((path) => [path, CYCLE])));
  expect(ids).toEqual(["a-2", "a", "all-2", "review-2", "a-3"]);
  expect(problems.map(({ file }) => file)).toEqual(paths.slice(2));
});

test.each([
  ["a file", { [`${CLAUDE}/a.md`]: "../../shared/verify-cycles/a.md" }, ["shared/verify-cycles/a.md"]],
  [
    "the folder",
    { [CLAUDE]: "../shared/verify-cycles" },
    [CLAUDE, "shared/verify-cycles", "shared/verify-cycles/a.md"],
  ],
  [".claude", { ".claude": "shared" }, [".claude", "shared/verify-cycles", "shared/verify-cycles/a.md"]],
])("a link inside the repository is followed: %s", async (_, links, linked) => {
  expect(await load({ "shared/verify-cycles/a.md": CYCLE }, links)).toMatchObject({ ids: ["a"], problems: [], linked });
});

test("one folder linked to the other gives each cycle once", async () => {
  expect(await load({ [`${CLAUDE}/a.md`]: CYCLE }, { [CODEX]: `../${CLAUDE}` })).toMatchObject({
    ids: ["a"],
    problems: [],
  });
});

test.each([
  [`${CLAUDE}/a.md`, "../../../outside.md", "leaves the repository"],
  [`${CLAUDE}/a.md`, "../../.git/config", "leaves the repository"],
  [".claude", "/nowhere", "leaves the repository"],
  [`${CLAUDE}/a.md`, "gone.md", "leads to nothing"],
  [CLAUDE, "gone", "leads to nothing"],
  [`${CLAUDE}/a.md`, "a.md", "back to itself"],
  [`${CLAUDE}/again`, ".", "back to itself"],
])("the link %s -> %s is a warning", async (path, target, message) => {
  expect(await load({}, { [path]: target })).toMatchObject({
    ids: [],
    problems: [{ message: expect.stringContaining(message) }],
  });
});

test("only the cycle folders and those above them are looked at", async () => {
  const tree = diskTree(createRepo({ [`${CLAUDE}/a.md`]: CYCLE, ".claude/skills/b.md": "", "src/c.md": "" }).dir);
  const touched = [];
  const noting = (method) => (path) => touched.push(path) && tree[method](path);
  await loadCycles({ list: noting("list"), read: noting("read") });
  expect(touched).toEqual(["", ".claude", CLAUDE, `${CLAUDE}/a.md`]);
});

test.each([
  ["256 KiB", { [`${CLAUDE}/a.md`]: CYCLE.padEnd(256 * 1024 + 1) }],
  ["250 cycles", Object.fromEntries(Array.from({ length: 251 }, (_, index) => [`${CLAUDE}/${index}.md`, CYCLE]))],
])("past %s nothing is read, and the limit is named", async (limit, files) => {
  const repo = createRepo(files);
  await expect(loadCycles({ ...diskTree(repo.dir), read: () => expect.unreachable() })).rejects.toThrow(limit);
  expect(await repo.cli(["list"])).toMatchObject({ code: 2, stderr: expect.stringContaining(limit) });
});

test("a file made to stall the parser is refused", async () => {
  await expect(load({ [`${CLAUDE}/a.md`]: "```\n".repeat(50_000) })).rejects.toThrow("more than 1000 lines");
});

test.each([
  ["binary files", ["\0\u0001", "\0\u0002", CYCLE], ["2"], 2, "A cycle that cannot be read was not run"],
  ["one huge file", [CYCLE.padEnd(9 * 1024 * 1024), CYCLE], ["1"], 1, "A cycle that cannot be read was not run"],
  ["too many cycles", Array(251).fill(CYCLE), [], 1, "No cycle was run"],
  ["too much text", Array(33).fill(CYCLE.padEnd(256 * 1024)), [], 1, "No cycle was run"],
])("with %s, the rules keep what can be read and say what is not run", async (_, texts, ids, errors, warning) => {
  const folders = { "": [{ name: ".claude", kind: "folder" }], ".claude": [{ name: "verify-cycles", kind: "folder" }] };
  folders[CLAUDE] = texts.map((text, n) => ({ name: `${n}.md`, kind: "file", size: text.length }));
  const read = async (path) => (path.startsWith(CLAUDE) ? Buffer.from(texts[/\d+/.exec(path)[0]]) : null);
  expect(await loadRules({ list: async (folder) => folders[folder] ?? [], read })).toMatchObject({
    cycles: ids.map((id) => ({ id })),
    errors: { length: errors },
    warnings: [{ message: expect.stringContaining(warning) }],
  });
});
