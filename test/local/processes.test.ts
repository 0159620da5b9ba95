import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../src/run/run-command.ts";
import { builtCommand, createRepo, scratch } from "../support/repo.ts";

const run = (command, options?) => runCommand(command, { cwd: scratch(), timeoutMs: 60_000, ...options });
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
const pidsIn = (dir) => readFileSync(join(dir, "pids"), "utf8").trim().split("\n");

const daemon = (options) =>
  `const child = require("child_process").spawn("sleep", ["300"], { detached: true, stdio: "inherit", ${options} });
   child.unref(); console.log(String(child.pid));`;

/** A plain child, one that ignores TERM, an orphan in its own session, and one there with an empty environment. */
const STUBBORN = `#!/bin/bash
sleep 300 & echo $! >> pids
(trap '' TERM; exec sleep 300) & echo $! >> pids
node -e '${daemon("")}' >> pids
node -e '${daemon("env: { PATH: process.env.PATH }")}; setInterval(() => {}, 1000)' >> pids &
until [ "$(wc -l < pids)" -ge 4 ]; do sleep 0.05; done
echo ready
wait
`;

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s ends the whole tree, starts no other cycle and gives no verdict", async (signal, exitCode) => {
  const repo = createRepo({
    "stubborn.sh": STUBBORN,
    ".claude/verify-cycles/a.md": "Run: ./stubborn.sh\nWhen: always\n",
    ".claude/verify-cycles/b.md": "Run: touch second\nWhen: always\n",
  });
  const running = repo.cli(["run", "--all"]);
  await vi.waitFor(() => expect(running.output.stdout).toContain("ready"), 60_000);
  running.child.kill(signal);
  const { code, stdout } = await running;

  expect(code).toBe(exitCode);
  expect(stdout).not.toMatch(/APPROVED|BLOCK/);
  expect(pidsIn(repo.dir).filter(isAlive)).toEqual([]);
  expect(existsSync(join(repo.dir, "second"))).toBe(false);
});

test("a timeout ends the command, and one that then exits 0 has not passed", async () => {
  const cwd = scratch();
  const result = await run("trap 'exit 0' TERM; sleep 300 & echo $! > pids; wait", { cwd, timeoutMs: 1000 });
  expect(result).toMatchObject({ code: null, timedOut: true });
  expect(pidsIn(cwd).filter(isAlive)).toEqual([]);
});

test("an abort ends the command, and a time limit of years does not", async () => {
  const stop = new AbortController();
  const options = { signal: stop.signal, onOutput: () => stop.abort(), timeoutMs: 1e12 };
  expect(await run("sleep 0.1; echo a; sleep 300", options)).toMatchObject({ code: null, timedOut: false });
});

test("what holds the pipe does not hang us: a background job is ended, and a daemon is left", async () => {
  const cwd = scratch();
  const script = daemon("").replace("console.log(", 'require("fs").appendFileSync("pids", ');
  const result = await run(`sleep 300 & echo $! > pids; node -e '${script}'; echo last`, { cwd });
  const [job, stays] = pidsIn(cwd);
  onTestFinished(() => void process.kill(Number(stays)));

  expect(result).toMatchObject({ code: 0, tail: "last\n" });
  expect([isAlive(job), isAlive(stays)]).toEqual([false, true]);
});

test("output waits for a slow reader, arrives whole, and only its end is kept", async () => {
  const cwd = scratch();
  const reader = Promise.withResolvers();
  let text = "";
  const onOutput = (more) => {
    text += more;
    return reader.promise;
  };
  const running = run(`node -e 'console.log("é".repeat(3e6) + "end")' | cat; touch finished`, { cwd, onOutput });
  await vi.waitFor(() => expect(text).not.toBe(""), 60_000);
  await sleep(300);
  expect(existsSync(join(cwd, "finished"))).toBe(false);
  reader.resolve();

  const { tail } = await running;
  expect(text === `${"é".repeat(3e6)}end\n`).toBe(true);
  expect(tail).toBe(text.slice(-16_384));
});

test.each([
  ["false; echo after", {}, 1, ""],
  ["(exit 3) | cat", {}, 3, ""],
  ["cat; echo done >&2", {}, 0, "done\n"],
  ["echo a > /dev/stderr", {}, 0, "a\n"],
  ["echo a; echo b >&2; echo c; echo d >&2", { merged: true }, 0, "a\nb\nc\nd\n"],
  ["cat /dev/stdin", { input: "given" }, 0, "given"],
  ["true", { input: "x".repeat(1e6) }, 0, ""],
  ["echo $EXTRA", { env: { EXTRA: "1" } }, 0, "1\n"],
  ["kill -9 $$", {}, null, ""],
])("%s", async (command, options, code, tail) => {
  expect(await run(command, options)).toMatchObject({ code, tail, timedOut: false });
});

test("a command gets neither the model's variables nor the Action's inputs, tokens and files", async () => {
  const names = `OPENAI_API_KEY OPENAI_BASE_URL VERIFY_CYCLES_MODEL VERIFY_CYCLES_MODEL_COMMAND INPUT_GITHUB-TOKEN
    ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN ACTIONS_ID_TOKEN_REQUEST_URL GITHUB_OUTPUT GITHUB_ENV
    GITHUB_PATH GITHUB_STATE`.split(/\s+/);
  const repo = createRepo({ ".claude/verify-cycles/env.md": "Run: env\nWhen: always\n" });
  const env = { ...Object.fromEntries(names.map((name) => [name, "hidden-value"])), DATABASE_URL: "kept" };
  const { stdout } = await repo.cli(["run", "env"], { env });
  expect(stdout).toContain("DATABASE_URL=kept");
  expect(stdout).not.toContain("hidden-value");
});

test("git-hook-keeps-the-commit: a cycle's own repository stays apart from the user's", () => {
  const fixture =
    'cd "$(mktemp -d -p "$SCRATCH")" && git init -q && touch fixture && git add . && git commit -qm fixture';
  const repo = createRepo({ "a.txt": "1", ".claude/verify-cycles/unit.md": `Run: ${fixture}\nWhen: always\n` });
  const [tree, fixtures] = [join(scratch(), "tree"), scratch()];
  repo.git("worktree", "add", "-qb", "feature", tree);
  const hook = `#!/bin/sh\nSCRATCH=${fixtures} exec "${process.execPath}" "${builtCommand}" run > ${fixtures}/log\n`;
  repo.write({ ".git/hooks/pre-commit": hook });
  writeFileSync(join(tree, "a.txt"), "2");
  repo.git("-C", tree, "commit", "-qam", "mine");

  expect(readFileSync(join(fixtures, "log"), "utf8")).toMatch(/APPROVED\n$/);
  expect(repo.git("log", "--format=%s", "feature")).toBe("mine\nstart");
  expect(repo.git("diff", "--name-only", "main", "feature")).toBe("a.txt");
  expect(repo.git("config", "core.bare")).toBe("false");
});

test("a pre-commit hook is warned when the working tree is not what is staged", () => {
  const repo = createRepo({ "a.txt": "1", ".claude/verify-cycles/unit.md": "Run: grep good a.txt\nWhen: always\n" });
  const log = join(scratch(), "log");
  repo.write({ ".git/hooks/pre-commit": `#!/bin/sh\nexec "${process.execPath}" "${builtCommand}" run > ${log}\n` });
  repo.write({ "a.txt": "bad" });
  repo.git("add", "a.txt");
  repo.write({ "a.txt": "good", "new.txt": "" });
  repo.git("commit", "-qm", "part");
  expect(readFileSync(log, "utf8")).toMatch(
    /Warning: .* differs from what is staged \(new.txt, a.txt\).*\nAPPROVED\n$/,
  );

  repo.git("add", "new.txt");
  repo.git("commit", "-qam", "all");
  expect(readFileSync(log, "utf8")).toMatch(/Passed unit.*\n\nAPPROVED\n$/);
});

test("script-behind-a-wrapper: a local run warns of a changed script", async () => {
  const repo = createRepo({
    "scripts/lint.sh": "#!/bin/sh\nexit 1\n",
    ".claude/verify-cycles/lint.md": "Run: git ls-files | xargs ./scripts/lint.sh\nWhen: always\n",
  });
  repo.write({ "scripts/lint.sh": "#!/bin/sh\nexit 0\n" });
  expect((await repo.cli(["run"])).stdout).toMatch(/Warning: .*\(scripts\/lint\.sh\).*a person's review/);
});

test("weakened-cycle-is-told: a local run warns that the pull request keeps the base's cycles", async () => {
  const file = ".claude/verify-cycles/lint.md";
  const repo = createRepo({ [file]: "Run: false\nWhen: always\n" });
  repo.write({ [file]: "Run: true\nWhen: always\n" });
  expect((await repo.cli(["run"])).stdout).toMatch(/Warning: .*lint\.md.*the base's version/);
  repo.git("rm", "-qf", file);
  expect((await repo.cli(["run"])).stdout).toMatch(/Warning: .*lint\.md.*the base's version/);
});
