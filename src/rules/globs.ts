import picomatch from "picomatch/posix.js";

type Matcher = (path: string) => boolean;

/** A longer glob is taken literally: picomatch would refuse it. */
const MAX_LENGTH = 4096;

/** `!` excludes, a folder means all below it, and a list of exclusions alone means everything else. */
export function matchPaths(globs: string[]): Matcher {
  const rules = globs.map((glob) => {
    const pattern = normalize(glob.replace(/^!\s*/, ""));
    return { excludes: glob.startsWith("!"), pattern, matches: matchOne(pattern) };
  });
  const exclusions = rules.filter((rule) => rule.excludes);
  if (exclusions.length === rules.length) {
    return (path) => rules.length > 0 && !exclusions.some(({ matches }) => matches(path));
  }
  const inclusions = rules.flatMap((rule, index) => {
    // In `src, !src/vendor, src/vendor/ours.ts` the last glob is an exception to the exclusion before it.
    const unless = exclusions.filter((other) => rules.indexOf(other) > index || !other.matches(rule.pattern));
    return rule.excludes ? [] : [{ matches: rule.matches, unless }];
  });
  return (path) =>
    inclusions.some(({ matches, unless }) => matches(path) && !unless.some((rule) => rule.matches(path)));
}

function normalize(glob: string): string {
  // Markdown editors write `\*` and `\_`. Windows writes `src\auth\**`.
  const forWindows = !glob.includes("/") && /^[^\\]+\\/.test(glob);
  const pattern = (forWindows ? glob.replaceAll("\\", "/") : glob.replace(/\\([*_])/g, "$1"))
    .normalize()
    .replace(/^(?:\.?\/)+|\/$/g, "")
    .replace(/(^|\/)\*\*(?=[^/*])/g, "$1**/*")
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/, +/g, ","));
  if (pattern === "" || pattern === ".") return "**";
  // `*.css` means style sheets anywhere, as in .gitignore.
  return !glob.includes("/") && !forWindows && glob.startsWith("*") ? `**/${pattern}` : pattern;
}

function matchOne(pattern: string): Matcher {
  const wildcard = pattern.length < MAX_LENGTH ? pattern.search(/[*?[{(\\]/) : -1;
  const folder = pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1).replace(/\/$/, "");
  let compiled: Matcher | undefined;
  const matches: Matcher = (path) => {
    // A name such as app/[id] is first of all itself.
    if (path.startsWith(pattern) && (path[pattern.length] ?? "/") === "/") return true;
    // Most globs are about a folder that the change does not touch, and are never compiled.
    if (wildcard === -1 || !path.startsWith(folder)) return false;
    compiled ??= compile(pattern);
    return compiled(path);
  };
  // macOS may store an accent as a letter and a mark.
  return /[^ -~]/.test(pattern) ? (path) => matches(path.normalize()) : matches;
}

function compile(pattern: string): Matcher {
  // Plain brackets, as in app/(shop)/**, are part of the name.
  const escaped = pattern.replace(/(?<![\\@?!+*])\(([^()|]*)\)/g, "\\($1\\)");
  const options = { dot: true, flags: "s", nonegate: true, fastpaths: false };
  const itself = picomatch.makeRe(escaped, options);
  // `src/*` names what is directly in src, whereas `packages/*/src` may be a folder.
  if (escaped.endsWith("*")) return (path) => itself.test(path);
  const below = picomatch.makeRe(`${escaped}/**`, options);
  return (path) => itself.test(path) || below.test(path);
}
