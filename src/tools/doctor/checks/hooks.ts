import { existsSync } from "node:fs";
import { join } from "node:path";
import { readState } from "../../../base/state-folder.ts";
import { type AgentHost, HOSTS } from "../../agents/hosts.ts";
import { findGitHook } from "../../agents/install/git-hook.ts";
import { HOST_SETTINGS } from "../../agents/install/host-settings.ts";
import { readSettings, type SettingsFile, valueAt } from "../../agents/install/installed-hooks.ts";
import { AS_DEPENDENCY, findOwnCommand } from "../../agents/own-command.ts";
import { type Finding, type Found, findingsOn } from "./finding.ts";
import { CONSENT } from "./host-consent.ts";

const { ok, off, due, unseen } = findingsOn("hooks");

/** For each agent that is in use here: whether its hooks are installed, trusted and permitted, and when they fired. */
export async function checkHooks(root: string): Promise<Finding[]> {
  const gitHook = await findGitHook(root);
  const ofAgents = HOSTS.flatMap((host) =>
    checkHost(root, host).flatMap((found) => (found ? { ...found, message: `${host}: ${found.message}` } : [])),
  );
  return [...ofAgents, ...(gitHook ? [ok(`git: ${gitHook} verifies each push.`)] : [])];
}

function checkHost(root: string, host: AgentHost): Found {
  const files = readSettings(root, host);
  const withOurs = files.filter(({ ours }) => ours.length > 0);
  const places = [...withOurs.map(({ file }) => file), ...(hasPlugin(files) ? ["the plugin"] : [])];
  const isUsed = places.length > 0 || HOST_SETTINGS[host].signs.some((sign) => existsSync(join(root, sign)));
  if (!isUsed) return [];
  const onlyUsers = withOurs.length > 0 && withOurs.every(({ isUsers }) => isUsers);
  const install = `Run "verify-cycles hooks install ${host}${onlyUsers ? " --user" : ""}".`;
  const broken = files.filter(({ value }) => value === undefined);
  if (broken.length > 0) return broken.map(({ file }) => off(`${file} is not valid JSON.`, `Mend it. ${install}`));
  if (places.length === 0) return [off("The hooks are not installed.", install)];

  const commands = withOurs.flatMap(({ ours }) => ours.flatMap(({ command }) => command ?? []));
  const missing = ["start", "shell", "stop"].filter((name) => !commands.some((one) => one.includes(` hook ${name}`)));
  const { distrust, permission } = CONSENT[host];
  const obstacle = distrust?.(root, files);
  const run = `${findOwnCommand(root).typed} run`;
  // A prompt hook starts no program, and so leaves no time.
  const isPrompt = commands.length === 0 && !hasPlugin(files);
  const needsLeave = !isPrompt && !commands.some((command) => command.includes(" --run"));
  const leave = needsLeave ? permission?.(run, files) : undefined;
  const rule =
    host === "claude" ? `"Bash(${run}:*)" to permissions.allow` : `"run_shell_command(${run})" to tools.allowed`;
  const problems = [
    commands.some((command) => !canStart(root, command)) &&
      off("The hooks start a copy of verify-cycles that is not here.", `Install that, or name this one. ${install}`),
    obstacle !== undefined && off(...obstacle),
    leave === "deny" && off(`A rule denies "${run}", which the hooks ask for.`, "Take it out of permissions.deny."),
    leave === "ask" &&
      due(`The agent must ask before "${run}", and headless it cannot.`, `Add ${rule} in its settings.`),
    commands.length > 0 && missing.length > 0 && due(`These hooks are missing: ${missing.join(", ")}.`, install),
  ];

  const states = [
    `Installed in ${places.join(" and ")}`,
    distrust && !obstacle && "trusted",
    leave === "allow" && "permitted",
  ];
  const state = `${states.filter(Boolean).join(", ")}.`;
  if (isPrompt) return [ok(`${state} A model judges the stop, which is the weaker kind.`), ...problems];
  const fired = lastFired(root, host);
  const tryIt = `Give ${host} a prompt in this folder, and run this again.`;
  if (fired.length === 0) return [unseen(`${state} No hook has fired in this working tree.`, tryIt), ...problems];
  const times = `${state} Last fired: ${fired.map(({ name, at }) => `${name} ${timeOf(at)}`).join(", ")}.`;
  // Codex approves a digest of each hook, which only it can work out.
  const isInDoubt = host === "codex" && withOurs.some(({ changedAt }) => fired.every(({ at }) => at < changedAt));
  const again = `The settings have changed since, and a changed hook must be approved again in /hooks. ${tryIt}`;
  return [isInDoubt ? unseen(times, again) : ok(times), ...problems];
}

function hasPlugin(files: SettingsFile[]): boolean {
  const plugins = files.flatMap(({ value }) => Object.entries(valueAt(value, "enabledPlugins") ?? {}));
  return plugins.find(([name]) => name.startsWith("verify-cycles@"))?.[1] === true;
}

function canStart(root: string, command: string): boolean {
  if (command.startsWith("verify-cycles ")) return !findOwnCommand().isLocal;
  const path = /^node '?(?!-e )(.*?)'? hook /.exec(command)?.[1]?.replaceAll(String.raw`'\''`, "'");
  return path === undefined ? findOwnCommand(root).typed === AS_DEPENDENCY : existsSync(path);
}

const lastFired = (root: string, host: AgentHost) =>
  ["start", "shell", "stop"].flatMap((name) => {
    const at = valueAt(readState(root, `fired/${host}-${name}.json`), "at");
    return typeof at === "number" && new Date(at).toJSON() ? { name, at } : [];
  });

const timeOf = (at: number) => `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
