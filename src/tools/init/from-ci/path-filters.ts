// Other tools' path filters as our globs. These may match less than the filter, and never more: a cycle that is
// selected when its job does not start would wait for ever.

import picomatch from "picomatch";
import { lastMatch, triggerMatcher } from "../../../rules/ci/trigger-filters.ts";
import { matchPaths } from "../../../rules/globs/match-paths.ts";
import { type Reach, unknown } from "./reach.ts";

/** How a tool reads one pattern. `glob` is null for a pattern that can match no file. */
export interface Dialect {
  matcher(pattern: string): (path: string) => boolean;
  glob(pattern: string): string | null;
}

/** In `on:`, `?` and `+` repeat the character before them, and braces are only braces. */
export const GITHUB: Dialect = {
  matcher: triggerMatcher,
  glob: (pattern) =>
    /^\.?\/|\/$|\{.*,.*\}/.test(pattern)
      ? null
      : pattern.replace(/(\[[^\]]+\]|[^*\\])([?+])/g, "$2($1)").replace(/(^|\/)\*\*(?=[^/*])/, "$1**/*"),
};

/** What dorny/paths-filter and tj-actions/changed-files use. */
export const PICOMATCH: Dialect = {
  matcher: (pattern) => {
    const matches = picomatch(pattern, { dot: true });
    return (path) => matches(path);
  },
  glob: (pattern) =>
    /^\/|\/$/.test(pattern) ? null : pattern.replace(/^\.\//, "").replace(/(?<=[^/])\*\*|(?<=\/)\*\*(?=[^/])/g, "*"),
};

/** `files` are the repository's, which tell a folder's name from a file's. */
export function asPaths(patterns: string[], dialect: Dialect, files: string[]): Reach {
  const globs = patterns.flatMap((pattern) => {
    const glob = dialect.glob(pattern.replace(/^!/, ""));
    // To us a folder's name means all that is in it. To them it is a file's name.
    if (glob === null || files.some((file) => file.startsWith(`${glob}/`) && !glob.includes("*"))) return [];
    // To us `*.js` is in any folder.
    const anchored = /^\*[^/]*$/.test(glob) && !glob.startsWith("**") ? `/${glob}` : glob;
    return `${pattern.startsWith("!") ? "!" : ""}${anchored}`;
  });
  // With nothing before it, their exclusion has no effect.
  while (globs[0]?.startsWith("!")) globs.shift();
  if (globs.length === 0)
    return unknown(`Its path filter (${patterns.join(", ")}) matches no file. A folder is written as NAME/**.`);

  // A wildcard can fit a folder's name too, as `docker*` does.
  const [ours, theirs] = [matchPaths(globs), lastMatch(patterns, dialect)];
  const topmost = (file: string) => {
    const parts = file.split("/");
    return parts.map((_, n) => parts.slice(0, n + 1).join("/")).find(ours);
  };
  const strays = new Set(files.filter((file) => ours(file) && !theirs(file)).map((file) => `!${topmost(file)}`));
  return { kind: "paths", globs: [...globs, ...strays] };
}
