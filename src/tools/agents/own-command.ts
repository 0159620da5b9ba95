import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { shellWord } from "../../base/shell/shell-word.ts";

/** How `verify-cycles` can be started later, from another shell. No way of ours downloads anything. */
export type Installation = { kind: "dependency" | "global" } | { kind: "path"; file: string };

export function findInstallation(root: string): Installation {
  if (existsSync(join(root, "node_modules/verify-cycles/dist/cli/main.js"))) return { kind: "dependency" };
  // npm scripts, npx and our plugin add folders to PATH that a later shell will not have.
  const lasting = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.includes("node_modules") && !existsSync(join(folder, "../.claude-plugin")));
  if (lasting.some((folder) => existsSync(join(folder, "verify-cycles")))) return { kind: "global" };
  return { kind: "path", file: realpathSync(process.argv[1] ?? "") };
}

/** What to type in the repository's root. */
export function typedCommand(installation: Installation): string {
  if (installation.kind === "path") return `node ${shellWord(installation.file)}`;
  return installation.kind === "global" ? "verify-cycles" : "node_modules/.bin/verify-cycles";
}

/**
 * What a hook starts. Hosts run it from any subfolder, in sh or PowerShell, so a dependency is left to Node's own
 * look-up, which climbs to the repository's node_modules and takes no longer than a path.
 */
export function hookCommand(installation: Installation): string {
  if (installation.kind !== "dependency") return typedCommand(installation);
  return `node -e "import('verify-cycles/dist/cli/main.js')" verify-cycles`;
}
