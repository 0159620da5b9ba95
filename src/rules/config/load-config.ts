import { decodeText, lostCharacters, NOT_TEXT, NOT_UTF8, SAVE_AS_UTF8 } from "../../base/decode.ts";
import { lineWith, type Problem } from "../../base/problem.ts";
import type { Tree } from "../../change/tree.ts";
import { findDoubt } from "../globs/doubts.ts";
import { CONFIG_FILE, DEFAULTS, type LoadedConfig } from "./config.ts";

export async function loadConfig(tree: Tree): Promise<LoadedConfig> {
  const [loaded, misnamed] = await Promise.all([readConfig(tree), findMisnamed(tree)]);
  return { ...loaded, warnings: [...loaded.warnings, ...misnamed] };
}

/** A team that believes its config to be in force must hear that it is not. */
async function findMisnamed(tree: Tree): Promise<Problem[]> {
  const [atRoot, inGitHub] = await Promise.all([tree.list(""), tree.list(".github")]);
  return [...atRoot.map(({ name }) => name), ...inGitHub.map(({ name }) => `.github/${name}`)]
    .filter((file) => file !== CONFIG_FILE && /^(?:\.github\/)?\.?verify[-_]cycles\.ya?ml$/i.test(file))
    .map((file) => ({ file, line: 1, message: `This file is not read. Move its settings to ${CONFIG_FILE}.` }));
}

async function readConfig(tree: Tree): Promise<LoadedConfig> {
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
  const doubt = await findDoubt(loaded.config.protect, tree);
  if (!doubt) return loaded;
  const message = `In "protect", ${doubt.message} Until then every path is protected.`;
  const warning = { file: CONFIG_FILE, line: lineWith(text, doubt.glob), message };
  return { ...loaded, config: { ...loaded.config, protect: ["**"] }, warnings: [...loaded.warnings, warning] };
}
