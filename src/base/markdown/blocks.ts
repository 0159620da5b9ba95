import { fromMarkdown } from "mdast-util-from-markdown";
import { type Block, MARKER_BEFORE_BLOCK, mayDelimitBlock } from "./split-lines.ts";

// Values come from the source, so inline markup need not be parsed, and lines show their own list and quote markers.
// These constructs are also the ones on which crafted input takes the parser quadratic time. Without codeIndented, an
// indented line is an ordinary one.
const UNUSED = [
  "attention",
  "autolink",
  "characterEscape",
  "characterReference",
  "codeText",
  "hardBreakEscape",
  "htmlText",
  "labelEnd",
  "labelStartImage",
  "labelStartLink",
  "definition",
  "blockQuote",
  "list",
  "codeIndented",
  "headingAtx",
  "setextUnderline",
  "thematicBreak",
];

export function findBlocks(document: string): Block[] {
  const lines = document.split("\n");
  const marked = lines.flatMap((line, index) => {
    if (!mayDelimitBlock(line)) return [];
    return [{ text: line.replace(MARKER_BEFORE_BLOCK, (marker) => " ".repeat(marker.length)), number: index + 1 }];
  });
  if (marked.length === 0) return [];

  // Only these lines can open or close a block. A blank line after each keeps the parser from joining them.
  // The dot keeps other HTML from opening a block of its own.
  const source = marked.map(({ text }) => (/^\s*<(?!!--)/.test(text) ? `.${text}` : text)).join("\n\n");
  const nodes = fromMarkdown(source, { extensions: [{ disable: { null: UNUSED } }] }).children;
  return nodes.flatMap((node) => {
    const start = marked[Math.floor((node.position?.start.line ?? 0) / 2)];
    const end = marked[Math.floor((node.position?.end.line ?? 0) / 2)];
    if (!start || !end || (node.type !== "code" && node.type !== "html")) return [];
    const kind = node.type === "code" ? "fence" : "comment";
    const closed = kind === "fence" ? start !== end && !node.value.endsWith(end.text.trim()) : end.text.includes("-->");
    const last = closed ? end.number : lines.length;
    const indent = new RegExp(`^\\s{0,${start.text.search(/\S/)}}`);
    const inside = lines.slice(start.number, closed ? last - 1 : last).map((line) => line.replace(indent, ""));
    return [{ kind, first: start.number, last, code: inside.join("\n"), closed }];
  });
}
