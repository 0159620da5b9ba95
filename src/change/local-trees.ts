import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/problem.ts";
import { git } from "./git.ts";
import { readGitBlobs } from "./git-blobs.ts";
import type { Entry, Tree } from "./tree.ts";

const partsOf = (path: string) => path.split("/").filter((part) => part !== "" && part !== ".");

function kindOnDisk(stats: Stats | undefined): Entry["kind"] | null {
  if (stats?.isSymbolicLink()) return "link";
  if (stats?.isDirectory()) return "folder";
  return stats?.isFile() ? "file" : null;
}

/**
 * The files below a folder on disk. `opened` names a folder in it to read even if it is a repository of its own.
 * The calls are synchronous inside: for a few small files that is the faster way.
 */
export function diskTree(dir: string, opened?: string): Tree {
  const look = (...parts: string[]) => lstatSync(join(dir, ...parts), { throwIfNoEntry: false });

  /** Not through a link, nor into a submodule: a commit has nothing there either. */
  function canEnter(parts: string[]): boolean {
    let folder = "";
    return parts.every((part) => {
      // No path.join here: with many files, it took longer than the disk did.
      folder += `/${part}`;
      if (part === ".." || !lstatSync(dir + folder, { throwIfNoEntry: false })?.isDirectory()) return false;
      return folder.slice(1) === opened || !existsSync(`${dir}${folder}/.git`);
    });
  }

  return {
    async list(folder) {
      const parts = partsOf(folder);
      if (!canEnter(parts)) return [];
      return readdirSync(join(dir, ...parts)).flatMap((name) => {
        const stats = look(...parts, name);
        const kind = kindOnDisk(stats);
        return stats && kind && name !== ".git" ? { name, kind, size: kind === "folder" ? 0 : stats.size } : [];
      });
    },
    async read(path) {
      const parts = partsOf(path);
      const kind = canEnter(parts.slice(0, -1)) ? kindOnDisk(look(...parts)) : null;
      if (kind === "link") return readlinkSync(join(dir, ...parts), "buffer");
      return kind === "file" ? readFileSync(join(dir, ...parts)) : null;
    },
  };
}

const KINDS: Record<string, Entry["kind"]> = { "040000": "folder", "160000": "folder", "120000": "link" };

async function listCommitted(root: string, ref: string, parts: string[]): Promise<Map<string, Entry & { id: string }>> {
  const entries = new Map<string, Entry & { id: string }>();
  if (parts.includes("..")) return entries;
  const prefix = parts.map((part) => `${part}/`).join("");
  const args = ["--literal-pathspecs", "ls-tree", "-lz", "--full-tree", "--end-of-options", ref, prefix || "."];
  for (const line of (await git(root, args)).split("\0")) {
    const [, mode = "", id = "", size, path] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
    // Asked for the inside of a submodule, git names the submodule itself.
    if (!path?.startsWith(prefix)) continue;
    const name = path.slice(prefix.length);
    entries.set(name, { name, kind: KINDS[mode] ?? "file", size: Number(size) || 0, id });
  }
  return entries;
}

/** The files of a commit, or of a tree id. It needs no working tree. */
export function commitTree(root: string, ref: string): Tree {
  const listings = new Map<string, ReturnType<typeof listCommitted>>();
  const list = (parts: string[]) => {
    const listing = listings.get(parts.join("/")) ?? listCommitted(root, ref, parts);
    listings.set(parts.join("/"), listing);
    return listing;
  };

  // Reads that are asked for together share one git process.
  const waiting: string[] = [];
  let batch: Promise<Map<string, Uint8Array>> | undefined;
  const readWaiting = () => readGitBlobs(root, waiting.splice(0), Number.POSITIVE_INFINITY);

  return {
    list: async (folder) =>
      [...(await list(partsOf(folder))).values()].map(({ name, kind, size }) => ({ name, kind, size })),
    async read(path) {
      const parts = partsOf(path);
      const entry = (await list(parts.slice(0, -1))).get(parts.at(-1) ?? "");
      if (!entry || entry.kind === "folder") return null;
      if (waiting.push(entry.id) === 1) batch = new Promise((resolve) => setImmediate(resolve)).then(readWaiting);
      const bytes = (await batch)?.get(entry.id);
      if (bytes) return bytes;
      throw new UserError(`git does not have the contents of ${path} at ${ref}.`, 'Run "git fetch" and try again.');
    },
  };
}
