// What each agent's own settings say about running hooks and commands. Cursor and Copilot keep that where we cannot read it.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { attempt } from "../../../base/attempt.ts";
import { gitFolders } from "../../../change/worktrees.ts";
import type { AgentHost } from "../../agents/hosts.ts";
import { userFolder } from "../../agents/install/install-hooks.ts";
import { listAt, readJson, type SettingsFile, valueAt } from "../../agents/install/installed-hooks.ts";

type Obstacle = [message: string, remedy: string];

interface Consent {
  /** Why the host would not run the hooks. */
  distrust?: (root: string, files: SettingsFile[]) => Obstacle | undefined;
  /** What the host does when the agent starts a command. */
  permission?: (command: string, files: SettingsFile[]) => "allow" | "ask" | "deny";
}

const holds = (folder: string, path: string) => (path + sep).startsWith(folder.endsWith(sep) ? folder : folder + sep);
/** A linked worktree has the trust that its main checkout was given. */
const checkouts = (root: string) => [root, dirname(gitFolders(root).shared)];
const setIn = (files: SettingsFile[], ...path: string[]) =>
  files.map((one) => ({ file: one.file, to: valueAt(one.value, ...path) })).find(({ to }) => to !== undefined);
const rulesIn = (files: SettingsFile[], ...path: string[]) =>
  files.flatMap(({ value }) => listAt(value, ...path)).map(String);

function coversForClaude(rule: string, command: string): boolean {
  const pattern = rule === "Bash" ? "*" : /^Bash\((.*)\)$/.exec(rule)?.[1];
  const parts = pattern?.replace(/[: ]\*$/, "*").split("*");
  return new RegExp(`^${parts?.map((part) => part.replace(/\W/g, "\\$&")).join(".*") ?? ""}$`).test(command);
}

const claude: Consent = {
  distrust(root, files) {
    const disabled = setIn(files, "disableAllHooks");
    if (disabled?.to === true) return [`${disabled.file} switches all hooks off.`, 'Remove "disableAllHooks".'];
    const projects = valueAt(readJson(join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")), "projects");
    const trusted = Object.keys(projects ?? {}).filter((folder) => valueAt(projects, folder, "hasTrustDialogAccepted"));
    if (trusted.some((folder) => checkouts(root).some((path) => holds(folder, path)))) return undefined;
    return ['This folder is not trusted, so only "claude -p" runs the hooks.', "Start claude here, and trust it."];
  },
  permission(command, files) {
    const kinds = ["deny", "ask", "allow"] as const;
    const isListed = (kind: string) => rulesIn(files, "permissions", kind).some((r) => coversForClaude(r, command));
    const isBypassed = setIn(files, "permissions", "defaultMode")?.to === "bypassPermissions";
    return kinds.find(isListed) ?? (isBypassed ? "allow" : "ask");
  },
};

const codex: Consent = {
  distrust(root, files) {
    const config = join(userFolder("codex"), "config.toml");
    const tables = (attempt(() => readFileSync(config, "utf8")) ?? "").split(/^(?=\s*\[)/m);
    if (tables.some((table) => /^\s*\[features\][^]*^\s*hooks\s*=\s*false/m.test(table)))
      return [`${config} switches all hooks off.`, 'Remove "hooks = false" under [features].'];
    const isApproved = ({ path, isUsers }: SettingsFile, event: string, place: string) => {
      const paths = isUsers ? [path] : checkouts(root).map((folder) => join(folder, ".codex", basename(path)));
      const keys = paths.map((one) => `${one}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${place}`);
      const table = tables.find((text) => keys.some((key) => text.replaceAll("\\\\", "\\").includes(key))) ?? "";
      return /^\s*trusted_hash\s*=/m.test(table) && !/^\s*enabled\s*=\s*false/m.test(table);
    };
    const hooks = files.flatMap((one) =>
      one.ours.map(({ event, place }) => ({ event, ok: isApproved(one, event, place) })),
    );
    const left = hooks.filter(({ event }) => !hooks.some((other) => other.event === event && other.ok));
    if (left.length === 0) return undefined;
    const events = [...new Set(left.map(({ event }) => event))].join(", ");
    return [
      `These hooks are not approved: ${events}.`,
      "Start codex here, trust the folder, and approve them in /hooks.",
    ];
  },
};

const gemini: Consent = {
  distrust(root, files) {
    const enabled = setIn(files, "hooksConfig", "enabled");
    if (enabled?.to === false) return [`${enabled.file} switches all hooks off.`, 'Remove "hooksConfig.enabled".'];
    const disabled = rulesIn(files, "hooksConfig", "disabled").find((name) => name.startsWith("verify-cycles"));
    if (disabled) return [`${disabled} is switched off.`, 'Take it out of "hooksConfig.disabled".'];
    const users = files.filter(({ isUsers }) => isUsers);
    if (setIn(users, "security", "folderTrust", "enabled")?.to === false) return undefined;
    const [nearest] = Object.entries(readJson(join(userFolder("gemini"), "trustedFolders.json")) ?? {})
      .filter(([folder, trust]) => holds(trust === "TRUST_PARENT" ? dirname(folder) : folder, root))
      .sort(([a], [b]) => b.length - a.length);
    if (nearest && nearest[1] !== "DO_NOT_TRUST") return undefined;
    return ["This folder is not trusted, so no hook runs.", "Start gemini here, and trust it."];
  },
  permission(command, files) {
    const starts = rulesIn(files, "tools", "allowed").map((rule) => /^run_shell_command(?:\((.*)\))?$/.exec(rule));
    return starts.some((match) => match && command.startsWith(match[1] ?? "")) ? "allow" : "ask";
  },
};

export const CONSENT: Record<AgentHost, Consent> = { claude, codex, gemini, cursor: {}, copilot: {} };
