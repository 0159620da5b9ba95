// Whose words each line of a comment is. Anyone can post 65,536 characters, and a markdown parser takes minutes over some,
// so this looks at each line once. Where it cannot tell, it says so.

/**
 * `own` is its author's word, and `quoted` certainly is not. `unsure` is more likely their word than not, and `unlikely`
 * is the other way round.
 */
export type Voice = "own" | "unsure" | "unlikely" | "quoted";

const QUOTE = /^ {0,3}>/;
const FENCE = /^\s{0,12}(?:(?:[-*+]|\d{1,9}[.)]) {1,4}){0,4}(`{3,}(?=[^`]*$)|~{3,})/;
const OPENS_HTML = /<!--|<(blockquote|pre|code)\b/gi;

// Mail programs head the history in the reader's language, so only its shape is known: an address, a rule with words in
// it, a date that leads up to a colon, or fields one below the other.
export const MAIL_HEAD =
  /[<:：]\s?[\w.*+-]{1,64}@[\w*-]|^(-{2,}\s?\p{L}.{0,60}-{2,}|_{10,})$|^.{0,200}\b(19|20)\d\d\b.{0,200}[:：]$/u;
const FIELD = /^[*_]{0,2}\p{L}[\p{L}\p{M} -]{0,20}[*_]{0,2}\s?[:：](?!\/\/)./u;
const LISTED = /^([>|]|[-*+] |\d+[.)] |```|~~~|!\[)/;

/** What a line leaves open: a fence, or the text that ends an HTML comment or element. */
function leftOpen(line: string, open: string): string {
  if (!/[`~<>]/.test(line)) return open;
  const fence = FENCE.exec(line);
  if (/^[`~]/.test(open)) return fence?.[1]?.startsWith(open) && line.trim() === fence[1] ? "" : open;
  if (open === "" && fence) return fence[1] ?? "";
  const text = (open === "" ? line.replace(/`[^`]*`/g, "") : line).toLowerCase();
  for (let [at, ending] = [0, open]; ; ) {
    OPENS_HTML.lastIndex = text.indexOf(ending, at);
    if (!text.includes(ending, at)) return ending;
    const opener = OPENS_HTML.exec(text);
    if (!opener) return "";
    [at, ending] = [OPENS_HTML.lastIndex, opener[1] ? `</${opener[1]}>` : "-->"];
  }
}

/** What a line can begin, that takes in the rest of its paragraph: a quote, a code span, a link or its title, or HTML. */
function runOn(line: string): Voice | null {
  if (!/[>`[\]<]/.test(line)) return null;
  const isUneven = line.split("`").length % 2 === 0 || line.lastIndexOf("[") > line.lastIndexOf("]");
  const isInLink = line.lastIndexOf("](") > line.lastIndexOf(")");
  if (isUneven || isInLink || /^[\s*+\d.)-]{0,12}(>|\[[^\]]{0,999}\]:)/.test(line)) return "unlikely";
  return /^[\s*+\d.)-]{0,12}<[/a-z?]|<[a-z][^<>]{0,999}$/i.test(line) ? "unsure" : null;
}

export function voicesOf(lines: string[]): Voice[] {
  let [open, above] = ["", ""];
  const opening = lines.find((line) => line.trim())?.trim();
  let mail: Voice = "own";
  let paragraph: Voice | null = null;
  const voices = lines.map((line): Voice | "enclosed" => {
    const text = line.trim();
    const wasOpen = open;
    open = leftOpen(line, open);
    if (wasOpen !== "") return "enclosed";

    // A reply has words of its own above the line that introduces its history.
    const leadsUp = above !== opening && /[:：]$/.test(above) && text !== "" && !LISTED.test(text);
    if (mail === "own" && (leadsUp || (FIELD.test(above) && FIELD.test(text)))) mail = "unsure";
    const voice = QUOTE.test(line) ? "quoted" : (paragraph ?? mail);
    if (voice !== "quoted" && MAIL_HEAD.test(text)) mail = "unlikely";
    paragraph = text === "" || /^[`~]/.test(open) ? null : (paragraph ?? runOn(line));
    above = text || above;
    return voice;
  });
  // What is never closed may be a slip of the pen.
  const lastOpened = open === "" ? lines.length : voices.findLastIndex((voice) => voice !== "enclosed");
  return voices.map((voice, n) => (voice !== "enclosed" ? voice : n > lastOpened ? "unlikely" : "quoted"));
}
