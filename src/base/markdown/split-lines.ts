/** A fenced block or an HTML comment: lines that say nothing as markdown. */
export interface Block {
  kind: "fence" | "comment";
  /** Offsets in the text. One that is never closed ends beyond it. */
  start: number;
  end: number;
}

/** A line of markdown, or a whole fenced block. HTML comments are left out. */
export interface Line {
  kind: "text" | "blank" | "heading" | "bullet" | "numbered" | "box" | "quote" | "fence";
  /** From 1. */
  number: number;
  /** Of the line's first character in the document. */
  offset: number;
  indent: number;
  /** Of a heading; otherwise 0. */
  depth: number;
  source: string;
  /** The source without its indent and marker, byte for byte. For a fence, the code. */
  text: string;
}

export interface Document {
  lines: Line[];
  /** A fence or comment that is never closed, and the rest of the text, which it hides. */
  unclosed?: { kind: Block["kind"]; line: number; hidden: string };
}

/** The indent and list marker of a line that may open a block. */
export const BEFORE_BLOCK = /^(?:\s*(?:[-*+]|\d{1,9}[.)])\s+|[ \t]*)(?=```|~~~|<!--)/;

export const mayDelimitBlock = (line: string): boolean => BEFORE_BLOCK.test(line) || line.includes("-->");

const MARKERS: [Line["kind"], RegExp][] = [
  ["box", /^(?:>\s*){0,8}(?:(?:[-*+•]|\d{1,9}[.)])\s*){1,8}\[[ xX\u00a0]\]\s+/],
  ["quote", /^>/],
  ["heading", /^#{1,6}(?:\s+|$)/],
  ["blank", /^(?:[-*_=][-*_= ]+[-*_=])?$/],
  ["bullet", /^[-*+•](?:\s+|$)/],
  ["numbered", /^\d{1,9}[.)]\s+/],
];

/** `blocks` come from `readLines`, which a text needs only if a line may delimit one. */
export function splitLines(text: string, blocks: Block[]): Document {
  const sources = text.split("\n");
  const lines: Line[] = [];
  const coming = blocks.toReversed();
  let offset = 0;
  let hiddenUntil = 0;

  for (const [index, source] of sources.entries()) {
    const number = index + 1;
    const block = (coming.at(-1)?.start ?? Infinity) < offset + source.length ? coming.pop() : undefined;
    if (block) {
      const below = text.slice(block.start, block.end).split("\n").slice(1);
      const closed = block.end <= text.length;
      const indent = new RegExp(`^\\s{0,${block.start - offset}}`);
      const code = (closed ? below.slice(0, -1) : below).map((line) => line.replace(indent, "")).join("\n");
      if (block.kind === "fence") lines.push({ ...readLine(source, number, offset), kind: "fence", text: code });
      if (!closed) return { lines, unclosed: { kind: block.kind, line: number, hidden: code } };
      const after = source.indexOf("-->") + 3;
      if (below.length === 0) lines.push(readLine(source.slice(after), number, offset + after));
      hiddenUntil = Math.max(hiddenUntil, number + below.length);
    } else if (number > hiddenUntil) {
      const previous = lines.at(-1);
      if (previous?.kind === "text" && /^\s*(?:===+|---+)\s*$/.test(source) && isAlone(lines)) {
        Object.assign(previous, { kind: "heading", depth: source.includes("=") ? 1 : 2 });
      }
      lines.push(readLine(source, number, offset));
      hiddenUntil = endOfInlineComment(sources, index);
    }
    offset += source.length + 1;
  }
  return { lines };
}

const isAlone = (lines: Line[]): boolean => (lines.at(-2)?.kind ?? "blank") === "blank";

function readLine(source: string, number: number, offset: number): Line {
  const trimmed = source.trim();
  const line = { number, offset, source, indent: Math.max(0, source.search(/\S/)), depth: 0 };
  for (const [kind, pattern] of MARKERS) {
    const marker = pattern.exec(trimmed)?.[0];
    if (marker === undefined) continue;
    const text = trimmed.slice(marker.length);
    if (kind !== "heading") return { ...line, kind, text };
    return { ...line, kind, text: text.replace(/\s#+$/, "").trim(), depth: marker.trim().length };
  }
  return { ...line, kind: "text", text: trimmed };
}

/** A comment that opens in the middle of a line may go on to later lines of its paragraph. */
function endOfInlineComment(sources: string[], index: number): number {
  const source = sources[index] ?? "";
  const opening = source.lastIndexOf(" <!--");
  if (opening === -1 || /-->|[`"']/.test(source.slice(opening))) return 0;
  for (let next = index + 1; sources[next]?.trim() && !sources[next]?.includes("<!--"); next++) {
    if (sources[next]?.includes("-->")) return next + 1;
  }
  return 0;
}
