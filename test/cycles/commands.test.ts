import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createRepo, scratch } from "../support/warm-repo.ts";

const FOLDER = ".claude/verify-cycles";

test("list shows cycles as parsed, and users' text stays text", async () => {
  const repo = createRepo({
    [`${FOLDER}/a.md`]: "# A \u001b[2J\nRun: make\nWhen: x\n",
    [`${FOLDER}/notes.md`]: "Notes",
  });
  const [plain, json] = await Promise.all([repo.cli(["list"]), repo.cli(["list", "--json"])]);
  expect(plain.stdout).toContain("a: A \\u001b[2J (automated)\n  Run: make\n  When: x");
  expect(json.json()).toMatchObject({
    verdict: null,
    cycles: [{ id: "a", kind: "automated", when: "x", run: ["make"], checklist: [], selected: null, result: null }],
    warnings: [expect.stringContaining('notes.md:1: No "When:" line')],
  });
});

test("lint exits 1 with file and line, for cycles and the config", async () => {
  const repo = createRepo({
    [`${FOLDER}/a.md`]: "# A\n\nWhen: x\nEvery: so often\n",
    ".github/verify-cycles.yml": "\nchek: required\n",
    ".github/verify-cycles.yaml": "",
  });
  const [lint, list] = await Promise.all([repo.cli(["lint"]), repo.cli(["list"])]);
  expect(lint.code).toBe(1);
  expect(lint.stdout).toMatch(
    /a\.md:4: "Every: so often".*\n.*cycles\.yml:2: .*"check".*\n.*cycles\.yaml:1: .*\n1 cycle, 3 problems/,
  );
  expect(list).toMatchObject({ code: 2, stderr: expect.stringContaining("verify-cycles.yml:2:") });
});

test("lint reports an unreadable cycle beside the other problems", async () => {
  const repo = createRepo({
    [`${FOLDER}/a.md`]: "# A\n\nWhen: x\nEvery: so often\n",
    [`${FOLDER}/big.md`]: "x".repeat(300_000),
  });
  for (const flags of [[], ["--cycles", FOLDER]]) {
    const { code, stdout } = await repo.cli(["lint", ...flags]);
    expect(stdout).toMatch(/big\.md is larger than 256 KiB.*\n.*a\.md:4: .*\n1 cycle, 2 problems/);
    expect(code).toBe(1);
  }
});

test("lint's hints do not fail it", async () => {
  const repo = createRepo({ [`${FOLDER}/a.md`]: "Run: ./gone.sh\nPaths: src, scr\n", "src/a.ts": "" });
  const lint = await repo.cli(["lint", "--json"]);
  expect(lint.code).toBe(0);
  expect(lint.json().hints).toMatchObject([
    { line: 2, message: expect.stringContaining('"scr" matches no file') },
    { line: 1, message: expect.stringContaining("gone.sh does not exist") },
  ]);
});

test("lint warns of a Check: that names the gate's own check", async () => {
  const folder = createRepo({
    "a.md": "# For verify-cycles\n\nWhen: always\n**Check:** verify-cycles",
    "b.md": "When: always\nCheck: `Verify-Cycles (release)`",
    "c.md": "When: always\nCheck: verify-cycles-docs",
  }).dir;
  const lint = await cli(scratch(), ["lint", "--cycles", folder, "--json"]);
  expect(lint.code).toBe(1);
  const message = expect.stringContaining("own check, and can never pass first. Name a check of your own CI.");
  expect(lint.json().problems).toEqual([
    { file: expect.stringMatching(/a\.md$/), line: 4, message },
    { file: expect.stringMatching(/b\.md$/), line: 2, message },
  ]);
});

test.each(["list", "lint"])("%s needs a repository, or --cycles", async (command) => {
  const folder = createRepo({ "a.md": "When: x" }).dir;
  const [without, given] = await Promise.all([
    cli(scratch(), [command]),
    cli(scratch(), [command, "--cycles", folder, "--json"]),
  ]);
  expect(without.code).toBe(2);
  expect(given.json()).toMatchObject({ cycles: [{ id: "a" }], warnings: [] });
});

test("new writes a cycle from flags, and overwrites nothing", async () => {
  const repo = createRepo();
  const flags = [
    "--run",
    "a",
    "--run",
    "cd b\nmake",
    "--when",
    "The login changes",
    "--paths",
    "web/**",
    "--item",
    "It works",
  ];
  expect((await repo.cli(["new", "web/log-in", ...flags])).code).toBe(0);
  expect(await repo.cli(["new", "web/log-in.md", "--when", "x"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("exists already"),
  });
  expect((await repo.cli(["list", "--json"])).json()).toMatchObject({
    cycles: [
      { id: "web/log-in", title: "Log in", run: ["a", "cd b\nmake"], paths: ["web/**"], checklist: ["It works"] },
    ],
    warnings: [],
  });
});

test("new without flags leaves a placeholder that lint finds", async () => {
  const repo = createRepo();
  expect((await repo.cli(["new", "later"])).stdout).toContain('Fill in its "When:"');
  expect(readFileSync(join(repo.dir, FOLDER, "later.md"), "utf8")).toMatch(/^# Later\n\nWhen: </);
  expect(await repo.cli(["lint"])).toMatchObject({ code: 1, stdout: expect.stringContaining("later.md:3:") });
});

test.each([[["../up"]], [["review"]], [["a", "--timeout", "soon"]], [["a", "--run", "x", "--check", "y"]]])(
  "new %j is refused",
  async (args) => {
    const repo = createRepo();
    expect((await repo.cli(["new", ...args, "--when", "x"])).code).toBe(2);
    expect(repo.git("status", "--porcelain")).toBe("");
  },
);

test("new refuses a name that differs from another only in case", async () => {
  const repo = createRepo({ [`${FOLDER}/tests.md`]: "When: x" });
  expect(await repo.cli(["new", "Tests"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("tests.md exists"),
  });
});

test("list takes the flags of select, and reads a commit or a bare clone", async () => {
  const repo = createRepo({ [`${FOLDER}/old.md`]: "When: x" });
  repo.commit({ [`${FOLDER}/old.md`]: null, [`${FOLDER}/new.md`]: "When: x" });
  const bare = join(scratch(), "bare.git");
  repo.git("clone", "-q", "--bare", ".", bare);
  const list = async (dir, ...flags) => (await cli(dir, ["list", "--json", ...flags])).json();
  expect(await list(repo.dir, "--base", "main", "--head", "main")).toMatchObject({ cycles: [{ id: "old" }] });
  expect(await list(bare)).toMatchObject({ cycles: [{ id: "new" }] });
  expect((await list(bare, "--head", "gone")).error).toContain('--head "gone"');
});

test("lint hints at a glob that stops short of a folder's subfolders", async () => {
  const files = { "src/a": "", "src/deep/b": "", "lib/a": "", "lib/deep/b": "", "flat/a": "" };
  const repo = createRepo({ [`${FOLDER}/a.md`]: "Paths: src/*, flat/*, lib/*, lib/deep", ...files });
  expect((await repo.cli(["lint", "--json"])).json().hints).toMatchObject([
    { message: expect.stringContaining('write "src/**"') },
  ]);
});
