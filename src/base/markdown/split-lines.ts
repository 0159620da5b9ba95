/** A fenced block or an HTML comment: lines that say nothing as markdown. */
export interface Block {
  kind: "fence" | "comment";
  /** Line numbers, from 1. */
  first: number;
  last: number;
  /** What is between the fences. */
  code: string;
  /** False if it runs to the end of the file. */
  closed: boolean;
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

export const MARKER_BEFORE_BLOCK = /^\s*(?:[-*+]|\d{1,9}[.)])\s+(?=```|~~~|<!--)/;

export const mayDelimitBlock = (line: string): boolean =>
  /^\s*(?:```|~~~|<!--)|-->/.test(line) || MARKER_BEFORE_BLOCK.test(line);

const MARKERS: [Line["kind"], RegExp][] = [
  ["box", /^(?:>\s*){0,8}(?:(?:[-*+•]|\d{1,9}[.)])\s*){1,8}\[[ xX\u00a0]\]\s+/],
  ["quote", /^>/],
  ["heading", /^#{1,6}(?:\s+|$)/],
  ["blank", /^(?:[-*_=][-*_= ]+[-*_=])?$/],
  ["bullet", /^[-*+•](?:\s+|$)/],
  ["numbered", /^\d{1,9}[.)]\s+/],
];

/** `blocks` come from `findBlocks`, which a text needs only if a line may delimit one. */
export function splitLines(text: string, blocks: Block[]): Line[] {
  const sources = text.split("\n");
  const blockAt = new Map(blocks.map((block) => [block.first, block]));
  const lines: Line[] = [];
  let offset = 0;
  let hiddenUntil = 0;

  for (const [index, source] of sources.entries()) {
    const number = index + 1;
    const block = blockAt.get(number);
    const previous = lines.at(-1);
    if (block?.kind === "fence") lines.push({ ...readLine(source, number, offset), kind: "fence", text: block.code });
    if (block?.kind === "comment" && block.first === block.last) {
      lines.push(readLine(source.slice(source.indexOf("-->") + 3), number, offset + source.indexOf("-->") + 3));
    }
    hiddenUntil = Math.max(hiddenUntil, block?.last ?? 0);

    if (number > hiddenUntil) {
      if (previous?.kind === "text" && /^\s*(?:===+|---+)\s*$/.test(source) && isAlone(lines)) {
        Object.assign(previous, { kind: "heading", depth: source.includes("=") ? 1 : 2 });
      }
      lines.push(readLine(source, number, offset));
      hiddenUntil = endOfInlineComment(sources, index);
    }
    offset += source.length + 1;
  }
  return lines;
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
