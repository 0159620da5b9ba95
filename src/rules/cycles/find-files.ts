import { type Problem, UserError } from "../../base/problem.ts";
import type { Tree } from "../../change/tree.ts";
import { follow, joinPath, onceEach } from "./links.ts";

export interface CycleFile {
  id: string;
  /** Where it shows in a cycle folder. */
  file: string;
  /** Where its bytes are: another path if it is reached through a link. */
  real: string;
  size: number;
}

const MAX_CYCLES = 250;
const MAX_FOLDERS = 500;
const MARKDOWN = /\.(?:md|markdown)$/i;
/** The folder's own notes, and what macOS and Emacs leave beside a file. */
const IGNORED = /^(?:readme\.(?:md|markdown)$|\._|\.#)/i;

const BROKEN_LINKS = {
  outside: "This link leaves the repository, so it is not followed. Copy its target here, or use a relative link.",
  missing: "This link leads to nothing. Repair it or remove it.",
  loop: "This link leads back to itself. Repair it or remove it.",
};

export async function findCycleFiles(source: Tree, folders: string[]) {
  const tree: Tree = { read: (path) => source.read(path), list: onceEach((folder) => source.list(folder)) };
  const problems: Problem[] = [];
  const linked: string[] = [];
  const seen = new Set<string>();
  let folderCount = 0;

  /** `above` holds the real folders that lead here. */
  async function enter(root: string, name: string, path: string, above: string[]): Promise<CycleFile[]> {
    const file = name ? joinPath(root, name) : root;
    const found = await follow(tree, path);
    linked.push(...found.via);
    if (found.kind === "file") return count(name, file, found.path, found.size);
    if (found.kind === "folder" && !above.includes(found.path)) return list(root, name, [...above, found.path]);

    // A linked `.claude` that has no cycle folder is no fault, and nor is a link to something that is not markdown.
    const harmless = name
      ? /\.\w+$/.test(name) && !MARKDOWN.test(name)
      : found.kind === "missing" && !found.via.includes(root);
    const message = BROKEN_LINKS[found.kind === "folder" ? "loop" : found.kind];
    if (!harmless) problems.push({ file, line: 1, message });
    return [];
  }

  async function list(root: string, below: string, above: string[]): Promise<CycleFile[]> {
    if (++folderCount > MAX_FOLDERS) {
      const cause = `${root} has more than ${MAX_FOLDERS} folders, which is the limit.`;
      throw new UserError(cause, "Keep only cycles there.");
    }
    const real = above.at(-1) ?? "";
    const entries = (await tree.list(real)).filter(({ name }) => !IGNORED.test(name));
    const found = entries
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(async (entry) => {
        const name = joinPath(below, entry.name);
        if (entry.kind !== "file") return enter(root, name, joinPath(real, entry.name), above);
        return count(name, joinPath(root, name), joinPath(real, entry.name), entry.size);
      });
    return (await Promise.all(found)).flat();
  }

  function count(name: string, file: string, real: string, size: number): CycleFile[] {
    if (!MARKDOWN.test(name)) return [];
    const id = name.replace(MARKDOWN, "").normalize() || name;
    if (seen.add(`${id}\0${real}`).size > MAX_CYCLES) {
      throw new UserError(`There are more than ${MAX_CYCLES} cycles, which is the limit.`, "Merge or remove some.");
    }
    return [{ id, file, real, size }];
  }

  const all = (await Promise.all(folders.map((folder) => enter(folder, "", folder, [])))).flat();
  // One folder may be a link to the other: the same file under the same id is one cycle.
  return { files: all.filter(({ id, real }) => seen.delete(`${id}\0${real}`)), problems, linked };
}
