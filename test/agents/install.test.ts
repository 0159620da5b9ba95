import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { builtCommand, cleanEnv, cli, createRepo, project, scratch } from "../support/warm-repo.ts";
import { editedRepo, HOSTS } from "./payloads.ts";

const FILES = {
  claude: ".claude/settings.json",
  cursor: ".cursor/hooks.json",
  codex: ".codex/hooks.json",
  copilot: ".github/hooks/verify-cycles.json",
  gemini: ".gemini/settings.json",
};
const read = (repo, file) => readFileSync(join(repo.dir, file), "utf8");
const settings = (repo, host) => JSON.parse(read(repo, FILES[host]));

/** A PATH with Node, git and a shell, but no verify-cycles of the developer's. */
function barePath() {
  const bin = scratch();
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of ["git", "sh"]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(bin, name));
  }
  return bin;
}

const INSTALLATIONS = {
  "on PATH": (_repo, bin) => symlinkSync(builtCommand, join(bin, "verify-cycles")),
  "a dependency": (repo) => {
    mkdirSync(join(repo.dir, "node_modules"));
    symlinkSync(project, join(repo.dir, "node_modules/verify-cycles"));
  },
  nowhere: () => {},
};

const runIn = (cwd, PATH, command, payload, env = {}) =>
  execFileSync("sh", ["-c", command], {
    cwd,
    env: { ...cleanEnv, PATH, ...env },
    input: JSON.stringify(payload),
    stdio: "pipe",
  }).toString();

test.each(Object.keys(INSTALLATIONS))("installed as %s, the command is found from a subfolder", async (how) => {
  const repo = editedRepo({ "sub/a.txt": "", ".gitignore": "node_modules\n" });
  const PATH = barePath();
  INSTALLATIONS[how](repo, PATH);
  const { stdout } = await repo.cli(["hooks", "install", "codex"], { env: { PATH } });
  expect(stdout.includes("a path on this machine")).toBe(how === "nowhere");

  const { command } = settings(repo, "codex").hooks.Stop[0].hooks[0];
  expect(command).not.toContain("npx");
  expect(command.includes(project)).toBe(how === "nowhere");
  const answer = runIn(join(repo.dir, "sub"), PATH, command, HOSTS.codex.stop(repo.dir));
  expect(JSON.parse(answer).decision).toBe("block");
  await repo.cli(["hooks", "uninstall"]);
  expect(existsSync(join(repo.dir, FILES.codex))).toBe(false);
});

test("each host gets its own shape, twice changes nothing, and uninstall leaves no trace", async () => {
  const repo = createRepo({ "AGENTS.md": "# Ours\n" });
  const env = { PATH: barePath() };
  INSTALLATIONS["on PATH"](repo, env.PATH);
  const install = async () =>
    (await repo.cli(["hooks", "install", ...Object.keys(FILES), "--instructions", "--json"], { env })).json();
  await install();

  const [start, stop, shell, end] = ["start", "stop", "shell", "end"].map((name) => `verify-cycles hook ${name}`);
  const group = (command, timeout) => ({ hooks: [{ type: "command", command, timeout }] });
  expect(settings(repo, "claude").hooks).toEqual({
    Stop: [group(stop, 60)],
    TaskCompleted: [group(stop, 60)],
    PreToolUse: [{ matcher: "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit", ...group(shell, 20) }],
    UserPromptSubmit: [group(start, 30)],
    SessionEnd: [group(end, 10)],
  });
  expect(settings(repo, "codex").hooks.PreToolUse).toEqual([{ matcher: "Bash|apply_patch", ...group(shell, 20) }]);
  expect(settings(repo, "cursor")).toEqual({
    version: 1,
    hooks: {
      stop: [{ command: stop, timeout: 60, loop_limit: 4 }],
      beforeShellExecution: [{ command: shell, timeout: 20 }],
      beforeSubmitPrompt: [{ command: start, timeout: 30 }],
    },
  });
  expect(settings(repo, "gemini").hooks).toMatchObject({
    AfterAgent: [group(`${stop}; exit 0`, 60_000)],
    BeforeTool: [{ matcher: "run_shell_command|write_file|replace" }],
  });
  const copilot = settings(repo, "copilot");
  expect(copilot).toMatchObject({ version: 1, hooks: { agentStop: [{ timeoutSec: 60 }] } });
  // Where the program is missing this must still exit 0, or Copilot denies every tool.
  expect(runIn(repo.dir, barePath(), copilot.hooks.preToolUse[0].bash)).toBe("");
  expect(read(repo, "AGENTS.md")).toMatch(/^# Ours\n\n.*`verify-cycles run`/s);
  expect(read(repo, ".cursor/rules/verify-cycles.mdc")).toContain("alwaysApply: true");
  expect(read(repo, ".cursor/commands/verify-and-complete.md")).toContain("verify-cycles done --");

  expect((await install()).files.map(({ action }) => action)).toEqual(Array(14).fill("unchanged"));
  await repo.cli(["hooks", "uninstall"]);
  expect(repo.git("status", "--short")).toBe("");
});

test("the user's settings, hooks and comments stay, and another kind of hook replaces ours", async () => {
  const theirs = { hooks: [{ type: "command", command: "say done" }] };
  const own = `\uFEFF// Ours\r\n${JSON.stringify({ model: "m", hooks: { Stop: [theirs] } }, null, "\t").replaceAll("\n", "\r\n")}\r\n`;
  const repo = createRepo({ [FILES.claude]: own });
  await repo.cli(["hooks", "install", "--run"]);
  expect(read(repo, FILES.claude)).toMatch(/^\uFEFF\/\/ Ours\r\n.*say done.*hook stop --run/s);

  expect((await repo.cli(["hooks", "install", "--prompt"])).stdout).toContain("weaker");
  const { Stop } = JSON.parse(read(repo, FILES.claude).replace(/^.*/, "")).hooks;
  expect(Stop).toEqual([theirs, { hooks: [expect.objectContaining({ type: "prompt" })] }]);
  await repo.cli(["hooks", "uninstall", "claude"]);
  expect(read(repo, FILES.claude)).toBe(own);
});

test("hook-demand-can-be-met: Claude may run what the hook asks for, and no more", async () => {
  const repo = editedRepo({ [FILES.claude]: '{ "permissions": { "allow": ["Bash(ls)"] } }\n' });
  const env = { PATH: barePath() };
  INSTALLATIONS["on PATH"](repo, env.PATH);
  expect((await repo.cli(["hooks", "install"], { env })).stdout).toContain("without asking");
  const ours = ["Bash(verify-cycles run:*)", "Bash(verify-cycles status:*)"];
  expect(settings(repo, "claude").permissions.allow).toEqual(["Bash(ls)", ...ours]);
  await repo.cli(["hooks", "uninstall"]);
  expect(settings(repo, "claude")).toEqual({ permissions: { allow: ["Bash(ls)"] } });
});

test("subfolder-is-held: install points to --user, which adds to the user's own settings and replaces no hook", async () => {
  const repo = editedRepo({ "src/a.txt": "", "CLAUDE.md": "" });
  const HOME = scratch();
  const env = { HOME, PATH: barePath(), CODEX_HOME: join(HOME, "elsewhere") };
  INSTALLATIONS["on PATH"](repo, env.PATH);
  expect((await repo.cli(["hooks", "install"], { env })).stdout).toContain("hooks install --user");
  expect(await cli(HOME, ["hooks", "install", "--user"], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Name yours"),
  });

  const theirs = { hooks: [{ type: "command", command: "make notes && verify-cycles hook stop" }] };
  const own = `${JSON.stringify({ hooks: { Stop: [theirs] } }, null, 2)}\n`;
  const [claude, codex] = [join(HOME, FILES.claude), join(HOME, "elsewhere/hooks.json")];
  for (const file of [claude, codex]) mkdirSync(dirname(file));
  writeFileSync(claude, own);
  const { files } = (await cli(HOME, ["hooks", "install", "--user", "--json"], { env })).json();
  expect(files.map(({ file }) => file)).toEqual([claude, codex]);
  expect((await repo.cli(["hooks", "install"], { env })).stdout).not.toContain("--user");

  const { Stop, PreToolUse } = JSON.parse(readFileSync(claude, "utf8")).hooks;
  expect(Stop[0]).toEqual(theirs);
  const fire = ({ hooks }, payload) => JSON.parse(runIn(payload.cwd, env.PATH, hooks[0].command, payload, { HOME }));
  expect(fire(Stop[1], HOSTS.claude.stop(join(repo.dir, "src"))).decision).toBe("block");
  // A repository without cycles is none of our business.
  const approves = (dir) => fire(PreToolUse[0], HOSTS.claude.shell(dir, "gh pr review --approve"));
  const other = createRepo();
  expect(approves(repo.dir)).toEqual(HOSTS.claude.denies(expect.any(String)));
  expect([approves(other.dir), readdirSync(other.dir)]).toEqual([{}, [".git"]]);

  await cli(HOME, ["hooks", "uninstall", "--user"], { env });
  expect([readFileSync(claude, "utf8"), existsSync(codex)]).toEqual([own, false]);
});

test("by default it installs for the agents that the repository uses", async () => {
  const repo = createRepo({ ".claude/verify-cycles/a.md": "", ".cursor/rules/a.mdc": "", "GEMINI.md": "" });
  const { files } = (await repo.cli(["hooks", "install", "--json"])).json();
  expect(files.map(({ file }) => file)).toEqual([FILES.cursor, FILES.gemini]);
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', ["cursor", "claude"], ".claude/settings.json:3: This is not valid JSON"],
  ['{\n  "hooks": {\n    "Stop": "x"\n  }\n}', ["claude"], ".claude/settings.json:3: hooks.Stop must be an array"],
  [Buffer.from('{"a": "é"}', "latin1"), ["claude"], "is not UTF-8"],
  ["{}", ["codex", "--prompt"], "codex has no prompt hook"],
  ["{}", ["clod"], "claude, cursor, codex, copilot, gemini"],
])("a refusal changes no file: case %#", async (text, args, message) => {
  const repo = createRepo({ [FILES.claude]: text });
  const result = await repo.cli(["hooks", "install", ...args]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(repo.git("status", "--short")).toBe("");
});

test("the plugin has the package's version, since its users get an update only when that changes", () => {
  const versionOf = (file) => JSON.parse(readFileSync(join(project, file), "utf8")).version;
  expect(versionOf("plugin/.claude-plugin/plugin.json")).toBe(versionOf("package.json"));
});

test("the plugin, copied without a build, finds the program or says what to install", () => {
  const plugin = join(scratch(), "cache/plugin");
  cpSync(join(project, "plugin"), plugin, { recursive: true });
  const { hooks } = JSON.parse(readFileSync(join(plugin, "hooks/hooks.json"), "utf8"));
  const attempt = (how) => {
    const repo = editedRepo({ ".gitignore": "node_modules\n" });
    const bin = barePath();
    how(repo, bin);
    const PATH = [join(plugin, "bin"), bin].join(delimiter);
    const env = { CLAUDE_PLUGIN_ROOT: plugin };
    return (command, payload) => runIn(repo.dir, PATH, command, payload?.(repo.dir, "gh pr create"), env);
  };
  const [stop, shell] = [hooks.Stop, hooks.PreToolUse].map(([entry]) => entry.hooks[0].command);

  const missing = attempt(INSTALLATIONS.nowhere);
  expect(JSON.parse(missing(stop, HOSTS.claude.stop)).systemMessage).toContain("npm install --global");
  expect(missing(shell, HOSTS.claude.shell)).toBe("{}\n");
  expect(() => missing("verify-cycles list")).toThrow("npm install --global");

  const asShim = (_repo, bin) =>
    writeFileSync(join(bin, "verify-cycles"), `#!/bin/sh\nexec node "${builtCommand}" "$@"\n`, { mode: 0o755 });
  for (const how of [INSTALLATIONS["on PATH"], INSTALLATIONS["a dependency"], asShim]) {
    const found = attempt(how);
    expect(JSON.parse(found(stop, HOSTS.claude.stop)).decision).toBe("block");
    expect(found("verify-cycles select")).toContain("unit");
  }
});
