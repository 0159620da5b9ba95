import { join } from "node:path";
import { writeFile } from "./objects.ts";

function ancestors(objects, oid) {
  const found = new Set([oid]);
  for (const next of found) for (const parent of objects.get(next).parents) found.add(parent);
  return found;
}

const oldestFirst = (objects, oids) => oids.map((oid) => objects.get(oid)).sort((a, b) => a.order - b.order);

export function mergeBase(objects, one, other) {
  const shared = ancestors(objects, one).intersection(ancestors(objects, other));
  return oldestFirst(objects, [...shared]).at(-1)?.oid;
}

/** As `git log --reverse base..head`. */
export function commitsBetween(objects, base, head) {
  return oldestFirst(objects, [...ancestors(objects, head).difference(ancestors(objects, base))]);
}

/** A change is a file's content, null to delete it, or `{ content, mode }`. Text that starts with #! is executable. */
export function changeTree(objects, parent, changes) {
  const files = parent ? objects.files(parent) : new Map();
  for (const [path, change] of Object.entries(changes)) {
    if (change === null) {
      if (!files.delete(path)) throw new Error(`There is no ${path} to delete.`);
    } else if (typeof change === "string" || change instanceof Uint8Array) {
      const isScript = typeof change === "string" && change.startsWith("#!");
      files.set(path, { mode: isScript ? "100755" : "100644", oid: objects.blob(change) });
    } else {
      const oid = change.content === undefined ? (change.oid ?? files.get(path).oid) : objects.blob(change.content);
      files.set(path, { mode: change.mode ?? "100644", oid });
    }
  }
  return objects.tree(files);
}

/** The tree of `ours` with what `theirs` changed since `base`. Throws on a conflict. */
export function mergeTrees(objects, { base, ours, theirs }) {
  const [before, merged, after] = [base, ours, theirs].map((oid) => objects.files(oid));
  const same = (a, b) => a?.oid === b?.oid && a?.mode === b?.mode;
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [old, mine, other] = [before, merged, after].map((files) => files.get(path));
    if (same(old, other) || same(mine, other)) continue;
    if (!same(old, mine)) merged.set(path, mergeFile(objects, path, [mine, old, other]));
    else if (other) merged.set(path, other);
    else merged.delete(path);
  }
  return objects.tree(merged);
}

function mergeFile(objects, path, versions) {
  if (versions.includes(undefined)) throw new Error(`Merge conflict in ${path}`);
  const copies = versions.map(({ oid }) => {
    const copy = join(objects.dir, "merging", oid);
    writeFile(copy, objects.get(oid).bytes);
    return copy;
  });
  return { mode: versions[2].mode, oid: objects.blob(objects.git("merge-file", "--stdout", ...copies)) };
}
