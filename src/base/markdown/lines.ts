import { fromMarkdown } from "mdast-util-from-markdown";
import { BEFORE_BLOCK, type Block, type Document, type Line, splitLines } from "./split-lines.ts";

export type { Line };

// Only fences and comments are wanted, at any indent: a line shows its own marker, and values come from the source.
const UNUSED = `attention autolink characterEscape characterReference codeIndented codeText hardBreakEscape htmlText
  labelEnd labelStartImage labelStartLink`.split(/\s+/);

/**
 * Blanks what cannot open or close a block. Nothing moves, so the parser's offsets are those of the text.
 * The parser takes some 20 µs a line, so the line ends go too: 8 MiB of them would take it minutes.
 */
function withoutProse(line: string): string {
  const before = BEFORE_BLOCK.exec(line)?.[0].length;
  if (before !== undefined) return `${line.slice(before).padStart(line.length)}\n`;
  return line.includes("-->") ? `${"-->".padStart(line.length)}\n` : " ".repeat(line.length + 1);
}

export function readLines(text: string): Document {
  // Only a block that is never closed takes in the final dot.
  const source = `${text.split("\n").map(withoutProse).join("")}.`;
  const { children } = fromMarkdown(source, { extensions: [{ disable: { null: UNUSED } }] });
  const blocks = children.flatMap(({ type, position }): Block[] => {
    const [start = 0, end = 0] = [position?.start.offset, position?.end.offset];
    if (type === "html") return [{ kind: "comment", start: source.indexOf("<", start), end }];
    return type === "code" ? [{ kind: "fence", start, end }] : [];
  });
  return splitLines(text, blocks);
}
