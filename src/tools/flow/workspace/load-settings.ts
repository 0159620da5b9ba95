import manifest from "../../../../package.json" with { type: "json" };
import { describeProblem, UserError } from "../../../base/problem.ts";
import { readState, writeState } from "../../../base/state-folder.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { readTextFile } from "../../../change/tree.ts";
import { CONFIG_FILE } from "../../../rules/config/config.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { loadConfig } from "../../../rules/config/load-config.ts";

const KEPT = "flow/settings.json";

/** All that the settings depend on. */
const sourceOf = async (root: string): Promise<string> =>
  `${manifest.version}\n${await readTextFile(diskTree(root), CONFIG_FILE)}`;

export async function loadSettings(root: string): Promise<FlowSettings> {
  const { config, problems } = await loadConfig(diskTree(root));
  if (problems.length > 0)
    throw new UserError(problems.map(describeProblem).join("\n"), "Fix the config and try again.");
  return config.flow;
}

/** Spares `flow check` the YAML parser and the schema, which take longer to load than the gates take to judge. */
export async function keepSettings(root: string): Promise<void> {
  const kept = { version: 1, source: await sourceOf(root), settings: await loadSettings(root) };
  writeState(root, KEPT, kept);
}

/** For judging only. A command that is to be run comes from the config itself. */
export async function recallSettings(root: string): Promise<FlowSettings> {
  const kept = readState(root, KEPT) as { source?: string; settings?: FlowSettings } | null | undefined;
  return kept?.settings && kept.source === (await sourceOf(root)) ? kept.settings : loadSettings(root);
}
