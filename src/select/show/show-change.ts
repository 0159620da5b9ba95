import { Doubt } from "../../base/problem.ts";
import { counted } from "../../base/text.ts";
import type { Change } from "../../change/change.ts";
import { blobsNeeded, describeFile, headingOf } from "./describe-file.ts";
import type { SortedFile } from "./file-kind.ts";
import { type Space, startParts } from "./parts.ts";

const MIB = 1024 * 1024;
/** Two blobs a file, and GitHub serves a hundred blobs a request. */
const FILES = { perRead: 50, maxBytes: 4 * MIB };
const LOCKFILES = { perRead: 4, maxBytes: 40 * MIB };

/** The whole change as text, in parts. It stops reading as soon as it knows that they would be too many. */
export async function showChange(files: SortedFile[], change: Change, space: Space): Promise<string[]> {
  const full = startParts(space);
  const tight = startParts(space);
  for (const batch of batches(files)) {
    const ids = [...new Set(batch.flatMap(blobsNeeded))];
    const blobs = ids.length > 0 ? await change.readBlobs(ids, limitsOf(batch[0]).maxBytes) : new Map();
    for (const file of batch) {
      const description = describeFile(file, blobs);
      full.add(headingOf(file), description.full);
      tight.add(headingOf(file), description.tight);
      if (full.overflowed() && tight.overflowed()) throw tooLarge(space);
    }
  }
  return (full.overflowed() ? tight : full).texts();
}

/** For `model.send: paths`. */
export function showPaths(files: SortedFile[], space: Space): string[] {
  const parts = startParts(space);
  for (const file of files) parts.add(headingOf(file), []);
  if (parts.overflowed()) throw tooLarge(space);
  return parts.texts();
}

const tooLarge = ({ maxRequests }: Space) =>
  new Doubt(
    `The change is too large to show the model within the limit of ${counted(maxRequests, "request")}.`,
    "Raise VERIFY_CYCLES_MODEL_MAX_REQUESTS or VERIFY_CYCLES_MODEL_REQUEST_CHARS, or split the change.",
  );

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
