import { applyPatch, structuredPatch } from "diff";
import { digest } from "../base/digest.ts";
import type { Change, ChangedFile, Version } from "./change.ts";

const MOST_BYTES = 512 * 1024;
const MOST_EDITS = 2000;

const same = (a: Version | null, b: Version | null) => a?.blob === b?.blob && a?.mode === b?.mode;

/** By path, with a rename as a deletion and an addition. */
const unpaired = ({ files }: Change) =>
  new Map(
    files
      .flatMap(({ path, oldPath, before, after }) =>
        oldPath === undefined
          ? { path, before, after }
          : [
              { path: oldPath, before, after: null },
              { path, before: null, after },
            ],
      )
      .map((file) => [file.path, file]),
  );

/** A file's earlier edit, made again on its new base. Null if it does not apply there exactly. */
async function redo({ before, after }: ChangedFile, base: Version | null, change: Change) {
  if (!before || !after || !base) return null;
  const ids = [before.blob, after.blob, base.blob];
  const blobs = await change.readBlobs(ids, MOST_BYTES);
  if (!ids.every((id) => blobs.has(id))) return null;
  // One character for each byte, so that nothing is lost whatever the encoding.
  const [was, is, onto] = ids.map((id) => Buffer.from(blobs.get(id) ?? []).toString("latin1")) as [
    string,
    string,
    string,
  ];
  const patch = structuredPatch("", "", was, is, "", "", { context: 3, maxEditLength: MOST_EDITS });
  const text = patch ? applyPatch(onto, patch, { autoConvertLineEndings: false }) : false;
  return text === false ? null : Buffer.from(text, "latin1");
}

/**
 * What the author did between two versions of a change. Where the base has moved under a file, the earlier edit is made
 * again on the new base, and only what differs from that counts. If that cannot be done, the base's edit counts too.
 */
export async function betweenChanges(earlier: Change, later: Change): Promise<Change> {
  const [was, is] = [unpaired(earlier), unpaired(later)];
  const made = new Map<string, Uint8Array>();

  async function compare(path: string): Promise<ChangedFile[]> {
    const [old, now] = [was.get(path), is.get(path)];
    if (!old || !now) return now ? [now] : [{ path, before: old?.after ?? null, after: old?.before ?? null }];
    const plainly = same(old.after, now.after) ? [] : [{ path, before: old.after, after: now.after }];
    if (same(old.before, now.before)) return plainly;
    const redone = now.after && old.after?.mode === now.after.mode ? await redo(old, now.before, later) : null;
    // With the same content on another base, the change now undoes what the base did.
    if (!redone || !now.after) return plainly.length > 0 ? plainly : [now];
    const content = (await later.readBlobs([now.after.blob], MOST_BYTES)).get(now.after.blob);
    if (content && redone.equals(content)) return [];
    const blob = digest(redone.toString("latin1"));
    made.set(blob, redone);
    return [{ path, before: { ...now.after, blob }, after: now.after }];
  }

  const paths = [...new Set([...was.keys(), ...is.keys()])].sort();
  return {
    ...later,
    files: (await Promise.all(paths.map(compare))).flat(),
    complete: earlier.complete && later.complete,
    readBlobs: async (ids, maxBytes) =>
      new Map([
        ...(await later.readBlobs(
          ids.filter((id) => !made.has(id)),
          maxBytes,
        )),
        ...[...made].filter(([id, bytes]) => ids.includes(id) && bytes.length <= maxBytes),
      ]),
  };
}
