import { compileGlob } from "./compile-glob.ts";

type Matcher = (path: string) => boolean;

/** Past these a glob is taken literally, and is in doubt. */
export const isTooLong = (glob: string): boolean => glob.length >= 4096 || glob.split(/[{(]/).length > 100;

/** `!(a|b)` is no exclusion: it stands for any other name. */
export const excludes = (glob: string): boolean => /^!(?!\()/.test(glob);

/** `!` excludes, a folder means all below it, and a list of exclusions alone means everything else. */
export function matchPaths(globs: string[], { narrow = false } = {}): Matcher {
  const rules = globs.map((glob, index) => {
    const pattern = patternOf(glob);
    // `src/*` is what is directly in src. `api-*` and `src/*/` may be folders, unless matching more would check less.
    const starIsFolder = !(narrow || excludes(glob) || /[/\\]\*$/.test(glob));
    return { index, excludes: excludes(glob), pattern, matches: matchOne(pattern, starIsFolder) };
  });
  const exclusions = rules.filter((rule) => rule.excludes);
  const inclusions = rules.filter((rule) => !rule.excludes);
  if (inclusions.length === 0) return (path) => rules.length > 0 && !exclusions.some(({ matches }) => matches(path));
  return (path) => {
    const including = inclusions.filter(({ matches }) => matches(path));
    const excluding = including.length > 0 ? exclusions.filter(({ matches }) => matches(path)) : [];
    // In `src, !src/vendor, src/vendor/ours.ts` the last glob is an exception to the exclusion before it.
    return including.some(({ index, pattern }) =>
      excluding.every((rule) => rule.index < index && rule.matches(pattern)),
    );
  };
}

/** A glob without its `!`, from the repository's root, in one spelling. */
export function patternOf(written: string): string {
  const glob = excludes(written) ? written.slice(1).trimStart() : written;
  // Markdown editors write `\*` and `\_`. Windows writes `src\auth\**`.
  const forWindows = !glob.includes("/") && /^[^\\]+\\/.test(glob);
  const pattern = (forWindows ? glob.replaceAll("\\", "/") : glob.replace(/\\([*_])/g, "$1"))
    .normalize()
    .replace(/^(?:\.?\/)+|\/$/g, "")
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/, +/g, ","));
  if (pattern === "" || pattern === ".") return "**";
  // `*.css` means style sheets anywhere, as in .gitignore.
  return !glob.includes("/") && !forWindows && glob.startsWith("*") ? `**/${pattern}` : pattern;
}

function matchOne(pattern: string, starIsFolder: boolean): Matcher {
  const wildcard = isTooLong(pattern) ? -1 : pattern.search(/[*?[{(\\]/);
  const folder = pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1).replace(/\/$/, "");
  // `lib/**` may be a submodule.
  const stem = pattern.replace(/(?<!\*)\/\*\*$/, "");
  const mayBeFolder = starIsFolder || !stem.endsWith("*");
  const isEnd = (path: string, at: number) => at === path.length || (path[at] === "/" && mayBeFolder);
  let compiled: ReturnType<typeof compileGlob> | undefined;
  const matches: Matcher = (path) => {
    // Whatever signs a name holds, it is first of all itself.
    if (path.startsWith(stem) && isEnd(path, stem.length)) return true;
    // Most globs are about a folder that the change does not touch, and are never compiled.
    if (wildcard === -1 || !path.startsWith(folder)) return false;
    compiled ??= compileGlob(stem);
    return compiled(path).some((at) => isEnd(path, at));
  };
  // macOS may store an accent as a letter and a mark.
  return /[^ -~]/.test(pattern) ? (path) => matches(path.normalize()) : matches;
}
