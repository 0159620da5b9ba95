import type { ChangedFile } from "./change.ts";
import type { Comparison, Ends, Version } from "./version.ts";

export const isSame = (a: Version | null, b: Version | null): boolean => a?.blob === b?.blob && a?.mode === b?.mode;

/** A rename is a deletion and an addition, since two changes may pair their files differently. */
const byPath = (files: ChangedFile[]) =>
  new Map(
    files.flatMap(({ path, oldPath, before, after }): [string, Ends][] =>
      oldPath === undefined
        ? [[path, { before, after }]]
        : [
            [oldPath, { before, after: null }],
            [path, { before: null, after }],
          ],
    ),
  );

/** The files in which two versions of a change may differ. Each is measured from its own base, so a rebase adds none. */
export function compareChanges(earlierFiles: ChangedFile[], files: ChangedFile[]): Comparison[] {
  const [then, now] = [byPath(earlierFiles), byPath(files)];
  const paths = [...new Set([...now.keys(), ...then.keys()])].sort();
  return paths.flatMap((path): Comparison[] => {
    const [earlier, ends] = [then.get(path), now.get(path)];
    if (!earlier) return ends ? [{ path, ...ends }] : [];
    if (!ends) return [{ path, before: earlier.after, after: earlier.before }];
    if (!earlier.after && !ends.after) return [];
    if (!isSame(earlier.before, ends.before)) return [{ path, ...ends, earlier }];
    return isSame(earlier.after, ends.after) ? [] : [{ path, before: earlier.after, after: ends.after }];
  });
}
