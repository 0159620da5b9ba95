import { Doubt } from "../../base/problem.ts";
import { counted } from "../../base/text.ts";
import type { Change } from "../../change/change.ts";
import { blobsNeeded, type Description, describeFile, headingOf } from "./describe-file.ts";
import type { SortedFile } from "./file-kind.ts";
import { type Space, startParts } from "./parts.ts";

const MIB = 1024 * 1024;
/** Two blobs a file, and GitHub serves a hundred blobs a request. */
const FILES = { perRead: 50, maxBytes: 4 * MIB };
const LOCKFILES = { perRead: 4, maxBytes: 40 * MIB };

export type ShownFile = SortedFile & Description;

/** The files as text; with no `change`, only their paths. It stops reading once they cannot fit in the space. */
export async function showChange(files: SortedFile[], change: Change | null, space: Space): Promise<ShownFile[]> {
  const shown: ShownFile[] = [];
  const full = startParts(space);
  const tight = startParts(space);
  for (const batch of batches(files)) {
    const ids = [...new Set(batch.flatMap(blobsNeeded))];
    const blobs = change && ids.length > 0 ? await change.readBlobs(ids, limitsOf(batch[0]).maxBytes) : new Map();
    for (const file of batch) {
      const description = change ? describeFile(file, blobs) : { full: [], tight: [] };
      shown.push({ ...file, ...description });
      full.add(headingOf(file), description.full);
      tight.add(headingOf(file), description.tight);
      if (!full.overflowed() || !tight.overflowed()) continue;
      throw new Doubt(
        `The change is too large to show the model within the limit of ${counted(space.maxRequests, "request")}.`,
        "Raise VERIFY_CYCLES_MODEL_MAX_REQUESTS or VERIFY_CYCLES_MODEL_REQUEST_CHARS, or split the change.",
      );
    }
  }
  return shown;
}

const limitsOf = (file?: SortedFile) => (file?.kind === "lockfile" ? LOCKFILES : FILES);

function batches(files: SortedFile[]): SortedFile[][] {
  const all: SortedFile[][] = [];
  for (const file of files) {
    const last = all.at(-1);
    const limits = limitsOf(file);
    if (last && limitsOf(last[0]) === limits && last.length < limits.perRead) last.push(file);
    else all.push([file]);
  }
  return all;
}
