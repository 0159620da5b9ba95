import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createRepo, scratch } from "../support/repo.ts";
import { cycle, HOSTS } from "./payloads.ts";

function start(files = {}) {
  const repo = createRepo({ ...cycle("unit", "true"), ...files });
  const env = { HOME: scratch() };
  const cli = (args, input = "") => repo.cli(args, { env, input });
  function putHome(file, content) {
    mkdirSync(dirname(join(env.HOME, file)), { recursive: true });
    writeFileSync(join(env.HOME, file), typeof content === "string" ? content : JSON.stringify(content));
  }
  async function doctor() {
    const findings = (await cli(["doctor", "--json"])).json().findings.filter(({ topic }) => topic === "hooks");
    expect(findings.filter(({ status, remedy }) => status !== "ok" && !remedy)).toEqual([]);
    return findings.map(({ status, message }) => `${status} ${message}`).join("\n");
  }
  const fire = (host) => cli(["hook", "stop"], JSON.stringify(HOSTS[host].stop(repo.dir)));
  return { ...repo, cli, putHome, doctor, fire };
}

test("with no remote, doctor follows Claude Code's hooks from missing to fired", async () => {
  const repo = start({ "CLAUDE.md": "" });
  expect(await repo.doctor()).toBe("off claude: The hooks are not installed.");
  await repo.cli(["hooks", "install", "claude", "git"]);
  expect(await repo.doctor()).toMatch(/^unseen claude: .*No hook has fired.*\noff claude: .*not trusted.*\nok git: /);
  repo.putHome(".claude.json", { projects: { [dirname(repo.dir)]: { hasTrustDialogAccepted: true } } });
  await repo.fire("claude");
  expect(await repo.doctor()).toMatch(/^ok claude: .*, trusted, permitted. Last fired: stop \d{4}-.* UTC.\nok git/);
  repo.write({ ".claude/settings.local.json": '{"disableAllHooks": true, "permissions": {"deny": ["Bash(node *)"]}}' });
  expect(await repo.doctor()).toMatch(/\noff claude: .*switches all hooks off.\noff claude: A rule denies/);
});

test("doctor reads Codex's approvals and Gemini's trust", async () => {
  const repo = start();
  await repo.cli(["hooks", "install", "codex", "gemini"]);
  const approval = (event) => `[hooks.state."${repo.dir}/.codex/hooks.json:${event}:0:0"]\ntrusted_hash = "x"\n`;
  repo.putHome(".codex/config.toml", `${approval("pre_tool_use")}\n${approval("stop")}enabled = false\n`);
  repo.putHome(".gemini/trustedFolders.json", { [dirname(repo.dir)]: "TRUST_FOLDER", [repo.dir]: "DO_NOT_TRUST" });
  expect(await repo.doctor()).toMatch(
    /off codex: .*not approved: Stop, UserPromptSubmit.\n.*\noff gemini: .*not trusted.*\ndue gemini: The agent must ask/,
  );

  repo.putHome(".codex/config.toml", ["stop", "pre_tool_use", "user_prompt_submit"].map(approval).join(""));
  repo.putHome(".gemini/trustedFolders.json", { [join(repo.dir, "sub")]: "TRUST_PARENT" });
  repo.putHome(".gemini/settings.json", { tools: { allowed: ["run_shell_command(node)"] } });
  await repo.fire("codex");
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(repo.dir, ".codex/hooks.json"), later, later);
  expect(await repo.doctor()).toMatch(
    /^unseen codex: .*trusted. Last fired.*\nunseen gemini: .*trusted, permitted\..*$/,
  );
});

test("doctor names a missing program, a missing hook, broken settings and the plugin", async () => {
  const repo = start({ ".codex/hooks.json": "{oops" });
  repo.putHome(".claude/settings.json", { enabledPlugins: { "verify-cycles@verify-cycles": true }, hooks: null });
  await repo.cli(["hooks", "install", "cursor"]);
  const { stop } = JSON.parse(readFileSync(join(repo.dir, ".cursor/hooks.json"), "utf8")).hooks;
  stop[0].command = "node /gone/cli/main.js hook stop";
  repo.write({ ".cursor/hooks.json": JSON.stringify({ hooks: { stop } }) });
  expect(await repo.doctor()).toMatch(
    /claude: Installed in the plugin[^]*off cursor: .* not here.\ndue cursor: .*missing: start, shell.\noff codex: .*not valid JSON/,
  );
});
