// Starts the real Claude Code, Codex or Gemini CLI, headless, with a home of its own and a dummy key.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { builtCommand, cleanEnv, createRepo, project, scratch } from "../support/repo.ts";
import { startModel } from "./scripted-model.ts";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error('These hosts must not reach a network. Start them with "npm run test:hosts".');
}

const installed = (path) => join(project, ".tools/hosts/node_modules", path);
const CLAUDE = installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
const CODEX = installed(".bin/codex");
const GEMINI = installed(".bin/gemini");

function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
}

/** Each prepares the home, and gives the command and its variables. `permits` is false for a user who allows only edits. */
const HOSTS = {
  claude({ url, prompt, permits, home, root }) {
    put(join(home, ".claude.json"), { projects: { [root]: { hasTrustDialogAccepted: true } } });
    const allowed = permits ? ["--allowedTools", "Bash"] : [];
    return {
      command: [CLAUDE, "-p", prompt, "--permission-mode", "acceptEdits", ...allowed],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
      },
    };
  },
  async codex({ url, prompt, home, root, env }) {
    put(join(home, ".bash_profile"), `export PATH='${env.PATH}'\n`);
    const config = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
projects."${root}".trust_level = "trusted"
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "DUMMY_KEY" }
`;
    put(join(home, ".codex/config.toml"), config);
    await approveCodexHooks(root, env);
    return { command: [CODEX, "exec", "-s", "workspace-write", prompt], env: { DUMMY_KEY: "dummy" } };
  },
  gemini({ url, prompt, permits, home, root }) {
    put(join(home, ".gemini/trustedFolders.json"), { [root]: "TRUST_FOLDER" });
    const allowed = permits ? ["--allowed-tools", "run_shell_command"] : [];
    return {
      command: [GEMINI, "-m", "gemini-2.5-flash", "--approval-mode", "auto_edit", ...allowed, "-p", prompt],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy", GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },
};

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
};

/** What a user does in Codex's /hooks: it lists each hook with a hash, which goes into the user's config. */
async function approveCodexHooks(root, env) {
  const server = spawn(CODEX, ["app-server"], { cwd: root, env, stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [root] } });
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks) {
      appendFileSync(join(env.HOME, ".codex/config.toml"), `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    }
    server.stdin.end();
  }
}

/** A step of the scripted model: it runs the command that a hook last told it to. Codex escapes a hook's words as XML. */
export function demanded(heard) {
  const commands = heard.replaceAll("&amp;", "&").match(/(?<=Run: )cd [^\n<]*/g);
  return { shell: commands?.at(-1) ?? "echo no hook spoke" };
}

/** A repository with `files` and the host's hooks committed on main. `install` has the flags of `hooks install`, or is null. */
export async function repoWith(host, files, install = []) {
  const repo = createRepo(files);
  const [home, bin] = [scratch(), scratch()];
  symlinkSync(builtCommand, join(bin, "verify-cycles"));
  put(join(home, ".gemini/settings.json"), GEMINI_SETTINGS);
  const base = { ...cleanEnv, HOME: home, PATH: [bin, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter) };
  repo.git("checkout", "-q", "main");
  if (install) await repo.cli(["hooks", "install", host, ...install], { env: base });
  repo.commit();
  repo.git("checkout", "-q", "-B", "work");

  /** One headless run. `heard` is all that the model was sent in the end. */
  async function ask(prompt, steps, { folder = ".", permits = true, flags = [], subagents = {}, typed = prompt } = {}) {
    const { url, heard } = await startModel(host, { [prompt]: steps, ...subagents });
    const { command, env } = await HOSTS[host]({ url, prompt: typed, permits, home, root: repo.dir, env: base });
    const options = { cwd: join(repo.dir, folder), env: { ...base, ...env }, stdio: ["ignore", "pipe", "pipe"] };
    const child = spawn(command[0], [...command.slice(1), ...flags], options);
    onTestFinished(() => void child.kill());
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    if (!heard[prompt]) throw new Error(`${host} never asked the model, and exited ${code}: ${stdout}${stderr}`);
    return { stdout, stderr, code, heard: heard[prompt] };
  }
  return { ...repo, home, ask, status: async () => (await repo.cli(["status", "--json"])).json() };
}
