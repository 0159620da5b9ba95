import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../../../base/problem.ts";
import { type AgentHost, HOSTS } from "../hosts.ts";
import { findOwnCommand } from "../own-command.ts";
import { editSettings } from "./edit-settings.ts";
import { HOST_SETTINGS } from "./host-settings.ts";
import { cursorFiles, hasSection, withoutSection, withSection } from "./instructions.ts";

export interface InstallOptions {
  run?: boolean;
  prompt?: boolean;
  instructions?: boolean;
}

export type Installed = ReturnType<typeof installHooks>;

/** New text by path; an empty text removes the file. All is planned before anything is written. */
type Plan = Map<string, string>;

const WEAKER_KIND =
  "A prompt hook is the weaker kind: a model judges what the agent says, and nothing checks that it is true.";
const NAMES_A_PATH =
  "verify-cycles is neither on PATH nor a dependency here, so the hooks name a path on this machine. " +
  "Before you commit them, install it in one of those ways and run this again.";

const read = (root: string, file: string) =>
  existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : "";

export function installHooks(root: string, named: AgentHost[], options: InstallOptions, maxBlocks: number) {
  const hosts = chooseHosts(root, named, options);
  const { typed, inHook: command, isLocal } = findOwnCommand(root);
  const stop = { command: `${command} hook stop${options.run ? " --run" : ""}`, seconds: options.run ? 1800 : 60 };
  const shell = { command: `${command} hook shell`, seconds: 20 };

  const plan: Plan = new Map();
  for (const host of hosts) {
    const { file, preamble = {}, entries, promptEntries } = HOST_SETTINGS[host];
    const wanted = options.prompt && promptEntries ? promptEntries(maxBlocks) : entries(stop, shell, maxBlocks);
    plan.set(file, editSettings(file, read(root, file)).withOurs(preamble, wanted));
  }
  if (options.instructions) {
    plan.set("AGENTS.md", withSection(read(root, "AGENTS.md"), typed));
    for (const [file, text] of Object.entries(hosts.includes("cursor") ? cursorFiles(typed) : {})) {
      // A file of that name without our marks is the user's own.
      if (!existsSync(join(root, file)) || hasSection(read(root, file))) plan.set(file, text);
    }
  }

  const notes = hosts.flatMap((host) => HOST_SETTINGS[host].note ?? []);
  if (options.prompt || isLocal) notes.push(options.prompt ? WEAKER_KIND : NAMES_A_PATH);
  if (!options.instructions && !hasSection(read(root, "AGENTS.md"))) {
    notes.push("Add --instructions for a short section in AGENTS.md and, for Cursor, a rule and a command.");
  }
  return { files: apply(root, plan), notes };
}

export function uninstallHooks(root: string, named: AgentHost[]): Installed {
  const hosts = named.length > 0 ? named : HOSTS;
  const plan: Plan = new Map();
  for (const { file, preamble = {} } of hosts.map((host) => HOST_SETTINGS[host])) {
    const text = editSettings(file, read(root, file)).withoutOurs(preamble);
    if (text !== read(root, file)) plan.set(file, text);
  }
  for (const file of hosts.includes("cursor") ? Object.keys(cursorFiles("")) : []) {
    if (hasSection(read(root, file))) plan.set(file, "");
  }
  // Every agent reads AGENTS.md, so its section goes only with the last of them.
  if (named.length === 0 && hasSection(read(root, "AGENTS.md"))) {
    plan.set("AGENTS.md", withoutSection(read(root, "AGENTS.md")));
  }
  return { files: apply(root, plan), notes: plan.size === 0 ? ["No hooks of ours were installed."] : [] };
}

function chooseHosts(root: string, named: AgentHost[], { prompt }: InstallOptions): AgentHost[] {
  const able = HOSTS.filter((host) => !prompt || HOST_SETTINGS[host].promptEntries);
  const unable = named.find((host) => !able.includes(host));
  if (unable) throw new UserError(`${unable} has no prompt hook for a stop.`, "Install it without --prompt.");
  if (named.length > 0) return [...new Set(named)];
  const used = able.filter((host) => HOST_SETTINGS[host].signs.some((sign) => existsSync(join(root, sign))));
  if (used.length > 0) return used;
  if (existsSync(join(root, ".claude"))) return ["claude"];
  throw new UserError("This repository shows no sign of a coding agent.", `Name yours: ${able.join(", ")}.`);
}

function apply(root: string, plan: Plan): { file: string; action: "created" | "updated" | "removed" | "unchanged" }[] {
  for (const file of plan.keys()) {
    if (!existsSync(join(root, file)) || isUtf8(readFileSync(join(root, file)))) continue;
    throw new UserError(`${file} is not UTF-8, so an edit would damage it.`, "Convert it and try again.");
  }
  return [...plan].map(([file, text]) => {
    const path = join(root, file);
    if (text === read(root, file)) return { file, action: "unchanged" };
    const action = existsSync(path) ? "updated" : "created";
    mkdirSync(dirname(path), { recursive: true });
    if (text === "") rmSync(path);
    else writeFileSync(path, text);
    return { file, action: text === "" ? "removed" : action };
  });
}
