import { UserError } from "../base/problem.ts";
import { type BaseFile, type BaseFiles, isPlainFile } from "./base-files.ts";
import { gitFailed, tryGit } from "./git.ts";
import { readGitBlobs } from "./git-blobs.ts";
import { commitTree } from "./local-trees.ts";

const BATCH_BYTES = 8 * 1024 * 1024;

/** A partial clone would fetch each blob that it lacks, one by one. The second is for a git that knows no better way. */
const env = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

/** It reads objects, and so `.gitattributes` has no effect on it. */
export const gitBase = (root: string, commit: string): BaseFiles => ({
  commit,
  tree: commitTree(root, commit),

  async list(most, signal) {
    const files: BaseFile[] = [];
    const enough = new AbortController();
    let rest: Buffer = Buffer.alloc(0);
    function onData(chunk: Buffer): void {
      rest = Buffer.concat([rest, chunk]);
      const end = rest.lastIndexOf(0) + 1;
      for (const line of rest.toString("utf8", 0, end).split("\0")) {
        const [, mode = "", blob = "", size, path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
        if (isPlainFile(mode)) files.push({ path, blob, size: Number(size) || 0 });
      }
      rest = rest.subarray(end);
      if (files.length > most) enough.abort();
    }
    signal.addEventListener("abort", () => enough.abort());
    const options = { env, onData, signal: enough.signal };
    const { ok, stderr } = await tryGit(root, ["ls-tree", "-rlz", "--full-tree", commit], options);
    if (files.length > most) return null;
    if (ok) return files;
    throw stderr.includes("promisor")
      ? new UserError("This clone is partial.", "Clone without --filter.")
      : gitFailed(stderr);
  },

  async read(files, visit, signal) {
    let ids: string[] = [];
    let bytes = 0;
    for (const file of files) {
      ids.push(file.blob);
      bytes += file.size;
      if (bytes < BATCH_BYTES && file !== files.at(-1)) continue;
      signal.throwIfAborted();
      for (const [blob, contents] of await readGitBlobs(root, ids, BATCH_BYTES, env)) visit(blob, contents);
      [ids, bytes] = [[], 0];
    }
  },
});
