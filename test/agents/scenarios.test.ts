import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { cli, createRepo, scratch } from "../support/warm-repo.ts";
import { CONFIG, cycle, editedRepo, HOSTS, hook, shell, stop } from "./payloads.ts";

test("stale-receipt: an edit, a new file, a changed cycle or the time limit blocks; a commit does not", async () => {
  // Git ignores the cycles here, as it does wherever .claude is ignored.
  const repo = editedRepo({ ".gitignore": ".claude\n" });
  await repo.cli(["run"]);
  repo.commit();
  expect(await stop(repo.dir)).toEqual({});

  repo.write({ "app.txt": "good, again\n" });
  expect((await stop(repo.dir)).reason).toContain("Files changed since the last run: app.txt.");
  repo.git("checkout", "-q", "app.txt");
  repo.write({ "new.txt": "" });
  expect((await stop(repo.dir)).reason).toContain("Files changed since the last run: new.txt.");
  repo.write({ "new.txt": null, ...cycle("unit", "true") });
  expect((await stop(repo.dir)).reason).toContain("The cycles or the config changed");

  repo.write({ [CONFIG]: "agents: { receipt-ttl: 1s }\n" });
  await repo.cli(["run"]);
  await sleep(1000);
  expect(await repo.status()).toMatchObject({ holds: false, reason: expect.stringContaining("Expired") });
});

test("edit-during-run: no receipt for content that was not tested", async () => {
  const repo = editedRepo(cycle("writer", "echo bad > app.txt"));
  expect((await repo.cli(["run", "--json"])).json().warnings).toEqual([
    expect.stringContaining("Files changed while the cycles ran (app.txt)"),
  ]);
  expect((await repo.status()).holds).toBe(false);
  // The cycles did not see the first content throughout, either.
  repo.write({ "app.txt": "good, edited\n" });
  expect((await repo.status()).holds).toBe(false);
});

test("stop-gives-up: an agent that keeps editing is let go, and the user is told", async () => {
  const repo = editedRepo();
  const answers = [];
  for (let attempt = 0; attempt < 5; attempt++) {
    repo.write({ "app.txt": `bad ${attempt}\n` });
    answers.push(await stop(repo.dir, { stop_hook_active: attempt > 0 }));
  }
  expect(answers.map(({ decision }) => decision)).toEqual(["block", "block", "block", undefined, undefined]);
  expect(answers[2].reason).toContain("last reminder");
  expect(answers[3]).toEqual({ systemMessage: expect.stringContaining("its work is unverified") });

  // A later question is not held up, but later work and other sessions are.
  expect((await stop(repo.dir)).decision).toBeUndefined();
  expect((await stop(repo.dir, { session_id: "s2" })).decision).toBe("block");
  repo.write({ "app.txt": "new work\n" });
  expect((await stop(repo.dir)).decision).toBe("block");
});

test("stop-when-idle: no change, a manual check or an aborted turn is let through; committed work is not", async () => {
  const repo = createRepo({
    ...cycle("unit", "false", "Paths: src/**"),
    ".claude/verify-cycles/look.md": "# Look\n\nWhen: always\n\n- [ ] It looks right\n",
  });
  expect(await stop(repo.dir)).toEqual({});
  repo.write({ "notes.md": "only a person can check this" });
  expect((await stop(repo.dir)).decision).toBeUndefined();
  repo.commit({ "src/a.js": "" });
  expect(await hook(["stop"], { ...HOSTS.cursor.stop(repo.dir), status: "aborted" })).toEqual({});
  expect(await stop(repo.dir, { permission_mode: "plan" })).toEqual({});
  expect((await stop(repo.dir)).decision).toBe("block");
});

test("hook-never-crashes: exit 0 and one JSON object, whatever it is given", async () => {
  const broken = editedRepo({ [CONFIG]: "agents: [\n" });
  for (const event of ["stop", "shell"]) {
    const outside = JSON.stringify(HOSTS.claude[event](scratch(), "gh pr create"));
    for (const input of ["", "not json", "null", '{"cwd":7,"tool_input":{"command":{}}}', outside]) {
      expect(await cli(scratch(), ["hook", event], { input })).toMatchObject({ code: 0, stdout: "{}\n" });
    }
    const input = `\uFEFF\uFEFF${JSON.stringify(HOSTS.gemini[event](broken.dir, "gh pr create"))}`;
    const answer = await cli("/", ["hook", event, "--unknown"], { input });
    expect(answer.code).toBe(0);
    expect(answer.json()).toEqual({ decision: "deny", reason: expect.stringContaining(`${CONFIG}:`) });
  }
  expect(await cli("/", ["hook", "other"])).toMatchObject({ code: 0, stdout: "{}\n" });
  expect((await stop(editedRepo().dir, {}, { PATH: "" })).reason).toContain("Install git");
});

test("hook-fires-twice: two calls for one stop are counted once", async () => {
  const repo = editedRepo({ [CONFIG]: "agents: { max-blocks: 2 }\n" });
  const decisions = [];
  for (let round = 0; round < 3; round++) {
    const answers = await Promise.all([1, 2].map(() => stop(repo.dir, { stop_hook_active: round > 0 })));
    decisions.push(answers.map(({ decision }) => decision ?? "let go").join());
  }
  expect(decisions).toEqual(["block,block", "block,block", "let go,let go"]);
});

test("worktrees-are-separate: a pass in one says nothing of another, also after cd", async () => {
  const repo = editedRepo();
  repo.commit();
  const other = join(scratch(), "other tree");
  repo.git("worktree", "add", "-q", "-b", "other", other);
  await repo.cli(["run"]);

  expect(await stop(repo.dir, {}, { CLAUDE_PROJECT_DIR: other })).toEqual({});
  expect((await stop(other, {}, { CLAUDE_PROJECT_DIR: repo.dir })).reason).toContain(`cd '${other}'`);
  expect(await shell(repo.dir, `(cd "${other}" && ls) && gh pr create`)).toBeUndefined();
  expect(await shell(repo.dir, `cd "${other}" && gh pr create`)).toContain("no receipt");
  expect(await shell(other, `cd ${repo.dir} && gh pr create`)).toBeUndefined();
});

test("done-inside-a-message: the words in a commit message are not denied", async () => {
  const { dir } = editedRepo();
  expect(await shell(dir, `git commit -m "$(cat <<'EOF'\nExplain it\n\ngh pr create\nEOF\n)"`)).toBeUndefined();
  expect(await shell(dir, 'git commit -m "Run gh pr create && task-master set-status 4 done"')).toBeUndefined();
  expect(await shell(dir, 'git commit -m "Explain it" && gh pr create')).toContain("no receipt");
});

test("read-only-git-dir: run, status and the hooks write nothing into .git", async () => {
  const repo = editedRepo();
  repo.write({ "untracked.txt": "new" });
  const gitDir = join(repo.dir, ".git");
  execFileSync("chmod", ["-R", "a-w", gitDir]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", gitDir]));
  // Permissions do not stop root, so the folder is also compared.
  const listing = () => [readdirSync(gitDir, { recursive: true }), statSync(join(gitDir, "index")).mtimeMs];
  const before = listing();

  expect((await stop(repo.dir)).decision).toBe("block");
  expect((await repo.cli(["run"])).code).toBe(0);
  expect(await stop(repo.dir)).toEqual({});
  expect(listing()).toEqual(before);
});
