import { readTextFile, type Tree } from "../../change/tree.ts";
import { CONFIG_FILE, DEFAULTS, type LoadedConfig } from "./config.ts";

export async function loadConfig(tree: Tree): Promise<LoadedConfig> {
  const text = await readTextFile(tree, CONFIG_FILE);
  // Most repositories set nothing, and then need neither a YAML parser nor a schema.
  if (!/^[ \t]*[^#\s]/m.test(text)) return { config: DEFAULTS, problems: [] };
  const { parseConfig } = await import("./parse-config.ts");
  return parseConfig(text);
}
