import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { changedPaths, MAX_FILES } from "../../src/change/change.ts";
import { readGitChange } from "../../src/change/git-change.ts";
import { commitTree, diskTree } from "../../src/change/local-trees.ts";
import { snapshot } from "../../src/change/snapshot.ts";
import { cleanEnv, createRepo, scratch } from "../support/repo.ts";

beforeEach(() => {
  for (const [name, value] of Object.entries(cleanEnv)) vi.stubEnv(name, value);
  return vi.unstubAllEnvs;
});

const LONG = Array.from({ length: 40 }, (_, line) => `line ${line}\n`).join("");
const pathsOf = async (dir, range?) => changedPaths((await readGitChange(dir, range)).files);
const textOf = (bytes) => bytes && Buffer.from(bytes).toString();

test("the change runs from the merge base to the working tree, without ignored files", async () => {
  const repo = createRepo({ ".gitignore": "*.log\n", edited: "1", gone: "2", same: "3" });
  repo.git("checkout", "-q", "main");
  repo.commit({ "only-on-main": "x" });
  repo.git("checkout", "-q", "work");
  repo.commit({ committed: "4" });
  repo.write({ staged: "5" });
  repo.git("add", "staged");
  repo.write({ edited: "6", gone: null, "new/untracked": "7", "a.log": "8" });

  expect(await pathsOf(repo.dir)).toEqual(["committed", "edited", "gone", "new/untracked", "staged"]);
  expect(await pathsOf(repo.dir, { head: "work" })).toEqual(["committed"]);
  expect(await pathsOf(repo.dir, { base: "HEAD" })).toEqual(["edited", "gone", "new/untracked", "staged"]);
});

test("the working tree reads as its later commit does, whatever the names, modes, filters and git config", async () => {
  const repo = createRepo({ ".gitattributes": "*.txt text\n", "auth/a.ts": LONG, tool: "x", turns: "y" });
  const settings = { "diff.external": "false", "diff.renames": "false", "diff.renameLimit": "1" };
  const more = { "core.quotePath": "true", "core.splitIndex": "true", "color.ui": "always", "core.safecrlf": "false" };
  for (const setting of Object.entries({ ...settings, ...more })) repo.git("config", ...setting);
  const odd = ['é "q"\t.md', "line\nbreak", "-rf", ":(glob)*"];
  repo.write({ "auth/a.ts": null, "lib/a.ts": `${LONG}more\n`, "dos.txt": "a\r\n", turns: null });
  repo.write(Object.fromEntries(odd.map((name) => [name, name])));
  chmodSync(join(repo.dir, "tool"), 0o755);
  symlinkSync("/outside", join(repo.dir, "turns"));

  const working = await readGitChange(repo.dir);
  const ids = working.files.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat());
  const blobs = await working.readBlobs(ids, 1000);
  repo.commit();
  const committed = await readGitChange(repo.dir, { head: "HEAD" });

  expect(working.files).toEqual(committed.files);
  expect(working.tree).toBe(repo.git("rev-parse", "HEAD^{tree}"));
  expect(blobs).toEqual(await committed.readBlobs(ids, 1000));
  expect(blobs.size).toBe(new Set(ids).size);
  expect(changedPaths(working.files)).toEqual(expect.arrayContaining([...odd, "tool", "turns"]));
  expect(working.files).toContainEqual(expect.objectContaining({ oldPath: "auth/a.ts", path: "lib/a.ts" }));
});

test("a blob that is too large, missing or edited since is left out", async () => {
  const repo = createRepo();
  repo.write({ edited: "before", large: "x".repeat(11), small: "x".repeat(10) });
  const change = await readGitChange(repo.dir);
  repo.write({ edited: "after" });
  const blobs = await change.readBlobs([...change.files.map(({ after }) => after.blob), "1".repeat(40)], 10);
  expect([...blobs.values()].map(textOf)).toEqual(["x".repeat(10)]);
});

test("reading the working tree writes nothing into .git, even from a git hook or with TMPDIR inside it", async () => {
  const repo = createRepo({ a: "1" });
  repo.git("config", "core.splitIndex", "true");
  repo.write({ a: "2", b: "3", ".git/hooks/post-index-change": "#!/bin/sh\ntouch .git/hooked\n" });
  const look = () => [readdirSync(join(repo.dir, ".git"), { recursive: true }), readFileSync(`${repo.dir}/.git/index`)];
  const before = look();
  vi.stubEnv("GIT_DIR", join(createRepo().dir, ".git"));
  vi.stubEnv("GIT_INDEX_FILE", join(scratch(), "index"));
  vi.stubEnv("TMPDIR", repo.dir);

  expect(await pathsOf(repo.dir)).toEqual(["a", "b"]);
  expect(look()).toEqual(before);
});

test("an edit of the same size in the same second as the last git add is seen", async () => {
  const repo = createRepo();
  repo.git("config", "core.trustCtime", "false");
  const date = (path) => utimesSync(join(repo.dir, path), 1e9, 1e9);
  repo.write({ a: "1" });
  date("a");
  repo.commit();
  repo.write({ a: "2" });
  date("a");
  date(".git/index");
  expect(await pathsOf(repo.dir, { base: "HEAD" })).toEqual(["a"]);
});

test("a submodule counts when its commit moves or its files are edited", async () => {
  const repo = createRepo();
  repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", createRepo({ a: "1" }).dir, "sub");
  repo.git("config", "submodule.sub.ignore", "all");
  repo.git("commit", "-qm", "add");
  const clean = await snapshot(repo.dir);
  expect(clean).toBe(repo.git("rev-parse", "HEAD^{tree}"));

  repo.write({ "sub/new": "2" });
  const edited = await snapshot(repo.dir);
  expect(await pathsOf(repo.dir, { base: "HEAD" })).toEqual(["sub"]);
  repo.write({ "sub/new": "3" });
  expect([clean, edited]).not.toContain(await snapshot(repo.dir));

  repo.git("-C", "sub", "add", "-A");
  repo.git("-C", "sub", "commit", "-qm", "move");
  const { files } = await readGitChange(repo.dir, { base: "HEAD" });
  expect(files).toMatchObject([{ after: { mode: "160000", blob: repo.git("-C", "sub", "rev-parse", "HEAD") } }]);
});

test("a nested repository with no commit is passed over, and a file that git cannot read is not", async () => {
  const repo = createRepo();
  repo.git("init", "-q", "nested");
  repo.write({ "nested/a": "1", z: "2" });
  expect(await pathsOf(repo.dir)).toEqual(["z"]);

  repo.write({ ".gitattributes": "z filter=broken\n" });
  repo.git("config", "filter.broken.clean", "false");
  repo.git("config", "filter.broken.required", "true");
  await expect(readGitChange(repo.dir)).rejects.toThrow(/git failed.*z/s);
});

test("in a repository with no commit every file is new", async () => {
  const dir = join(scratch(), 'a:b "é"');
  mkdirSync(dir);
  execFileSync("git", ["init", "-q", dir]);
  execFileSync("touch", [join(dir, "a")]);
  expect(await pathsOf(dir)).toEqual(["a"]);
});

test("a sparse checkout does not delete what it leaves out", async () => {
  const repo = createRepo({ "in/a": "1", "out/b": "2" });
  repo.git("sparse-checkout", "set", "--sparse-index", "in");
  repo.write({ "in/a": "3", "elsewhere/c": "4" });
  expect(await pathsOf(repo.dir)).toEqual(["elsewhere/c", "in/a"]);
});

test("origin/HEAD is the base before main, and master after it", async () => {
  const repo = createRepo();
  const first = repo.commit({ a: "1" });
  repo.commit({ b: "2" });
  repo.git("branch", "-m", "main", "master");
  expect(await pathsOf(repo.dir)).toEqual(["a", "b"]);
  repo.git("branch", "main", "HEAD");
  expect(await pathsOf(repo.dir)).toEqual([]);
  repo.git("update-ref", "refs/remotes/origin/trunk", first);
  repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk");
  expect(await pathsOf(repo.dir)).toEqual(["b"]);
});

test("past the limit the list is not complete", async () => {
  const repo = createRepo();
  repo.write(Object.fromEntries(Array.from({ length: MAX_FILES }, (_, index) => [`f${index}`, ""])));
  expect((await readGitChange(repo.dir)).complete).toBe(true);
  repo.write({ last: "" });
  expect((await readGitChange(repo.dir)).complete).toBe(false);
});

describe.each([
  ["on disk", (dir) => diskTree(dir)],
  ["in a commit", (dir) => commitTree(dir, "HEAD")],
])("a tree %s", (_, open) => {
  test("lists and reads, but not through a link, into a submodule or above its root", async () => {
    const repo = createRepo({ "a*/é\n.md": "one", "ab/other": "two" });
    symlinkSync("ab", join(repo.dir, "link"));
    repo.git("clone", "-q", createRepo({ inner: "x" }).dir, "sub");
    repo.git("config", "advice.addEmbeddedRepo", "false");
    repo.git("update-index", "--add", "sub");
    repo.commit();
    const tree = open(repo.dir);

    expect(await tree.list("")).toEqual([
      { name: "a*", kind: "folder", size: 0 },
      { name: "ab", kind: "folder", size: 0 },
      { name: "link", kind: "link", size: 2 },
      { name: "sub", kind: "folder", size: 0 },
    ]);
    expect(await tree.list("a*")).toEqual([{ name: "é\n.md", kind: "file", size: 3 }]);
    for (const folder of ["link", "sub", "missing", "ab/other", ".."]) expect(await tree.list(folder)).toEqual([]);
    const paths = ["a*/é\n.md", "link", "link/other", "sub/inner", "ab", "ab/other/x", "../x"];
    const read = await Promise.all(paths.map((path) => tree.read(path)));
    expect(read.map(textOf)).toEqual(["one", "ab", null, null, null, null, null]);
  });
});
