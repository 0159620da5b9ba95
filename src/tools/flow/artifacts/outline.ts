import { readField } from "../../../base/markdown/fields.ts";
import { type Line, readLines } from "../../../base/markdown/lines.ts";

/** A heading, a bullet, a line of text or a fenced block, with whatever is nested below it. */
export interface OutlineNode {
  text: string;
  file: string;
  line: number;
  /** Of a heading; otherwise 0. */
  depth: number;
  code: boolean;
  /** The two halves of `Name: value`. Without a label, the value is empty. */
  label: string | null;
  value: string;
  /** What it goes by as a field: the nameKey of its label, or else of its text. */
  key: string;
  children: OutlineNode[];
}

/** Names match in any case, and whatever the numbering, emoji or punctuation around them. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/\([^()]*\)|[^a-z]/g, "");

/** Any dash between spaces reads as a hyphen. In backticks it is part of a name or a command, and stays. */
const withPlainDashes = (text: string): string =>
  text.replace(/`[^`]*`|\s(?:[\u2010-\u2015\u2212\uff0d]|---?)\s/g, (found) => (found.startsWith("`") ? found : " - "));

function toNode(
  file: string,
  { text, number, depth, kind }: Pick<Line, "text" | "number" | "depth" | "kind">,
): OutlineNode {
  const code = kind === "fence";
  const written = code ? text.trim() : withPlainDashes(text.trim());
  const field = code ? null : readField(written);
  return {
    text: written,
    file,
    line: number,
    depth,
    code,
    label: field?.name ?? null,
    value: field?.value ?? "",
    key: code ? "" : nameKey(field?.name ?? written),
    children: [],
  };
}

/** An agent that prints an artifact often wraps all of it in a fence. */
function linesOf(text: string): Line[] {
  const lines = readLines(text).lines.filter(({ kind }) => kind !== "blank");
  const [only] = lines;
  if (lines.length !== 1 || only?.kind !== "fence") return lines;
  const inside = readLines(only.text).lines.filter(({ kind }) => kind !== "blank");
  return inside.map((line) => ({ ...line, number: line.number + only.number }));
}

const isListItem = ({ kind }: Line): boolean => kind === "bullet" || kind === "numbered" || kind === "box";
const awaitsValue = ({ label, value }: OutlineNode): boolean => label !== null && value === "";

function holds(outer: { line: Line; block: OutlineNode }, line: Line): boolean {
  if (outer.line.depth > 0) return line.depth === 0 || line.depth > outer.line.depth;
  if (line.depth > 0) return false;
  // A list needs no indent below a plain line such as "Files changed:".
  const introduces = outer.line.kind === "text" && awaitsValue(outer.block) && line.kind !== "text";
  return line.indent > outer.line.indent || introduces;
}

/** An artifact as a tree, by its headings and indents. */
export function outline({ file, text }: { file: string; text: string }): OutlineNode {
  const root = toNode(file, { text: "", number: 1, depth: 0, kind: "text" });
  const open: { line: Line; block: OutlineNode }[] = [];
  let previousLine = 0;
  for (const line of linesOf(text)) {
    const block = toNode(file, line);
    const last = open.at(-1);
    const follows = line.number === previousLine + 1 && line.kind === "text" && block.label === null;
    previousLine = line.number;
    if (last && follows && isListItem(last.line) && line.indent > last.line.indent && !awaitsValue(last.block)) {
      last.block.text += ` ${block.text}`;
      if (last.block.label !== null) last.block.value += ` ${block.text}`;
      continue;
    }
    for (let outer = open.at(-1); outer && !holds(outer, line); outer = open.at(-1)) open.pop();
    if (block.text === "") continue;
    (open.at(-1)?.block ?? root).children.push(block);
    open.push({ line, block });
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
