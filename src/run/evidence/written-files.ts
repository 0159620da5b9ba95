// Which files the commands wrote. No link is followed and nothing above the root is looked at, whatever a glob says.

import { closeSync, constants, lstatSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { excludes, matchPaths, patternOf } from "../../rules/globs/match-paths.ts";
import type { Note } from "./evidence.ts";

const MOST_ENTRIES = 200_000;
/** Entered only where a glob starts in one. */
const NOT_SEARCHED = [".git", "node_modules", ".venv"];

/** A disk may be changing, or closed to us. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Each plain file that matches, with a mark that any write alters. */
function findFiles(root: string, globs: string[]) {
  const matches = matchPaths(globs);
  const starts = globs.filter((glob) => !excludes(glob)).map((glob) => patternOf(glob).replace(/[*?[{(\\@!+].*/s, ""));
  const mayHold = (folder: string, name: string) =>
    starts.some(
      (start) => `${start}/`.startsWith(folder) || (folder.startsWith(start) && !NOT_SEARCHED.includes(name)),
    );
  const marks = new Map<string, string>();
  const folders = [""];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of orNothing(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      if (++seen > MOST_ENTRIES) return { marks, isCut: true };
      const path = folder + entry.name;
      if (entry.isDirectory() && mayHold(`${path}/`, entry.name)) folders.push(`${path}/`);
      const stat = entry.isFile() && matches(path) && orNothing(() => lstatSync(join(root, path), { bigint: true }));
      if (stat) marks.set(path, `${stat.ino} ${stat.size} ${stat.ctimeNs}`);
    }
  }
  return { marks, isCut: false };
}

export interface Written {
  paths: string[];
  notes: Note[];
}

/** Call it before the commands start, and what it returns once they have ended. */
export function watchFiles(root: string, label: "Report" | "Show", globs: string[], most: number): () => Written {
  const before = findFiles(root, globs).marks;
  return () => {
    const { marks, isCut } = findFiles(root, globs);
    const paths = [...marks.keys()].filter((path) => marks.get(path) !== before.get(path)).sort();
    if (isCut || paths.length > most) return { paths: paths.slice(0, most), notes: [{ kind: "too-many", label }] };
    return { paths, notes: paths.length > 0 ? [] : [{ kind: marks.size > 0 ? "stale" : "missing", label }] };
  };
}

/** A reader of files that together may take `room` bytes. In place of one that it cannot give, it gives a note. */
export function boundedReader(root: string, room: number): (path: string) => Buffer | Note {
  let left = room;
  return (file) => {
    const size = orNothing(() => lstatSync(join(root, file)).size) ?? 0;
    if (size > left) return { kind: "too-large", file };
    left -= size;
    const bytes = orNothing(() => {
      const handle = openSync(join(root, file), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      try {
        const buffer = Buffer.alloc(size);
        return buffer.subarray(0, readSync(handle, buffer));
      } finally {
        closeSync(handle);
      }
    });
    return bytes ?? { kind: "damaged", file };
  };
}
