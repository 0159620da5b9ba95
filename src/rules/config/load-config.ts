import { decodeText, lostCharacters, NOT_TEXT, NOT_UTF8, SAVE_AS_UTF8 } from "../../base/decode.ts";
import { lineWith } from "../../base/problem.ts";
import type { Tree } from "../../change/tree.ts";
import { CONFIG_FILE, DEFAULTS, type LoadedConfig } from "./config.ts";

export async function loadConfig(tree: Tree): Promise<LoadedConfig> {
  const bytes = (await tree.read(CONFIG_FILE)) ?? new Uint8Array();
  const text = decodeText(bytes);
  // Most repositories set nothing, and then need neither a YAML parser nor a schema.
  if (!/^[ \t]*[^#\s]|\0/m.test(text)) return { config: DEFAULTS, problems: [], warnings: [] };
  const { broken, parseConfig } = await import("./parse-config.ts");
  if (text.includes("\0")) return broken([{ line: 1, message: `The file ${NOT_TEXT} ${SAVE_AS_UTF8}` }]);

  const loaded = parseConfig(text);
  const lost = { file: CONFIG_FILE, line: lineWith(text, "\uFFFD"), message: NOT_UTF8 };
  // Where the file is broken too, the encoding may be the cause.
  if (lostCharacters(bytes, text)) (loaded.problems.length > 0 ? loaded.problems : loaded.warnings).unshift(lost);
  return loaded;
}
