// How a value in an artifact is read: what is empty, what is unknown, and what names a path.

/** A value without its emphasis, backticks, leading emoji and closing full stop. */
export const bare = (text: string): string =>
  text
    .replace(/[*`]|^:[a-z_]+: /g, "")
    .replace(/^[^\p{L}\p{N}(<{]+/u, "")
    .trim()
    .replace(/_{0,3}\.?$/, "");

/** `(none…)` or `(N/A)`, with or without the brackets. */
export const isNone = (text: string): boolean =>
  /^(\((none|n\/a|not applicable)\b.*|(none|n\/a|nothing)( (found|identified|known))?|(none|n\/a)([.,;:] | [(—–-]).*|no (\w+ )?(blockers?|issues|changes|files)( \w+)?|)$/i.test(
    bare(text),
  );

export const isUnknown = (text: string): boolean =>
  /^\((missing|to be confirmed|not measured|not run)\b[^)]*\)$/i.test(bare(text));

export const isStated = (text: string): boolean => !isNone(text) && !isUnknown(text);

/** What a template leaves to fill in. An autolink has the same brackets. */
export const isPlaceholder = (text: string): boolean =>
  /^(\.\.\.|…)$/.test(text.trim()) ||
  /^`?(<(?!https?:|\/|(details|summary|br|hr|img)\b)[^<>]+>|\{[^{}|]+\|[^{}]+\})`?$/.test(text.trim());

/**
 * The one choice that a value names, as in `**PASS**` or `✅ Done (all steps)`.
 * A template lists them all, as in `PASS | SOFT_FAIL`, which names none.
 */
export function oneOf<Choice extends string>(text: string, choices: readonly Choice[]): Choice | null {
  const wordsOf = (value: string) =>
    bare(value)
      .toLowerCase()
      .replace(/(?<=[a-z])(\\?_|-)(?=[a-z])/g, " ");
  const named = (part: string) => choices.find((choice) => wordsOf(choice) === wordsOf(part));
  const [first = "", ...remarks] = bare(text).split(/[(,;:.!\u2013-\uffff]| - /);
  const listsMore = remarks.some((remark) => named(remark.replace(/^\s*(or\b|[|/])/, "")));
  return listsMore ? null : (named(first) ?? null);
}

export const codeSpans = (text: string): string[] =>
  [...text.matchAll(/(?<!`)(`{1,9})(?!`)(.+?)(?<!`)\1(?!`)/g)].map((match) => (match[2] ?? "").trim());

/** The reverse of codeSpans, for one line of text. */
export function asCode(text: string): string {
  const line = text.replace(/\s*\n\s*/g, " ").trim();
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((ticks) => ticks.length));
  const fence = "`".repeat(longest + 1);
  return longest === 0 ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

/** Two spellings of a command are the same command when these agree. */
export const commandKey = (command: string): string => command.trim().replace(/\s+/g, " ").replace(/^\$ /, "");

/** A path as git writes it, without a `::symbol`, a line number or a leading `./`. */
export const plainPath = (text: string): string =>
  (text.split("::")[0] ?? "")
    .replace(/(:\d+([-:]\d+)?|#L\d+(-L?\d+)?)$/, "")
    .replace(/\\_/g, "_")
    .replace(/\\/g, "/")
    .trim()
    .replace(/^\.\//, "");

/** The paths that an entry opens with, as in "`a.js`, `b.js` (new)" or "[a.js](a.js) - adds `parse`". */
export function leadingPaths(entry: string): string[] {
  const text = entry
    .replace(/\[([^[\]]+)\]\([^()]*\)/g, "$1")
    .replace(/\*\*(?![/*])(.+?)\*\*/g, "$1")
    .replace(/^(\[[ x]\] |(added|created|modified|updated|deleted|removed|renamed|new|files?):? )/i, "")
    .trim();
  const quoted = /^`+[^`]+`+(( ?\([^()]*\))? ?(,|, and|and|to|->|→) ?`+[^`]+`+)*/.exec(text);
  if (quoted) return codeSpans(quoted[0].replace(/` ?\([^()]*\)/g, "`")).map(plainPath);
  const [head = ""] = text.split(/ [-–—] |: | \(/);
  return head
    .split(/, | -> | → /)
    .map(plainPath)
    .filter(Boolean);
}

/** Someone else's text, which must not be read as our headings or fields, nor as our instructions. */
export const blockQuote = (text: string): string =>
  text
    .trim()
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");

// No program can tell whether prose is testable. These only catch the plain cases at either end.
const OBSERVABLE =
  /`|\d|\w[./]\w|\b(pass|fail|return|print|show|display|exist|contain|exit|respond|reject|accept|throw|raise|log|list|assert|cover|create|write|output|emit|match|equal|appear)(s|es|d|ed)?\b/i;
const OPINION =
  /\b((looks?|feels?|seems?|is|are) (good|fine|right|nice|ok|okay|correct|complete|done|ready|clean)|works?( (well|fine|correctly|properly|as expected))?\W*$|improve[sd]?|better|cleaner|nicer|faster|happy|high[- ]quality|good enough)\b|^\W*(done|complete[d]?|finished|implemented|tbd|todo)\W*$/i;

export const isObservable = (text: string): boolean => OBSERVABLE.test(text);

export const isOpinion = (text: string): boolean => OPINION.test(text) && !isObservable(text);
