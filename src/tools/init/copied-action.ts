// The copy of the Action that a repository keeps, so that nothing has to be published.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../../change/tree.ts";
import { COPIED_ACTION } from "../../rules/ci/job.ts";
import { reference } from "./toolchain.ts";

/** The build puts them in action/, beside the command. */
const BUILT = ["action.yml", "bundled-action", "LICENSES", "package.json"];

export const COPIED_MANIFEST = `${COPIED_ACTION}/action.yml`;

/** As far as running it goes. */
export async function hasCopy(tree: Tree): Promise<boolean> {
  const names = (await tree.list(COPIED_ACTION)).map(({ name }) => name);
  return BUILT.every((name) => name === "LICENSES" || names.includes(name));
}

export function copiedFiles(): Map<string, string> {
  const read = (name: string) => readFileSync(join(import.meta.dirname, "action", name), "utf8");
  return new Map([
    ...BUILT.map((name) => [`${COPIED_ACTION}/${name}`, read(name)] as const),
    [`${COPIED_ACTION}/.gitattributes`, "* linguist-generated text eol=lf\n"],
  ]);
}

/**
 * Where a `run` job keeps the default branch's copy until the job ends. No commit can hold a path in .git, and neither
 * git nor a linter looks for files there. act cannot run an action from outside the workspace.
 */
const BESIDE_PULL = ".git/verify-cycles";

/** How a job gets the Action: the step that must come first, if any, and what follows `uses:`. Null is the copy. */
export function actionSteps(address: string | null, job: "trusted" | "run") {
  if (address) return { takeAction: "", action: reference(address) };
  const takeAction = `- name: Take the Action from the default branch
  uses: ${reference("actions/checkout@v7")}
  with:
    ref: \${{ github.event.repository.default_branch }}
    sparse-checkout: ${COPIED_ACTION}
    persist-credentials: false`;
  if (job === "trusted") return { takeAction, action: `./${COPIED_ACTION}` };
  return {
    takeAction: `${takeAction}\n    path: ${BESIDE_PULL} # no pull request has files there, and no command sees them`,
    action: `./${BESIDE_PULL}/${COPIED_ACTION}`,
  };
}

export const isCopy = (uses: unknown): boolean =>
  typeof uses === "string" && uses.startsWith("./") && uses.replace(/\/$/, "").endsWith(`/${COPIED_ACTION}`);
