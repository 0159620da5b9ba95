/** Colours, cursor moves and links. Node's stripVTControlCharacters takes quadratic time on unfinished ones. */
// oxlint-disable-next-line no-control-regex
const SEQUENCES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
/** Control characters, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

const spellOut = (character: string) =>
  ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** A runner obeys `::name::` at the start of a line, and `##[name]` anywhere in one. */
const withoutLogCommands = (line: string) => line.replace(/^(\s*):(?=:)/, "$1: ").replace(/##(?=(vso)?\[)/g, "## ");

/** Someone else's text as one line that can neither steer a terminal nor command a CI runner. */
export const safeLine = (text: string): string => withoutLogCommands(text.replace(UNSAFE, spellOut));

/** The same for text of several lines, such as a cycle or a log. Lines and tabs are kept, and colours dropped. */
export const safeText = (text: string): string =>
  text
    .replace(SEQUENCES, "")
    .split(/\r\n|[\r\n]/)
    .map((line) => withoutLogCommands(line.replace(UNSAFE, (found) => (found === "\t" ? found : spellOut(found)))))
    .join("\n");
