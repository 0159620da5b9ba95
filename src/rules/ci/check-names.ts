import type { CiJob, Pattern } from "./job.ts";

const EXPRESSION = /\$\{\{(.*?)\}\}/s;
/** As in a matrix. */
const MOST_NAMES = 256;
/** GitHub cuts a longer name, and ends it with three dots. */
const LONGEST = 97;

export const fieldOf = (value: unknown, key: string): unknown =>
  value instanceof Object && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;

/** What `matrix.x` or `matrix.x.y` can come to. Null if the file does not say. */
function valuesOf(expression: string, matrix: unknown): string[] | null {
  const [context, key, ...path] = expression.trim().split(".");
  const [listed = [], included = []] = [fieldOf(matrix, key ?? ""), fieldOf(matrix, "include")];
  if (context !== "matrix" || !key || !Array.isArray(listed) || !Array.isArray(included)) return null;
  const values = [...listed, ...included.map((leg) => fieldOf(leg, key))].map((value) => path.reduce(fieldOf, value));
  const texts = values.filter((value) => typeof value === "string");
  // YAML's numbers lose digits, as 3.10 does.
  const isExact = texts.length > 0 && !texts.some((text) => EXPRESSION.test(text) || /^[\d.]+0$/.test(text));
  // A leg that lacks the key has nothing in its place.
  return isExact ? [...new Set([...texts, ""])] : null;
}

const followedBy = (pattern: Pattern, text: string): Pattern => pattern.with(-1, pattern.at(-1) + text);

function expand(name: string, matrix: unknown): Pattern[] {
  let patterns: Pattern[] = [[""]];
  for (const [n, piece] of name.split(EXPRESSION).entries()) {
    const values = n % 2 === 0 ? [piece] : valuesOf(piece, matrix);
    patterns =
      values && patterns.length * values.length <= MOST_NAMES
        ? patterns.flatMap((pattern) => values.map((value) => followedBy(pattern, value)))
        : patterns.map((pattern) => [...pattern, ""]);
  }
  return patterns;
}

function asShown(pattern: Pattern): Pattern {
  const parts = pattern.map((part) => part.toLowerCase());
  const [first = ""] = parts;
  if (first.length > LONGEST) return [first.slice(0, LONGEST), ""];
  return parts.length === 1 ? [first.trim()] : parts.with(0, first.trimStart()).with(-1, parts.at(-1)?.trimEnd() ?? "");
}

/** The names that GitHub gives a job's checks. */
export function checkNamesOf(
  name: string,
  matrix: unknown,
  calls: boolean,
): Pick<CiJob, "names" | "anyLeg" | "unexpanded"> {
  const own = expand(name, matrix);
  const getsSuffix = matrix !== undefined && !/\$\{\{[^}]*\bmatrix\b/.test(name);
  const legs = getsSuffix ? own.map((pattern) => [...followedBy(pattern, " ("), ""]) : own;
  const names = calls ? legs.map((pattern) => [...followedBy(pattern, " / "), ""]) : legs;
  const spellings = [name, name.replace(/\$\{\{\s*|\s*\}\}/g, "")].map((text) => text.toLowerCase());
  const unexpanded = matrix !== undefined || calls ? [...new Set(spellings)] : [];
  const loose = EXPRESSION.test(name) ? expand(name, undefined) : [];
  return {
    names: [...names, ...(calls ? legs : []), ...spellings.map((text) => [text])].map(asShown),
    anyLeg: loose.map((pattern) => (calls ? [...followedBy(pattern, " / "), ""] : pattern)).map(asShown),
    unexpanded,
  };
}
