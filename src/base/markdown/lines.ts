import { fromMarkdown } from "mdast-util-from-markdown";
import { boxesOf } from "./boxes.ts";
import { BEFORE_BLOCK, type Block, type Document, type Line, mayDelimitBlock, splitLines } from "./split-lines.ts";

export type { Line };

// A fence counts at any indent.
const OPTIONS = { extensions: [{ disable: { null: ["codeIndented", "codeText"] } }] };

/**
 * Blanks what cannot open or close a block. Nothing moves, so the parser's offsets are those of the text.
 * The parser takes quadratic time on crafted markup, and some 20 µs for any line: minutes for 8 MiB of line ends.
 */
function withoutProse(line: string): string {
  if (!mayDelimitBlock(line)) return " ".repeat(line.length + 1);
  const before = BEFORE_BLOCK.exec(line)?.[0].length;
  if (before === undefined) return `${"-->".padStart(line.length)}\n`;
  // Of the words after a delimiter, it matters only that they are there, and whether they hold a backtick or `-->`.
  const [, opening = "", words = ""] = /^(<!-*>?|`+|~+)(.*)/s.exec(line.slice(before)) ?? [];
  const gist = ["-->", "`"].filter((mark) => words.includes(mark)).join("") || (words.trim() && "x");
  return `${" ".repeat(before)}${opening}${gist.padStart(words.length)}\n`;
}

export function readLines(text: string): Document {
  // Only a block that is never closed takes in the final dot.
  const source = `${text.split("\n").map(withoutProse).join("")}.`;
  const { children } = fromMarkdown(source, OPTIONS);
  const blocks = children.flatMap(({ type, position }): Block[] => {
    const [start = 0, end = 0] = [position?.start.offset, position?.end.offset];
    if (type === "html") return [{ kind: "comment", start: source.indexOf("<", start), end }];
    return type === "code" ? [{ kind: "fence", start, end }] : [];
  });
  return splitLines(text, blocks);
}

/** Every `- [ ]` item outside fences and comments. */
export const findBoxes = (text: string) => boxesOf(readLines(text).lines);
