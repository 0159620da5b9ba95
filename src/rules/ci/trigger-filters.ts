// The `branches` and `paths` under a workflow's `on`, as GitHub reads them.

const TOKEN = /\\.|\*\*\/|\*+|\[[^\]]+\]|./gs;
const AS_REGEX: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+" };

export function triggerMatcher(pattern: string): (name: string) => boolean {
  const source = pattern.replace(
    TOKEN,
    (token) => AS_REGEX[token] ?? (token.length > 1 ? token : token.replace(/[^\w/]/, "\\$&")),
  );
  const regex = new RegExp(`^${source}$`, "s");
  return (name) => regex.test(name);
}

export const negated = (pattern: string): string => (pattern.startsWith("!") ? pattern.slice(1) : `!${pattern}`);

/** The last pattern that matches decides. */
export function lastMatch(patterns: string[], { matcher } = { matcher: triggerMatcher }): (name: string) => boolean {
  const rules = patterns.map((one) => ({ includes: !one.startsWith("!"), matches: matcher(one.replace(/^!/, "")) }));
  return (name) => rules.findLast(({ matches }) => matches(name))?.includes ?? false;
}
