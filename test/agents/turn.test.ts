// An agent is held for what it changed in its turn, wherever that is, and for nothing else.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cleanEnv } from "../support/repo.ts";
import { cli, createRepo, scratch } from "../support/warm-repo.ts";
import { CONFIG, cycle, editedRepo, HOSTS, hook, shell, start, stop } from "./payloads.ts";

const APP = { "app.txt": "good\n", ...cycle("unit", "grep good app.txt", "Paths: app.txt") };
const HELD = { decision: "block" };

describe("question-is-not-held", () => {
  test("under any host, though the user has an unverified edit", async () => {
    const repo = editedRepo();
    for (const [name, host] of Object.entries(HOSTS)) {
      repo.write({ "app.txt": `edited before ${name}\n` });
      expect(await hook(["start"], host.start(repo.dir))).toEqual(name === "cursor" ? { continue: true } : {});
      expect(await hook(["stop"], host.stop(repo.dir))).toEqual({});
    }
    expect(readdirSync(join(repo.dir, ".verify-cycles/fired"))).toHaveLength(10);
  });

  test("by a second call for the same stop, but a done-command is denied and an edit is held", async () => {
    const repo = editedRepo();
    await start(repo.dir);
    expect(await shell(repo.dir, "gh pr create")).toContain("no receipt");
    expect([await stop(repo.dir), await stop(repo.dir)]).toEqual([{}, {}]);
    await start(repo.dir);
    repo.write({ "new.txt": "" });
    // The turn was interrupted, or the host passes our reminder on as a prompt.
    await start(repo.dir);
    expect(await stop(repo.dir)).toMatchObject(HELD);
  });

  test("when the agent only switches to another branch, or pulls", async () => {
    const repo = createRepo(APP);
    repo.commit({ "app.txt": "bad\n" });
    repo.git("checkout", "-q", "main");
    await start(repo.dir);
    repo.git("checkout", "-q", "work");
    expect(await stop(repo.dir)).toEqual({});
    repo.git("checkout", "-q", "main");
    await start(repo.dir);
    repo.git("pull", "-q", "--ff-only", ".", "work");
    expect(await stop(repo.dir)).toEqual({});
  });
});

describe("commit-on-main-is-held", () => {
  const push = (repo) => repo.git("update-ref", "refs/remotes/origin/HEAD", "HEAD");
  test.each([
    ["with no remote", () => {}, () => {}],
    ["after a push", push, push],
    [
      "with no reflog",
      (repo) => repo.git("config", "core.logAllRefUpdates", "false") + repo.write({ ".git/logs": null }),
      () => {},
    ],
  ])("%s, until a plain run passes", async (_, before, after) => {
    const repo = createRepo({ ...APP, ...cycle("other", "false", "Paths: other.txt") });
    repo.git("checkout", "-q", "main");
    repo.commit({ "other.txt": "the user's own" });
    before(repo);
    await start(repo.dir);
    after(repo, repo.commit({ "app.txt": "bad\n" }));
    expect(await stop(repo.dir)).toMatchObject(HELD);
    await repo.cli(["run", "--base", "HEAD"]);
    expect((await repo.cli(["status"])).code).toBe(1);
    expect((await repo.cli(["run"])).stdout).toContain("BLOCK:unit");

    after(repo, repo.commit({ "app.txt": "good again\n" }));
    expect((await repo.cli(["run"])).stdout).toContain("Passed unit");
    expect(await stop(repo.dir)).toEqual({});
  });

  test("when a branch is merged into it, and status remembers after the agent is let go", async () => {
    const repo = createRepo({ ...APP, [CONFIG]: "agents: { max-blocks: 1 }\n" });
    await start(repo.dir);
    repo.commit({ "app.txt": "bad\n" });
    repo.git("checkout", "-q", "main");
    repo.git("merge", "-q", "work");
    expect(await stop(repo.dir)).toMatchObject(HELD);
    expect((await stop(repo.dir)).systemMessage).toContain("unverified");
    await start(repo.dir);
    expect(await stop(repo.dir)).toEqual({});
    expect((await repo.cli(["status"])).code).toBe(1);
  });

  test("when the default branch has a name that we do not know", async () => {
    const repo = createRepo(APP);
    repo.git("branch", "-M", "main", "trunk");
    await start(repo.dir);
    repo.commit({ "app.txt": "good, edited\n" });
    expect(await stop(repo.dir)).toMatchObject(HELD);
    expect((await repo.cli(["run"])).stdout).toContain("Passed unit");
    expect(await stop(repo.dir)).toEqual({});
  });

  test("when it is the repository's first commit", async () => {
    const repo = createRepo(APP);
    repo.write({ ".git": null, "app.txt": "bad\n" });
    repo.git("init", "-qb", "main");
    await start(repo.dir);
    repo.commit();
    expect(await stop(repo.dir)).toMatchObject(HELD);
    expect((await repo.cli(["run"])).stdout).toContain("BLOCK:unit");
  });
});

test("with no merge base, the reminder names a command that releases the agent, and --run runs it", async () => {
  const repo = createRepo({ ...APP, ...cycle("other", "true", "Paths: other.txt") });
  repo.git("checkout", "-q", "--orphan", "apart");
  repo.commit({ "app.txt": "good, apart\n" });
  await start(repo.dir);
  repo.write({ "app.txt": "bad\n" });
  expect((await stop(repo.dir)).reason).toMatch(/share no history.* run --all$/m);
  await repo.cli(["run", "--all"]);
  expect(await stop(repo.dir)).toMatchObject(HELD);
  repo.write({ "app.txt": "good again\n" });
  await repo.cli(["run", "--all"]);
  expect(await stop(repo.dir)).toEqual({});
  await start(repo.dir);
  repo.write({ "app.txt": "good once more\n" });
  expect(await hook(["stop", "--run"], HOSTS.claude.stop(repo.dir))).toEqual({});
});

describe("other-tree-is-held", () => {
  function addWorktree(repo, dir = join(scratch(), "other")) {
    repo.git("worktree", "add", "-q", "--detach", dir);
    return dir;
  }
  const edit = (cwd, file_path) =>
    hook(["shell"], { ...HOSTS.claude.shell(cwd), tool_name: "Edit", tool_input: { file_path } });

  test.each([
    ["a subagent's command", (_, other) => shell(other, "make")],
    ["cd", (own, other) => shell(own, `cd ${other} && make`)],
    ["git -C", (own, other) => shell(own, `git -C ${other} apply fix.patch`)],
    ["a redirection", (own, other) => shell(own, `echo bad > ${other}/app.txt`)],
    ["an edit tool", (own, other) => edit(own, join(other, "app.txt"))],
  ])("a worktree that is reached by %s", async (_, reach) => {
    const repo = createRepo(APP);
    const other = addWorktree(repo);
    await start(repo.dir);
    await reach(repo.dir, other);
    writeFileSync(join(other, "app.txt"), "bad\n");
    expect((await stop(repo.dir)).reason).toContain(`run --directory ${other}`);
  });

  test("a worktree that the turn made, which the command in the reminder releases", async () => {
    const repo = createRepo(APP);
    await start(repo.dir);
    const other = addWorktree(repo, join(repo.dir, ".claude/worktrees/agent"));
    writeFileSync(join(other, "app.txt"), "good, edited\n");
    repo.git("-C", other, "commit", "-qam", "work");
    expect(await stop(repo.dir, { background_tasks: [{ type: "subagent" }] })).toEqual({});
    await start(repo.dir);
    expect(await stop(repo.dir)).toMatchObject(HELD);
    await repo.cli(["run", "--directory", other]);
    expect(await stop(repo.dir)).toEqual({});
  });

  test.each([
    ["checks out its branch", ["checkout", "-q", "theirs"]],
    ["pulls it into the default branch", ["pull", "-q", "--ff-only", ".", "theirs"]],
  ])("a worktree that the turn removed, when the agent %s", async (_, move) => {
    const repo = createRepo(APP);
    repo.git("checkout", "-q", "main");
    await start(repo.dir);
    const other = join(scratch(), "other");
    repo.git("worktree", "add", "-qb", "theirs", other);
    writeFileSync(join(other, "app.txt"), "bad\n");
    // A reflog counts whole seconds, and no agent commits in the second in which it is asked.
    const env = { ...cleanEnv, GIT_COMMITTER_DATE: new Date(Date.now() + 2000).toISOString() };
    execFileSync("git", ["commit", "-qam", "work"], { cwd: other, env });
    repo.git("worktree", "remove", other);
    repo.git(...move);
    expect(await stop(repo.dir)).toMatchObject(HELD);
    expect((await repo.cli(["run"])).stdout).toContain("BLOCK:unit");
  });

  test("another repository, also from a folder that is in none", async () => {
    const [repo, folder, env] = [createRepo(APP), scratch(), { HOME: scratch() }];
    await start(folder, {}, env);
    await shell(folder, `sed -i s/good/bad/ ${repo.dir}/app.txt`, env);
    repo.write({ "app.txt": "bad\n" });
    expect(await stop(folder, {}, env)).toMatchObject(HELD);
  });

  test("a submodule in which the agent ends its turn", async () => {
    const repo = createRepo(cycle("unit", "grep good lib/app.txt"));
    repo.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      "-q",
      createRepo({ "app.txt": "good" }).dir,
      "lib",
    );
    repo.commit();
    await start(repo.dir);
    repo.write({ "lib/app.txt": "bad" });
    const { reason } = await stop(join(repo.dir, "lib"));
    expect(reason).toContain(repo.dir);
  });

  test("but not one that it only read, or that another session made", async () => {
    const repo = createRepo(APP);
    const read = addWorktree(repo);
    await start(repo.dir);
    await shell(repo.dir, `cat ${read}/app.txt`);
    const theirs = addWorktree(repo);
    await start(theirs, { session_id: "s2" });
    for (const dir of [read, theirs]) writeFileSync(join(dir, "app.txt"), "bad\n");
    expect(await stop(repo.dir)).toEqual({});
  });
});

test("worktrees inside the checkout, as in .claude/worktrees/, do not count as a change", async () => {
  const repo = createRepo(APP);
  for (const path of [".claude/worktrees/a", "trees/b [1]"]) repo.git("worktree", "add", "-q", "--detach", path);
  expect((await repo.cli(["select"])).stdout).toContain("No files changed");
});

describe("weakened-cycle-is-told", () => {
  const UNIT = ".claude/verify-cycles/unit.md";
  test.each([
    ["deleted", {}, { [UNIT]: null }, `${UNIT} was deleted`],
    ["made to pass", {}, cycle("unit", "true"), `${UNIT} was edited`],
    ["deleted where git ignores it", { ".gitignore": ".claude\n" }, { ".claude": null }, `${UNIT} was deleted`],
    ["left to CI", {}, { [CONFIG]: "agents: { leave-to-ci: [unit] }\n" }, `${CONFIG} was edited`],
    ["emptied of its script", { ...cycle("unit", "sh t.sh"), "t.sh": "false" }, { "t.sh": "" }, "t.sh, which a cycle"],
  ])("when it is %s", async (_, files, edits, told) => {
    const repo = createRepo({ ...APP, ...files });
    await start(repo.dir);
    repo.write({ "app.txt": "bad\n", ...edits });
    await repo.cli(["run"]);
    expect(await stop(repo.dir)).toEqual({ systemMessage: expect.stringContaining(told) });
  });

  test("by hooks that note no turn", async () => {
    const repo = editedRepo();
    repo.write({ [UNIT]: null });
    expect((await stop(repo.dir)).systemMessage).toContain(`${UNIT} was deleted`);
  });
});

test("checklist-reaches-the-user: once in a session, and through the agent where a hook cannot speak", async () => {
  const repo = createRepo({ ".claude/verify-cycles/look.md": "# Look\n\nPaths: *.css\n\n- [ ] It looks right\n" });
  const answers = [];
  for (const colour of ["red", "blue"]) {
    await start(repo.dir);
    repo.write({ "site.css": colour });
    answers.push(await stop(repo.dir));
  }
  const checklist = expect.stringContaining("- [ ] It looks right");
  expect(answers).toEqual([{ systemMessage: checklist }, {}]);
  const cursorStops = () => hook(["stop"], HOSTS.cursor.stop(repo.dir));
  expect([await cursorStops(), await cursorStops()]).toEqual([{ followup_message: checklist }, {}]);
});

test("unverified-end-is-told: the agent is asked to say so, and a headless Claude Code prints it at its end", async () => {
  const repo = editedRepo({ [CONFIG]: "agents: { max-blocks: 1 }\n" });
  const env = { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" };
  const end = () => cli("/", ["hook", "end"], { env, input: JSON.stringify({ session_id: "s1", cwd: repo.dir }) });
  expect((await stop(repo.dir, {}, env)).reason).toContain('end your reply with "This work is unverified."');
  expect(await end()).toMatchObject({ code: 0, stderr: "" });
  await stop(repo.dir, { stop_hook_active: true }, env);
  expect(await end()).toMatchObject({ code: 2, stderr: expect.stringContaining("its work is unverified") });
});
