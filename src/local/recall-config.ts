import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { attempt } from "../base/attempt.ts";
import type { Problem } from "../base/problem.ts";
import { readState, writeState } from "../base/state-folder.ts";
import { CONFIG_FILE, type Config, DEFAULTS } from "../rules/config/config.ts";

const KEPT_FILE = "settings.json";

/** The parts that depend on nothing but the config's text. Where that has problems, they are the defaults. */
type Recalled = Pick<Config, "agents" | "flow"> & { problems: Problem[] };

const isWhole = (kept: Partial<Recalled>): kept is Recalled =>
  [kept.problems, kept.flow?.["quality-gates"], kept.agents?.["done-commands"]].every(Array.isArray) &&
  typeof kept.agents?.["max-blocks"] === "number";

/** The YAML parser takes longer to load than a hook or `flow check` takes to answer, so it reads only a new text. */
export async function recallConfig(root: string, { keep }: { keep: boolean }): Promise<Recalled> {
  if (!existsSync(join(root, CONFIG_FILE))) return { ...DEFAULTS, problems: [] };
  const source = `${manifest.version}\n${readFileSync(join(root, CONFIG_FILE), "latin1")}`;
  const kept = readState(root, KEPT_FILE) as Partial<Recalled & { source: string }> | null | undefined;
  if (kept?.source === source && isWhole(kept)) return kept;

  const { loadConfig } = await import("../rules/config/load-config.ts");
  const { diskTree } = await import("../change/local-trees.ts");
  const { config, problems } = await loadConfig(diskTree(root));
  const parsed = { version: 1, source, agents: config.agents, flow: config.flow, problems };
  // In a read-only tree the next call parses again.
  if (keep) attempt(() => writeState(root, KEPT_FILE, parsed));
  return parsed;
}
