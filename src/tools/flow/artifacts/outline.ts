import { readField } from "../../../base/markdown/fields.ts";
import { type Line, readLines } from "../../../base/markdown/lines.ts";
import type { Problem } from "../../../base/problem.ts";

/** A heading, a bullet, a line of text or a fenced block, with whatever is nested below it. */
export interface OutlineNode extends Pick<Line, "text" | "kind" | "depth" | "indent"> {
  file: string;
  line: number;
  code: boolean;
  /** The second half of `Name: value`, if it has such a label. */
  value?: string;
  /** What it goes by as a field: the nameKey of its label, or else of its text. */
  key: string;
  children: OutlineNode[];
}

/** Names match in any case, and whatever the numbering, emoji or punctuation around them. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/\([^()]*\)|[^a-z]/g, "");

/** Any dash between spaces reads as a hyphen. In backticks it is part of a name or a command, and stays. */
const withPlainDashes = (text: string): string =>
  text.replace(/`[^`]*`|\s(?:[\u2010-\u2015\u2212\uff0d]|---?)\s/g, (found) => (found.startsWith("`") ? found : " - "));

function toNode(file: string, line: Pick<Line, "text" | "number" | "kind" | "depth" | "indent">): OutlineNode {
  const { number, kind, depth, indent } = line;
  const code = kind === "fence";
  const text = code ? line.text.trim() : withPlainDashes(line.text.trim());
  const field = code ? null : readField(text);
  const key = code ? "" : nameKey(field?.name ?? text);
  return { file, line: number, kind, depth, indent, text, code, value: field?.value, key, children: [] };
}

/** An agent that prints an artifact often wraps all of it in a fence. */
function linesOf(text: string): Line[] {
  const lines = readLines(text).lines.filter(({ kind }) => kind !== "blank");
  const [only] = lines;
  if (lines.length !== 1 || only?.kind !== "fence") return lines;
  const inside = readLines(only.text).lines.filter(({ kind }) => kind !== "blank");
  return inside.map((line) => ({ ...line, number: line.number + only.number }));
}

const isListItem = ({ kind }: OutlineNode): boolean => kind === "bullet" || kind === "numbered" || kind === "box";

function holds(outer: OutlineNode, block: OutlineNode): boolean {
  if (outer.depth > 0) return block.depth === 0 || block.depth > outer.depth;
  // A list needs no indent below a plain line such as "Files changed:".
  const introduces = outer.kind === "text" && outer.value === "" && block.kind !== "text";
  return block.depth === 0 && (block.indent > outer.indent || introduces);
}

/** An artifact as a tree, by its headings and indents. */
export function outline({ file, text }: { file: string; text: string }): OutlineNode {
  const root = toNode(file, { text: "", number: 1, kind: "text", depth: 0, indent: 0 });
  const open: OutlineNode[] = [];
  let previousLine = 0;
  for (const block of linesOf(text).map((line) => toNode(file, line))) {
    const last = open.at(-1);
    const follows = block.line === previousLine + 1 && block.kind === "text" && block.value === undefined;
    previousLine = block.line;
    if (last && follows && isListItem(last) && block.indent > last.indent && last.value !== "") {
      last.text += ` ${block.text}`;
      last.value &&= `${last.value} ${block.text}`;
      continue;
    }
    open.length = open.findLastIndex((outer) => holds(outer, block)) + 1;
    if (block.text === "") continue;
    (open.at(-1) ?? root).children.push(block);
    open.push(block);
  }
  return root;
}

/** Everything below a block, in the order of the file. */
export function blocksIn(block: OutlineNode, found: OutlineNode[] = []): OutlineNode[] {
  for (const child of block.children) {
    found.push(child);
    blocksIn(child, found);
  }
  return found;
}

/** A problem in a file, or in anything that was read from one of its lines. */
export function at({ file, line = 1 }: { file: string; line?: number }, message: string): Problem {
  return { file, line, message };
}

/** Enough of a user's text to find it again. */
export const excerpt = (text: string): string => `"${text.length > 120 ? `${text.slice(0, 119)}…` : text}"`;
