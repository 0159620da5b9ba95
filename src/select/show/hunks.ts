import { diffArrays } from "diff";
import { visible } from "./contents.ts";
import { maskPrivateKeys, maskSecrets } from "./secrets.ts";

/** Bounds the work on one file without a clock, which would make the prompt differ from run to run. */
const MAX_EDITS = 4000;
const MAX_CONTEXT_CHARS = 200;

/** Lines `from` up to `to`, counted from 0. */
type Span = Record<"from" | "to", number>;
type Edit = Record<"removed" | "added", Span>;

/** Compares two texts once. The result writes their hunks with any number of unchanged lines around each. */
export function compare(before: string[], after: string[]): (context: number) => string[] {
  const edits = findEdits(before, after);
  const oldLines = maskPrivateKeys(before);
  const newLines = maskPrivateKeys(after);
  // A line that only the old text shows to be part of a key must not go out as context.
  for (const [index, edit] of [...edits, { removed: atEnd(before), added: atEnd(after) }].entries()) {
    const shift = edit.removed.from - edit.added.from;
    for (let at = edits[index - 1]?.added.to ?? 0; at < edit.added.from; at++) {
      if (newLines[at] === after[at]) newLines[at] = oldLines[at + shift] ?? "";
    }
  }
  return (context) => group(edits, context).map((hunk) => writeHunk(hunk, oldLines, newLines, context));
}

const atEnd = ({ length }: string[]): Span => ({ from: length, to: length });

function findEdits(before: string[], after: string[]): Edit[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const whole = { removed: { from: head, to: before.length - tail }, added: { from: head, to: after.length - tail } };

  const parts = diffArrays(before.slice(head, whole.removed.to), after.slice(head, whole.added.to), {
    maxEditLength: MAX_EDITS,
  });
  if (!parts) return [whole];

  const edits: Edit[] = [];
  let oldAt = head;
  let newAt = head;
  for (const { added, removed, count } of parts) {
    const edit = { removed: { from: oldAt, to: oldAt }, added: { from: newAt, to: newAt } };
    if (!added) edit.removed.to = oldAt += count;
    if (!removed) edit.added.to = newAt += count;
    if (added || removed) edits.push(edit);
  }
  return edits;
}

function group(edits: Edit[], context: number): Edit[][] {
  const hunks: Edit[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const edit of edits) {
    if (edit.added.from - end > 2 * context) hunks.push([]);
    hunks.at(-1)?.push(edit);
    end = edit.added.to;
  }
  return hunks;
}

function writeHunk(edits: Edit[], before: string[], after: string[], context: number): string {
  const start = Math.max(0, (edits[0]?.added.from ?? 0) - context);
  const lines = [["@@", ...enclosing(after, start)].join(" ")];
  const write = (sign: string, source: string[], { from, to }: Span) => {
    for (const line of source.slice(from, to)) lines.push(sign + (sign === " " ? asContext(line) : safe(line)));
  };
  let at = start;
  for (const { removed, added } of edits) {
    write(" ", after, { from: at, to: added.from });
    write("-", before, removed);
    write("+", after, added);
    at = added.to;
  }
  write(" ", after, { from: at, to: at + context });
  return lines.join("\n");
}

const safe = (line: string) => visible(maskSecrets(line));

function asContext(line: string): string {
  const masked = maskSecrets(line);
  return visible(masked.length > MAX_CONTEXT_CHARS ? `${masked.slice(0, MAX_CONTEXT_CHARS)}…` : masked);
}

const MAX_LOOK_BACK = 2000;
const indentOf = (line: string) => line.search(/\S/);

/** The outermost lines above a hunk that are indented less than it: in most languages, its class and function. */
function enclosing(lines: string[], start: number): string[] {
  const found: string[] = [];
  let indent = indentOf(lines.slice(start, start + 5).find((line) => line.trim()) ?? "");
  for (let at = start - 1; indent > 0 && at >= Math.max(0, start - MAX_LOOK_BACK); at--) {
    const line = lines[at] ?? "";
    if (indentOf(line) >= indent || !/^\s*[\w"'<.$[-]/.test(line)) continue;
    indent = indentOf(line);
    found.unshift(line.trim());
  }
  return found.slice(0, 2).map((line, index) => `${index === 0 ? "in" : ">"} ${asContext(line)}`);
}
