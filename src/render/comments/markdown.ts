/** Invisible, and enough to stop GitHub from making a mention, a reference or a link. */
const BREAK = "\u200b";
const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

const escapeHtml = (text: string) => text.replace(/[<>&]/g, (mark) => ENTITIES[mark] ?? mark);
const unlink = (text: string) => text.replace(/[@#](?=[\w-])|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi, `$&${BREAK}`);

/** Any text, shown as it is, on one line. */
export const escapeText = (text: string): string =>
  unlink(escapeHtml(text.replace(/\s+/g, " ").replace(/[\\`*_[\]|~$]/g, "\\$&")));

/** One of the gate's sentences: what is in backticks is code, and the rest is text. */
export function prose(sentence: string, inTable = false): string {
  const parts = sentence.replace(/\s+/g, " ").split(/`([^`]+)`/);
  const asCode = (text: string) => `\`${inTable ? text.replaceAll("|", "\\|") : text}\``;
  return parts.map((part, n) => (n % 2 === 1 ? asCode(part) : escapeText(part))).join("");
}

/** A fence longer than any inside it. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

export const folded = (title: string, body: string): string =>
  `<details><summary>${unlink(escapeHtml(title))}</summary>\n\n${body}\n\n</details>`;

export const link = (text: string, url: string | undefined): string =>
  url && /^https?:\/\//.test(url)
    ? `[${text}](${url.replace(/[\s()<>|`\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).padStart(2, "0")}`)})`
    : text;

/** The target branch's own markdown keeps its form, but pings nobody. Code stays fit to copy. */
export const withoutMentions = (markdown: string): string =>
  markdown.replace(/(`+)[\s\S]*?\1|(?<![\w/])@(?=\w)/g, (match) => (match === "@" ? `@${BREAK}` : match));

/** The only way in which we mention anyone. A bot's login does not pass. */
export const mentions = (names: string[]): string =>
  names.flatMap((name) => (/^[\w-]+(\/[\w.-]+)?$/.test(name) ? `@${name} ` : [])).join("");

/** GitHub would refuse or alter a NUL, or the half of an emoji that a cut leaves, and the comment never look written. */
export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts
    .filter(Boolean)
    .join("\n\n")
    .replaceAll("\0", "\ufffd")
    .replace(/\p{Surrogate}/gu, "\ufffd");

export const timestamp = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
