import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { shellWord } from "../../base/shell/shell-word.ts";

export const AS_DEPENDENCY = "node_modules/.bin/verify-cycles";

/**
 * How `verify-cycles` can be started later, from another shell. No way of ours downloads anything. `typed` is for the
 * repository's root, and `inHook` for any subfolder, in sh or PowerShell. With `isLocal` they name a path on this machine.
 */
export function findOwnCommand(root?: string) {
  if (root && existsSync(join(root, "node_modules/verify-cycles/dist/cli/main.js"))) {
    // Node's own look-up climbs to the repository's node_modules, and takes no longer than a path.
    const inHook = `node -e "import('verify-cycles/dist/cli/main.js')" verify-cycles`;
    return { typed: AS_DEPENDENCY, inHook };
  }
  // npm scripts, npx and our plugin add folders to PATH that a later shell will not have.
  const lasting = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.includes("node_modules") && !existsSync(join(folder, "../.claude-plugin")));
  const isGlobal = lasting.some((folder) => existsSync(join(folder, "verify-cycles")));
  const typed = isGlobal ? "verify-cycles" : `node ${shellWord(realpathSync(process.argv[1] ?? ""))}`;
  return { typed, inHook: typed, isLocal: !isGlobal };
}
