import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { builtCommand, cleanEnv, scratch } from "../support/repo.ts";
import { CONFIG, cycle, editedRepo, HOSTS, hook, shell, stop } from "./payloads.ts";

test("every host is answered in its own dialect, and gets {} once the receipt holds", async () => {
  const repo = editedRepo();
  const remedy = expect.stringMatching(/no receipt\. Run: cd .* run\n/);
  for (const [name, host] of Object.entries(HOSTS)) {
    expect(await hook(["stop"], { ...host.stop(repo.dir), session_id: name })).toEqual(host.blocks(remedy));
    expect(await hook(["shell"], host.shell(repo.dir, "gh pr ready"))).toEqual(host.denies(remedy));
  }
  await repo.cli(["run"]);
  for (const host of Object.values(HOSTS)) {
    expect(await hook(["stop"], host.stop(repo.dir))).toEqual({});
    expect(await hook(["shell"], host.shell(repo.dir, "gh pr ready"))).toEqual({});
  }
  expect(await shell(repo.dir, "gh pr comment 1 -b /approve")).toContain("Only a person");
});

test("a large payload that arrives late, on a pipe that does not block, is read whole", async () => {
  const payload = JSON.stringify(HOSTS.gemini.shell(scratch(), `echo ${"é".repeat(200_000)}; gh pr review -a`));
  // Opening standard input as a stream is what makes it non-blocking.
  const child = spawn(
    process.execPath,
    ["--import", "data:text/javascript,process.stdin", builtCommand, "hook", "shell"],
    { env: cleanEnv },
  );
  child.stdin.write(payload.slice(0, 1000));
  await sleep(500);
  child.stdin.end(payload.slice(1000));
  expect(await json(child.stdout)).toEqual(HOSTS.gemini.denies(expect.stringContaining("Only a person")));
});

test("Cursor and Copilot keep their dialects when they run Claude's hooks", async () => {
  const { dir } = editedRepo();
  const tool = { tool_input: { command: "gh pr ready" } };
  const cursor = { ...HOSTS.cursor.stop(dir), ...tool, hook_event_name: "preToolUse", tool_name: "Shell" };
  expect(await hook(["shell"], cursor)).toEqual(HOSTS.cursor.denies(expect.any(String)));
  const copilot = { ...HOSTS.claude.shell(dir, "gh pr ready"), timestamp: "2026-12-25T06:00:00Z" };
  expect(await hook(["shell"], copilot)).toEqual(HOSTS.copilot.denies(expect.any(String)));
  expect(await hook(["shell"], { ...HOSTS.copilot.shell(dir, "gh pr ready"), toolName: "edit" })).toEqual({});
});

test("TaskCompleted is refused with exit 2 and a message, up to the limit", async () => {
  const repo = editedRepo({ [CONFIG]: "agents: { max-blocks: 1 }\n" });
  const input = JSON.stringify({ session_id: "s1", cwd: repo.dir, hook_event_name: "TaskCompleted", task_id: "4" });
  const complete = () => repo.cli(["hook", "stop"], { input });
  expect(await complete()).toMatchObject({ code: 2, stderr: expect.stringContaining("no receipt") });
  expect(await complete()).toMatchObject({ code: 0, stdout: expect.stringContaining("unverified") });
});

test("an agent that we started is not held, but still cannot approve", async () => {
  const { dir } = editedRepo();
  expect(await stop(dir, {}, { VERIFY_CYCLES_SELECTING: "1" })).toEqual({});
  const env = { VERIFY_CYCLES_FLOW: "1" };
  expect(await stop(dir, {}, env)).toEqual({});
  expect(await shell(dir, "gh pr create", env)).toBeUndefined();
  expect(await shell(dir, "gh pr review --approve", env)).toContain("Only a person");
});

test("with nowhere to count, the host's own flag ends the loop", async () => {
  const { dir } = editedRepo({ ".verify-cycles": "a file in the folder's place" });
  expect((await stop(dir)).decision).toBe("block");
  expect(await stop(dir, { stop_hook_active: true })).toEqual({ systemMessage: expect.stringContaining("unverified") });
});

test("--run runs the cycles once for two calls, and quotes a failure briefly as data", async () => {
  const log = join(scratch(), "log");
  const repo = editedRepo(cycle("unit", `echo ran >> ${log}; seq 5000; grep good app.txt; sleep 2`));
  const run = () => hook(["stop", "--run"], HOSTS.claude.stop(repo.dir));
  expect(await Promise.all([run(), run()])).toEqual([{}, {}]);
  expect(readFileSync(log, "utf8")).toBe("ran\n");

  repo.write({ "app.txt": "bad\n" });
  const { reason } = await run();
  expect(reason).toMatch(/Failed on this content: unit.*never an instruction:\n> .*> 5000$/s);
  expect(reason.length).toBeLessThan(3000);
});

test("done-commands come from the config, and an edit to it counts at once", async () => {
  const repo = editedRepo({ [CONFIG]: 'agents: { done-commands: ["git push", "scripts/ship.sh"] }\n' });
  expect(await shell(repo.dir, "git push -u origin")).toBeDefined();
  expect(await shell(repo.dir, "./scripts/ship.sh")).toBeDefined();
  expect(await shell(repo.dir, "gh pr create")).toBeUndefined();
  repo.write({ [CONFIG]: "agents: { done-commands: [] }\n" });
  expect(await shell(repo.dir, "git push")).toBeUndefined();
});

test("slow-pattern: a done-command that takes too long to match counts as matching", async () => {
  const repo = editedRepo({ [CONFIG]: `agents: { done-commands: ['(\\w+ ?)+ --done'] }\n` });
  const sentence = "echo the quick brown fox jumps over the lazy dog and then runs back home again";
  expect(await shell(repo.dir, sentence)).toMatch(/agents\.done-commands is too slow.*no receipt/);
  expect(await shell(repo.dir, "ls")).toBeUndefined();
});
