import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Problem } from "../base/problem.ts";
import { listed } from "../base/text.ts";
import { git, tryGit } from "../change/git.ts";
import { diskTree } from "../change/local-trees.ts";
import { COPIED_ACTION } from "../rules/ci/job.ts";
import { CONFIG_FILE } from "../rules/config/config.ts";
import { CYCLE_FOLDERS, type CycleSet } from "../rules/cycles/cycle.ts";

/** Whether git ignores any file that the gate needs: a cycle, what it is linked to, the config or a file of ours. */
export async function ignoredRules(root: string, { cycles, linked }: Omit<CycleSet, "problems">): Promise<Problem[]> {
  const workflows = (await diskTree(root).list(".github/workflows"))
    .filter(({ name }) => /^verify-cycles.*\.yml$/.test(name))
    .map(({ name }) => `.github/workflows/${name}`);
  const copy = (await diskTree(root).list(COPIED_ACTION))
    .filter(({ name }) => name !== ".DS_Store")
    .map(({ name }) => `${COPIED_ACTION}/${name}`);
  return ignoredFiles(root, [...cycles.map(({ file }) => file), ...linked, CONFIG_FILE, ...workflows, ...copy]);
}

/** One problem for all of `files` that work here but would never be committed, or none. */
export async function ignoredFiles(root: string, files: string[]): Promise<Problem[]> {
  const args = ["--literal-pathspecs", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...files];
  const ignored = (await git(root, args)).split("\0").filter((file) => files.includes(file));
  if (!ignored[0]) return [];

  const input = ignored.flatMap(pathsTo).join("\0");
  const { stdout } = await tryGit(root, ["check-ignore", "--no-index", "-z", "--stdin"], { input });
  const additions = new Map<string, Set<string>>();
  for (const path of stdout.toString().split("\0").filter(Boolean)) {
    // The last line of the nearest .gitignore wins over every other rule.
    const folder = pathsTo(posix.dirname(path)).findLast((above) => existsSync(join(root, above, ".gitignore"))) ?? ".";
    const lines = linesToKeep(path, folder, ignored.includes(path));
    additions.set(folder, new Set([...(additions.get(folder) ?? []), ...lines]));
  }
  const message = [
    `Git ignores ${listed(ignored)}, and what is never committed has no effect on GitHub or in another clone.`,
    ...[...additions].flatMap(([folder, lines]) => [
      `Add these lines to the end of ${posix.join(folder, ".gitignore")}:`,
      ...lines,
    ]),
  ].join("\n");
  return [{ file: ignored[0], line: 1, message }];
}

/** "a", "a/b" and "a/b/c" for "a/b/c". */
const pathsTo = (path: string): string[] => path.split("/").map((_, n, parts) => parts.slice(0, n + 1).join("/"));

/** Lines for the .gitignore in `folder`. Git never looks inside an ignored folder, so each on the way needs its own. */
function linesToKeep(path: string, folder: string, isFile: boolean): string[] {
  const pattern = (to: string) => `/${posix.relative(folder, to).replace(/[\\*?[]/g, "\\$&")}`;
  // All of a cycle folder is kept, so that the next cycle is too.
  const cycles = CYCLE_FOLDERS.find((one) => path.startsWith(`${one}/`));
  if (cycles) return [`${folder}/`.startsWith(`${cycles}/`) ? "!*" : `!${pattern(cycles)}/**`];
  if (isFile) return [`!${pattern(path)}`];
  // What else is in the folder stays ignored.
  return [`!${pattern(path)}/`, ...(CYCLE_FOLDERS.includes(path) ? [] : [`${pattern(path)}/*`])];
}
