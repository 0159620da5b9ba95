import { type BaseFile, type BaseFiles, isPlainFile, type Visit } from "../../change/base-files.ts";
import type { GitHub } from "../api/client.ts";
import type { Ask } from "../api/graphql.ts";
import { askForBlob, bytesOf, exactBytes } from "./blobs.ts";
import { remoteTree } from "./remote-tree.ts";
import { type ListTree, tooManyEntries } from "./trees.ts";

/** The look-up is a help, and must leave the hour's requests to the gate. */
const MOST = { listings: 30, queries: 10, singleBlobs: 10 };
const QUERY = { blobs: 100, bytes: 4 * 1024 * 1024 };

export function remoteBase(github: GitHub, ask: Ask, listTree: ListTree, commit: string): BaseFiles {
  /** For what the archive lacks, such as the files that `export-ignore` names. */
  async function readByQueries(files: BaseFile[], visit: Visit, signal: AbortSignal): Promise<void> {
    let singleBlobs = 0;
    for (const batch of inQueries(files).slice(0, MOST.queries)) {
      signal.throwIfAborted();
      for (const blob of await Promise.all(batch.map((id) => askForBlob(ask, id)))) {
        if (blob?.oid === undefined) continue;
        // GitHub gives no text for a binary, and there is nothing in one to search.
        if (blob.text === null) visit(blob.oid, new Uint8Array());
        else if (exactBytes(blob) || singleBlobs++ < MOST.singleBlobs) visit(blob.oid, await bytesOf(github, blob));
      }
    }
  }

  return {
    commit,
    tree: remoteTree(github, ask, commit),

    async list(most, signal) {
      const files: BaseFile[] = [];
      const folders = [{ tree: commit, prefix: "" }];
      for (const { tree, prefix } of folders) {
        signal.throwIfAborted();
        const whole = await listTree(tree, true);
        const listing = whole ?? (await listTree(tree, false));
        if (!listing) throw tooManyEntries(prefix);
        for (const [name, { mode, blob, size, folder }] of listing) {
          if (isPlainFile(mode)) files.push({ path: prefix + name, blob, size });
          if (folder && !whole) folders.push({ tree: blob, prefix: `${prefix}${name}/` });
        }
        if (files.length > most || folders.length > MOST.listings) return null;
      }
      return files;
    },

    async read(files, visit, signal) {
      const missing = new Map(files.map((file) => [file.blob, file]));
      const take: Visit = (blob, bytes) => {
        if (missing.delete(blob)) visit(blob, bytes);
      };
      if (inQueries(files).length > 1) {
        const { readArchive } = await import("./archive.ts");
        // Archives come from another host, which a firewall may keep us from. Queries then read what they can.
        await readArchive(github, commit, files, take, signal).catch(() => {});
      }
      await readByQueries([...missing.values()], take, signal);
    },
  };
}

function inQueries(files: BaseFile[]): string[][] {
  const queries: string[][] = [];
  let bytes = 0;
  for (const { blob, size } of files) {
    const last = queries.at(-1);
    bytes += size;
    if (last && last.length < QUERY.blobs && bytes <= QUERY.bytes) last.push(blob);
    else {
      queries.push([blob]);
      bytes = size;
    }
  }
  return queries;
}
