import { applyPatch, structuredPatch } from "diff";
import { digest } from "../base/digest.ts";
import type { Change, ChangedFile } from "./change.ts";
import { compareChanges, isSame } from "./compare-changes.ts";
import type { Comparison, Ends, Version } from "./version.ts";

const MOST_BYTES = 512 * 1024;
const MOST_EDITS = 2000;

/** A file's earlier edit, made again on its new base. Null if it does not apply there exactly. */
async function redo({ before, after }: Ends, base: Version | null, change: Change) {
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
  const made = new Map<string, Uint8Array>();

  async function compare({ earlier: old, ...now }: Comparison): Promise<ChangedFile[]> {
    if (!old) return [now];
    const { path } = now;
    const redone = now.after && old.after?.mode === now.after.mode ? await redo(old, now.before, later) : null;
    // With the same content on another base, the change now undoes what the base did.
    if (!redone || !now.after) return [isSame(old.after, now.after) ? now : { ...now, before: old.after }];
    const content = (await later.readBlobs([now.after.blob], MOST_BYTES)).get(now.after.blob);
    if (content && redone.equals(content)) return [];
    const blob = digest(redone.toString("latin1"));
    made.set(blob, redone);
    return [{ path, before: { ...now.after, blob }, after: now.after }];
  }

  return {
    ...later,
    files: (await Promise.all(compareChanges(earlier.files, later.files).map(compare))).flat(),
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
