import { existsSync } from "node:fs";
import { isAbsolute, join, posix, relative, sep } from "node:path";
import type { Problem } from "../base/problem.ts";
import { CYCLE_FOLDERS } from "../rules/cycles/cycle.ts";

/** The cycle folders that packages keep for themselves, in the folders above `paths` and `cwd`. Nothing reads those. */
export function findNestedCycles(root: string, paths: string[], cwd = root): Problem[] {
  const here = relative(root, join(cwd, "_")).replaceAll(sep, "/");
  const folders = new Set<string>();
  for (const path of here.startsWith("../") || isAbsolute(here) ? paths : [...paths, here]) {
    for (let at = posix.dirname(path); at !== "." && !folders.has(at); at = posix.dirname(at)) folders.add(at);
  }
  return [...folders].sort().flatMap((folder) =>
    CYCLE_FOLDERS.filter((name) => existsSync(join(root, folder, name))).map((name) => ({
      file: `${folder}/${name}`,
      line: 1,
      message: `Cycles are read only at the repository's root. Move these to ${name}/${posix.basename(folder)}/, and start their commands with "cd ${folder} &&".`,
    })),
  );
}
