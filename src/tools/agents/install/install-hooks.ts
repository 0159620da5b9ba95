import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../../base/problem.ts";
import { type AgentHost, HOSTS } from "../hosts.ts";
import { AS_DEPENDENCY, findOwnCommand } from "../own-command.ts";
import { editSettings } from "./edit-settings.ts";
import { HOST_SETTINGS } from "./host-settings.ts";
import { commandFiles, emptied, hasSection, refreshed, withoutSection, withSection } from "./instructions.ts";

export interface InstallOptions {
  run?: boolean;
  prompt?: boolean;
  instructions?: boolean;
  /** In the user's own settings, for every repository that has cycles. */
  user?: boolean;
}

export interface Installed {
  files: { file: string; action: "created" | "updated" | "removed" | "unchanged" }[];
  notes: string[];
}

/** New text by path; an empty text removes the file. All is planned before anything is written. */
type Plan = Map<string, string>;

const WEAKER_KIND =
  "A prompt hook is the weaker kind: a model judges what the agent says, and nothing checks that it is true.";
export const NAMES_A_PATH =
  "verify-cycles is neither on PATH nor a dependency here, so the hooks name a path on this machine. " +
  "Before you commit them, install it in one of those ways and run this again.";

const IN_SUBFOLDERS =
  'Claude Code and Gemini CLI load these hooks only when started in the repository\'s root. To hold them in a subfolder too, run "verify-cycles hooks install --user".';
const RUNS_ANYWHERE = "The stop hook will run the cycles of any repository in which an agent changes a file.";

const read = (root: string, file: string) =>
  existsSync(resolve(root, file)) ? readFileSync(resolve(root, file), "utf8") : "";

export function userFolder(host: AgentHost): string {
  const { variable, folder } = HOST_SETTINGS[host].user;
  return resolve((variable && process.env[variable]) || join(homedir(), folder));
}

export const settingsFile = (host: AgentHost, { user }: InstallOptions): string =>
  user ? join(userFolder(host), HOST_SETTINGS[host].user.file) : HOST_SETTINGS[host].file;

/** With `options.user`, `root` is any folder. */
export function installHooks(root: string, named: AgentHost[], options: InstallOptions, maxBlocks: number): Installed {
  const hosts = chooseHosts(root, named, options);
  const { typed, inHook: command, isLocal } = findOwnCommand(options.user ? undefined : root);
  const hooks = {
    start: { command: `${command} hook start`, seconds: 30 },
    stop: { command: `${command} hook stop${options.run ? " --run" : ""}`, seconds: options.run ? 1800 : 60 },
    shell: { command: `${command} hook shell${options.user ? " --user" : ""}`, seconds: 20 },
    end: { command: `${command} hook end`, seconds: 10 },
  };
  // A hook names a repository's own copy of the program, where it has one.
  const programs = options.user ? [typed, AS_DEPENDENCY] : [typed];

  const plan: Plan = new Map();
  const notes = hosts.flatMap((host) => HOST_SETTINGS[host].note ?? []);
  for (const host of hosts) {
    const { preamble = {}, entries, promptEntries, permits } = HOST_SETTINGS[host];
    const file = settingsFile(host, options);
    const wanted = options.prompt && promptEntries ? promptEntries(maxBlocks) : entries(hooks, maxBlocks);
    const rules = permits && !options.prompt ? programs.flatMap(permits.rules) : [];
    plan.set(file, editSettings(file, read(root, file)).withOurs(preamble, wanted, permits?.path, rules));
    if (rules.length > 0) notes.push(`${file} lets the agent start "${typed} run", and so the cycles, without asking.`);
  }
  if (options.user) return { files: apply(root, plan), notes: options.run ? [...notes, RUNS_ANYWHERE] : notes };

  if (options.instructions) {
    plan.set("AGENTS.md", withSection(read(root, "AGENTS.md"), typed));
    for (const { file, text, rival = file } of hosts.flatMap((host) => commandFiles(host, typed))) {
      // A file of that name without our marks is the user's own.
      const own = [file, rival].find((path) => lstatSync(join(root, path), { throwIfNoEntry: false }));
      if (hasSection(read(root, file))) plan.set(file, refreshed(read(root, file), text));
      else if (own) notes.push(`${own} is your own, so it stays and ours was not added.`);
      else plan.set(file, text);
    }
  }

  const isRootOnly = (host: AgentHost) =>
    (host === "claude" || host === "gemini") &&
    !/ hook shell --user/.test(read(root, settingsFile(host, { user: true })));
  if (hosts.some(isRootOnly)) notes.push(IN_SUBFOLDERS);
  if (options.prompt || isLocal) notes.push(options.prompt ? WEAKER_KIND : NAMES_A_PATH);
  if (!options.instructions && !hasSection(read(root, "AGENTS.md"))) {
    notes.push("Add --instructions for a short section in AGENTS.md, and the commands /verify and /review.");
  }
  return { files: apply(root, plan), notes };
}

export function uninstallHooks(root: string, named: AgentHost[], options: InstallOptions): Installed["files"] {
  const hosts = named.length > 0 ? named : HOSTS;
  const plan: Plan = new Map();
  for (const host of hosts) {
    const { preamble = {}, permits } = HOST_SETTINGS[host];
    const file = settingsFile(host, options);
    const text = editSettings(file, read(root, file)).withoutOurs(preamble, permits?.path);
    if (text !== read(root, file)) plan.set(file, text);
  }
  for (const { file, text } of options.user ? [] : hosts.flatMap((host) => commandFiles(host, ""))) {
    if (hasSection(read(root, file))) plan.set(file, emptied(read(root, file), text));
  }
  // Every agent reads AGENTS.md, so its section goes only with the last of them.
  if (named.length === 0 && !options.user && hasSection(read(root, "AGENTS.md"))) {
    plan.set("AGENTS.md", withoutSection(read(root, "AGENTS.md")));
  }
  return apply(root, plan);
}

function chooseHosts(root: string, named: AgentHost[], { prompt, user }: InstallOptions): AgentHost[] {
  const able = HOSTS.filter((host) => !prompt || HOST_SETTINGS[host].promptEntries);
  const unable = named.find((host) => !able.includes(host));
  if (unable) throw new UserError(`${unable} has no prompt hook for a stop.`, "Install it without --prompt.");
  if (named.length > 0) return [...new Set(named)];
  if (user) {
    const own = able.filter((host) => existsSync(userFolder(host)));
    if (own.length > 0) return own;
    throw new UserError(`${homedir()} shows no sign of a coding agent.`, `Name yours: ${able.join(", ")}.`);
  }
  const used = able.filter((host) => HOST_SETTINGS[host].signs.some((sign) => existsSync(join(root, sign))));
  if (used.length > 0) return used;
  if (existsSync(join(root, ".claude"))) return ["claude"];
  throw new UserError("This repository shows no sign of a coding agent.", `Name yours: ${able.join(", ")}.`);
}

function apply(root: string, plan: Plan): Installed["files"] {
  for (const file of plan.keys()) {
    if (!existsSync(resolve(root, file)) || isUtf8(readFileSync(resolve(root, file)))) continue;
    throw new UserError(`${file} is not UTF-8, so an edit would damage it.`, "Convert it and try again.");
  }
  return [...plan].map(([file, text]) => {
    const path = resolve(root, file);
    if (text === read(root, file)) return { file, action: "unchanged" };
    const action = existsSync(path) ? "updated" : "created";
    mkdirSync(dirname(path), { recursive: true });
    // A link into someone's dotfiles stays, and so needs something at its other end.
    const removes = text === "" && !lstatSync(path).isSymbolicLink();
    if (removes) rmSync(path);
    else writeFileSync(path, text || (file.endsWith(".json") ? "{}\n" : ""));
    return { file, action: removes ? "removed" : action };
  });
}
