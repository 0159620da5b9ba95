import { type ChangedFile, MAX_FILES } from "../../change/change.ts";
import { GitHubError, unless } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import type { Ask } from "../api/graphql.ts";
import { readBlobs } from "./blobs.ts";
import { remoteBase } from "./remote-base.ts";
import { type ListTree, tooManyEntries, treesOn } from "./trees.ts";

/**
 * The trees of two commits say exactly what differs, modes included. A pull request's list of files does not: it stops
 * at 3,000 and can race a push. Where GitHub cuts a tree short, we go down the folders that differ.
 */
async function diffTrees(listTree: ListTree, trees: (string | undefined)[], prefix = ""): Promise<ChangedFile[]> {
  const listBoth = (deep: boolean) => Promise.all(trees.map((tree) => listTree(tree, deep)));
  const whole = await listBoth(true);
  const deep = whole.every((listing) => listing !== null);
  const [was, is] = deep ? whole : await listBoth(false);
  if (!was || !is) throw tooManyEntries(prefix);

  const files: ChangedFile[] = [];
  for (const path of new Set([...was.keys(), ...is.keys()])) {
    const ends = [was.get(path), is.get(path)];
    if (ends[0]?.blob === ends[1]?.blob && ends[0]?.mode === ends[1]?.mode) continue;
    const [before = null, after = null] = ends.map((end) =>
      end && !end.folder ? { mode: end.mode, blob: end.blob } : null,
    );
    if (before || after) files.push({ path: prefix + path, before, after });
    if (deep || !ends.some((end) => end?.folder)) continue;
    const folders = ends.map((end) => (end?.folder ? end.blob : undefined));
    for (const file of await diffTrees(listTree, folders, `${prefix}${path}/`)) files.push(file);
  }
  return files;
}

/** GitHub's list only says which deletion goes with which addition, so a stale or short one does no harm. */
async function pairRenames({ api, repo }: GitHub, files: ChangedFile[], pull: number): Promise<ChangedFile[]> {
  const deleted = new Map(files.filter(({ after }) => after === null).map((file) => [file.path, file]));
  if (deleted.size === 0 || files.every(({ before }) => before !== null)) return files;
  const oldPaths = new Map(
    await api.paginate(api.rest.pulls.listFiles, { ...repo, pull_number: pull, per_page: 100 }, ({ data }) =>
      data.map(({ filename, previous_filename }) => [filename, previous_filename ?? ""] as const),
    ),
  );
  return files
    .map((file) => {
      const old = file.before === null ? deleted.get(oldPaths.get(file.path) ?? "") : undefined;
      return old && deleted.delete(old.path) ? { ...file, oldPath: old.path, before: old.before } : file;
    })
    .filter((file) => file.after !== null || deleted.has(file.path));
}

export const changesOn = (github: GitHub, ask: Ask): Pick<Host, "readChange" | "readMergeBase"> => ({
  async readChange(mergeBase, head, pull) {
    const listTree = treesOn(github);
    const unpaired = (await diffTrees(listTree, [mergeBase, head])).sort((a, b) => (a.path < b.path ? -1 : 1));
    const files = pull === undefined ? unpaired : await pairRenames(github, unpaired, pull);
    return {
      files,
      complete: files.length <= MAX_FILES,
      readBlobs: (ids, maxBytes) => readBlobs(github, ask, ids, maxBytes),
      base: remoteBase(github, ask, listTree, mergeBase),
    };
  },

  async readMergeBase(base, head) {
    const compare = async (page: number): Promise<string | undefined> => {
      const asked = { ...github.repo, basehead: `${base}...${head}`, per_page: 1, page };
      return (await github.api.rest.repos.compareCommitsWithBasehead(asked)).data.merge_base_commit?.sha;
    };
    // Only the first page carries the files and their patches, which we have no use for. But GitHub does not promise a
    // page past the last commit.
    const mergeBase = (await unless([404, 422], compare(2))) ?? (await compare(1));
    if (mergeBase) return mergeBase;
    throw new GitHubError("GitHub shows no commit that this branch shares with its target.", "Rebase it.", 404);
  },
});
