import { type Change, type ChangedFile, MAX_FILES, type Version } from "./change.ts";
import { findRepository, git, type Repository } from "./git.ts";
import { gitBase } from "./git-base.ts";
import { readGitBlobs } from "./git-blobs.ts";
import { findMergeBase, requireCommit } from "./merge-base.ts";
import { withStaged, writeTree } from "./snapshot.ts";

export interface Range {
  base?: string;
  /** Without one the change ends at the working tree, untracked files included. */
  head?: string;
}

export interface GitChange extends Change {
  /** A commit, or the empty tree in a repository that has none. */
  mergeBase: string;
  /** The id of the tree at which the change ends: the head's, or the snapshot of the working tree. */
  tree: string;
}

// Plumbing commands with these flags give one answer whatever the user's git config says.
const DIFF = ["-r", "--raw", "-z", "--no-abbrev", "-M", `-l${MAX_FILES}`, "--ignore-submodules=none"];

export async function readGitChange(root: string, { base, head }: Range = {}): Promise<GitChange> {
  if (head === undefined) return readWorkingChange(await findRepository(root), base);
  const commit = await requireCommit(root, "--head", head);
  const mergeBase = await findMergeBase(root, base, head);
  const [listing, tree] = await Promise.all([
    git(root, ["diff-tree", ...DIFF, mergeBase, commit, "--"]),
    git(root, ["rev-parse", `${commit}^{tree}`]),
  ]);
  return {
    ...parseListing(listing),
    mergeBase,
    tree,
    base: gitBase(root, mergeBase),
    readBlobs: (ids, maxBytes) => readGitBlobs(root, ids, maxBytes),
  };
}

export async function readWorkingChange(repository: Repository, base?: string): Promise<GitChange> {
  const { root } = repository;
  const starting = findMergeBase(root, base);
  const reading = withStaged(repository, async (env) => {
    const args = ["diff-index", "--cached", ...DIFF, await starting, "--"];
    return Promise.all([git(root, args, { env }), writeTree(root, env)]);
  });
  const [mergeBase, [listing, tree]] = await Promise.all([starting, reading]);
  return {
    ...parseListing(listing),
    mergeBase,
    tree,
    base: gitBase(root, mergeBase),
    // Staging again leaves no folder to clean up later. A file edited since then has a new id, and so is left out.
    readBlobs: (ids, maxBytes) => withStaged(repository, (env) => readGitBlobs(root, ids, maxBytes, env)),
  };
}

/** Only the files by which the working tree differs from a commit, which takes half the processes. */
export async function readWorkingFiles(repository: Repository, commit: string, skipped: string[]) {
  const args = ["diff-index", "--cached", ...DIFF, "--end-of-options", commit, "--"];
  return parseListing(await withStaged(repository, (env) => git(repository.root, args, { env }), skipped)).files;
}

function parseListing(listing: string): Pick<Change, "files" | "complete"> {
  const version = (mode = "", blob = ""): Version | null => (mode === "000000" ? null : { mode, blob });
  const fields = listing.split("\0").values();
  const nextPath = () => fields.next().value ?? "";
  const files: ChangedFile[] = [];
  for (const header of fields) {
    if (header === "") break;
    const [oldMode, mode, oldBlob, blob, status] = header.slice(1).split(" ");
    const renamed = status?.startsWith("R") ? { oldPath: nextPath() } : {};
    files.push({ path: nextPath(), ...renamed, before: version(oldMode, oldBlob), after: version(mode, blob) });
  }
  return { files, complete: files.length <= MAX_FILES };
}
