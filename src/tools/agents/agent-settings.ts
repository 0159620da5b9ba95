import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { readState, writeState } from "../../base/state-folder.ts";
import { CONFIG_FILE, type Config, DEFAULTS } from "../../rules/config/config.ts";

const KEPT_FILE = "hook-settings.json";

/** `text` is the config that `agents` was parsed from. */
type Kept = { version: 1; text: string; agents: Config["agents"] };

/** The working tree that holds a folder. Starting git to ask would double the time of the shell hook. */
export function findWorkTree(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findWorkTree(dirname(folder));
}

/**
 * The config's `agents` part, or its defaults where the config is broken. The shell hook runs before every command,
 * so the YAML is parsed only when its text is new.
 */
export async function readAgentSettings(root: string): Promise<Config["agents"]> {
  const file = join(root, CONFIG_FILE);
  if (!existsSync(file)) return DEFAULTS.agents;
  const text = readFileSync(file, "latin1");
  const kept = readState(root, KEPT_FILE) as Partial<Kept> | null | undefined;
  if (kept?.version === 1 && kept.text === text && isWhole(kept.agents)) return kept.agents;

  const { loadConfig } = await import("../../rules/config/load-config.ts");
  const { diskTree } = await import("../../change/local-trees.ts");
  const { agents } = (await loadConfig(diskTree(root))).config;
  const toKeep: Kept = { version: 1, text, agents };
  // In a read-only tree the next call parses again.
  attempt(() => writeState(root, KEPT_FILE, toKeep));
  return agents;
}

const isWhole = (agents: Partial<Config["agents"]> | undefined): agents is Config["agents"] =>
  Array.isArray(agents?.["done-commands"]) && typeof agents["max-blocks"] === "number";
