// Working trees in which the release installed hooks, or kept its state.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { HOSTS, stop } from "../agents/payloads.ts";
import { builtCommand, cleanEnv, project, scratch } from "../support/warm-repo.ts";
import { replayTree } from "./replay.ts";

const SETTINGS = {
  claude: ".claude/settings.json",
  cursor: ".cursor/hooks.json",
  codex: ".codex/hooks.json",
  copilot: ".github/hooks/verify-cycles.json",
  gemini: ".gemini/settings.json",
};

/** That tree, with today's program where its hooks look for it. */
function upgraded(name) {
  const repo = replayTree(name);
  const bin = scratch();
  symlinkSync(builtCommand, join(bin, "verify-cycles"));
  if (name.includes("dependency")) {
    mkdirSync(join(repo.dir, "node_modules"));
    symlinkSync(project, join(repo.dir, "node_modules/verify-cycles"));
  }
  const env = { ...cleanEnv, PATH: [bin, cleanEnv.PATH].join(delimiter) };
  const commandOf = (host, hook) =>
    JSON.parse(new RegExp(`"(?:command|bash)": (".* hook ${hook}.*")`).exec(repo.read(SETTINGS[host]))[1]);
  /** Starts the host's `stop` or `shell` hook by the command in its settings. */
  const fire = (host, hook, ...args) => {
    const input = JSON.stringify(HOSTS[host][hook](repo.dir, ...args));
    return JSON.parse(
      execFileSync("sh", ["-c", commandOf(host, hook)], { cwd: repo.dir, env, input, encoding: "utf8" }),
    );
  };
  return { ...repo, env, commandOf, fire };
}

test("each host's hooks still hold an agent whose work is unverified", () => {
  const repo = upgraded("hooks-on-path");
  const unverified = expect.stringContaining("not been verified");
  // Hosts that have the very same commands are tried once.
  const alike = Map.groupBy(Object.keys(HOSTS), (host) => repo.commandOf(host, "stop") + repo.commandOf(host, "shell"));
  for (const [host] of alike.values()) {
    const { blocks, denies } = HOSTS[host];
    expect(repo.fire(host, "stop")).toMatchObject(blocks(unverified));
    expect(repo.fire(host, "shell", "gh pr create --fill")).toMatchObject(denies(unverified));
  }
});

test("a stop hook that starts a dependency still runs the cycles itself", async () => {
  const repo = upgraded("hooks-dependency-run");
  expect(repo.fire("claude", "stop")).toEqual({});
  expect((await repo.cli(["status"])).code).toBe(0);
});

test.each([
  ["hooks-on-path", [...Object.keys(HOSTS), "--instructions"]],
  ["hooks-dependency-run", [...Object.keys(HOSTS), "--run"]],
  ["hooks-prompt", ["claude", "cursor", "--prompt"]],
])("installing over %s gives what a first install gives, and uninstalling leaves nothing", async (name, args) => {
  const repo = upgraded(name);
  const files = Object.keys(repo.written).filter((path) => path !== "app.txt");
  const hooks = async (...words) => {
    expect(await repo.cli(["hooks", ...words], { env: repo.env })).toMatchObject({ code: 0, stderr: "" });
    return files.filter((path) => existsSync(join(repo.dir, path))).map(repo.read);
  };
  expect(await hooks("uninstall")).toEqual([]);
  const fresh = await hooks("install", ...args);
  repo.write(repo.written);
  expect(await hooks("install", ...args)).toEqual(fresh);
});

test("a receipt still holds, until a file changes", async () => {
  const repo = replayTree("receipt");
  expect(await stop(repo.dir)).toEqual({});
  repo.write({ "more.txt": "more\n" });
  expect((await repo.cli(["status", "--json"])).json()).toMatchObject({ changed: ["more.txt"], needed: ["unit"] });
});

test("an agent that was sent back twice out of three times gets one more reminder", async () => {
  const repo = replayTree("hook-counter");
  expect(await stop(repo.dir)).toMatchObject({ decision: "block", reason: expect.stringContaining("last reminder") });
});

// An answer is kept for one set of instructions to the model. New instructions rightly ask again.
test("answers kept for other instructions are not used, and do no harm", async () => {
  const repo = replayTree("kept-answers");
  const bin = scratch();
  writeFileSync(join(bin, "ask-model"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const env = { VERIFY_CYCLES_MODEL_COMMAND: "ask-model", PATH: [bin, cleanEnv.PATH].join(delimiter) };
  expect((await repo.cli(["select", "--json"], { env })).json().cycles).toMatchObject([
    { id: "docs", selected: true, by: "fallback" },
    { id: "unit", selected: true, by: "fallback" },
  ]);
});

test("a flow that was killed during the critic's turn repeats that turn, and goes on to its end", async () => {
  const repo = replayTree("flow");
  const SCRIPT = scratch();
  writeFileSync(join(SCRIPT, "script"), "{}");
  writeFileSync(join(SCRIPT, "calls"), "");
  const env = { AGENT: join(project, "test/flow/scripted-agent.mjs"), SCRIPT };
  expect((await repo.cli(["flow", "run", "--json"], { env })).json()).toMatchObject({ outcome: "SUCCESS" });

  const calls = readFileSync(join(SCRIPT, "calls"), "utf8").trim().split("\n");
  expect(calls.map((line) => JSON.parse(line).name)).toEqual(["critic P01 1", "reporter"]);
  const run = ".github/agent-state/runs/first";
  expect(readdirSync(join(repo.dir, run, "references"))).toEqual([expect.stringMatching(/^unfinished-/)]);
  expect(repo.read(`${run}/cycle.md`)).toContain(repo.written[`${run}/cycle.md`]);
});
