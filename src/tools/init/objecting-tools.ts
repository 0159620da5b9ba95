import { listed } from "../../base/text.ts";
import { readTextFile, type Tree } from "../../change/tree.ts";
import { COPIED_ACTION } from "../../rules/ci/job.ts";

/** These read every file, whatever its name ends in. */
const TOOLS = /\b(?:check-added-large-files|codespell|cspell|(?<=crate-ci\/)typos)\b/g;

/** A team would otherwise learn of them from a refused commit, or from a red pull request. */
export async function objectingToCopy(tree: Tree): Promise<string[]> {
  const workflows = (await tree.list(".github/workflows")).map(({ name }) => `.github/workflows/${name}`);
  const texts = await Promise.all([".pre-commit-config.yaml", ...workflows].map((file) => readTextFile(tree, file)));
  const tools = [...new Set(texts.join("\n").match(TOOLS))];
  if (tools.length === 0) return [];
  return [`Have ${listed(tools)} pass over ${COPIED_ACTION}, which holds about 2 MB of generated code.`];
}
