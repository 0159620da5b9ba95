import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/attempt.ts";
import { CONFIG_FILE } from "../base/config-file.ts";
import { decodeText } from "../base/decode.ts";

/** The `base:` of the working tree's config. Whoever loads the whole config reports what is wrong with it. */
export async function configuredBase(root: string): Promise<string | undefined> {
  const text = attempt(() => decodeText(readFileSync(join(root, CONFIG_FILE)))) ?? "";
  // The parser takes longer to load than a hook takes to answer.
  if (!/\bbase["']?\s*:/.test(text)) return undefined;
  const { readYaml } = await import("../base/yaml.ts");
  const base = attempt(() => readYaml(text.replaceAll("\u00a0", " "), "core").document.get("base"));
  return typeof base === "string" && base !== "" ? base : undefined;
}
