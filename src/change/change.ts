import { digest } from "../base/digest.ts";
import type { BaseFiles } from "./base-files.ts";
import type { Version } from "./version.ts";

export type { Version };

/** Past this many files a change counts as too large to list, wherever it is read. A rename is one file. */
export const MAX_FILES = 3000;

export interface ChangedFile {
  path: string;
  /** Set for a rename. */
  oldPath?: string;
  before: Version | null;
  after: Version | null;
}

/** What differs between the merge base and the head. */
export interface Change {
  files: ChangedFile[];
  /** False past MAX_FILES. Nothing may be skipped on such a list. */
  complete: boolean;
  /** Contents by blob id. One that is larger than `maxBytes`, or cannot be read, is left out of the answer. */
  readBlobs(ids: string[], maxBytes: number): Promise<Map<string, Uint8Array>>;
  /** Where the look-up reads. A made-up change has none. */
  base?: BaseFiles;
}

/** Every changed path; a rename counts under both names. */
export const changedPaths = (files: ChangedFile[]): string[] =>
  files.flatMap(({ path, oldPath }) => (oldPath === undefined ? [path] : [oldPath, path]));

/** Each path with its mode and blob at both ends. It does not depend on which files were paired as renames. */
export function fingerprint(files: ChangedFile[]): string {
  const side = (path: string, end: string, version: Version | null) =>
    version ? [`${path}\0${end} ${version.mode} ${version.blob}`] : [];
  return digest(
    files
      .flatMap((file) => [...side(file.oldPath ?? file.path, "-", file.before), ...side(file.path, "+", file.after)])
      .sort(),
  );
}
