import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cleanEnv, cli, createRepo, scratch } from "../support/warm-repo.ts";
import { CONFIG, cycle, editedRepo, shell } from "./payloads.ts";

const PUSHES = { [CONFIG]: 'agents: { done-commands: ["git push", "gh pr create"] }\n' };

test("done-verifies-what-ships: a fix that is not committed, or not pushed, is refused with the cause", async () => {
  const repo = editedRepo(PUSHES);
  const [bin, remote] = [scratch(), scratch()];
  writeFileSync(join(bin, "gh"), "#!/bin/sh\necho opened\n", { mode: 0o755 });
  const open = () => repo.cli(["done", "--", "gh", "pr", "create"], { env: { PATH: `${bin}:${cleanEnv.PATH}` } });
  repo.git("init", "-q", "--bare", remote);
  repo.git("remote", "add", "origin", remote);
  repo.commit({ "app.txt": "bad\n" });
  repo.git("push", "-q", "origin", "main", "work");
  repo.write({ "app.txt": "good now\n" });

  const refused = { code: 1, stdout: "", stderr: expect.stringContaining("what was pushed differs from it (app.txt)") };
  expect(await open()).toMatchObject(refused);
  expect(await shell(repo.dir, "gh pr create")).toContain("what was pushed differs");
  expect(await shell(repo.dir, "git push")).toContain("what is committed differs");
  expect(await shell(repo.dir, "git commit -am fix && gh pr create")).toContain("what was pushed differs");
  expect(await shell(repo.dir, "git add -A && git commit -m fix && git push && gh pr create")).toBeUndefined();
  repo.commit();
  expect(await open()).toMatchObject(refused);
  expect(await shell(repo.dir, "git push && gh pr create")).toBeUndefined();
  repo.git("push", "-q", "origin", "work");
  expect(await open()).toMatchObject({ code: 0, stdout: "opened\n" });
});

test("git's own options do not hide a push, and -C says where it is", async () => {
  const [repo, clean] = [editedRepo(PUSHES), createRepo(PUSHES)];
  for (const command of ["git -C . push", "git -c a=b --no-pager push", "git --git-dir=.git --work-tree . push"]) {
    expect(await shell(repo.dir, command)).toContain("no receipt");
  }
  expect(await shell(clean.dir, `git -C ${repo.dir} push`)).toContain("no receipt");
  expect(await shell(repo.dir, `git -C ${clean.dir} push`)).toBeUndefined();
});

describe("formatter-settles", () => {
  test("one more pass on the new content gives a receipt", async () => {
    const repo = editedRepo(cycle("format", "echo good, formatted > app.txt"));
    const { verdict, warnings } = (await repo.cli(["run", "--json"])).json();
    expect([verdict, ...warnings]).toEqual([
      "APPROVED",
      expect.stringMatching(/\(app.txt\), so they ran once more[^.]*\.$/),
    ]);
    expect((await repo.status()).holds).toBe(true);
  });

  test("a cycle that never settles gets none, and only its own new file is to be ignored", async () => {
    const repo = editedRepo(cycle("log", "echo ran | tee -a app.txt >> out.log"));
    const { warnings } = (await repo.cli(["run", "--json"])).json();
    expect(warnings).toEqual([
      expect.stringMatching(/in two passes.*no receipt.* If out.log is only a cycle's output/),
    ]);
    expect((await repo.status()).holds).toBe(false);
  });
});

test("a package's own cycle folder gets a hint", async () => {
  const repo = createRepo({ "packages/api/.claude/verify-cycles/a.md": "Run: false\nWhen: always\n" });
  const hint = /packages\/api\/.claude\/verify-cycles.*read only at the repository's root/;
  const printed = async (result) => Object.values(await result).join();
  expect(await printed(repo.cli(["lint"]))).toMatch(hint);
  expect(await printed(cli(join(repo.dir, "packages/api"), ["list"]))).toMatch(hint);
  repo.write({ "packages/api/src/a.js": "" });
  expect(await printed(repo.cli(["run"]))).toMatch(hint);
});

test("status in a read-only sandbox makes do with the working tree, or says what it needs", async () => {
  const repo = editedRepo();
  // Permissions do not stop root, so what cannot be written here is a folder that is a file.
  const env = { TMPDIR: join(repo.dir, "app.txt") };
  expect(await repo.cli(["status"], { env })).toMatchObject({ code: 1, stdout: expect.stringContaining("no receipt") });
  repo.write({ ".verify-cycles": null });
  repo.write({ ".verify-cycles": "" });
  expect(await repo.cli(["status"], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Run this outside the read-only sandbox, or set TMPDIR"),
  });
});
