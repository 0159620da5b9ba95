import { diffArrays } from "diff";
import { visible } from "./contents.ts";
import { definitionsAround, endOf, indentOf } from "./definitions.ts";
import { maskPrivateKeys, maskSecrets } from "./secrets.ts";

/** Bounds the work on one file without a clock, which would make the prompt differ from run to run. */
const MAX_EDITS = 4000;
const MAX_CONTEXT_CHARS = 200;
const MAX_FUNCTION_LINES = 30;

/** Lines `from` up to `to`, counted from 0. */
type Span = Record<"from" | "to", number>;
export type Edit = Record<"removed" | "added", Span>;

/** Edits, and the lines of the new text that are shown with them. */
type Hunk = Span & { edits: Edit[] };

/** Compares two texts once. The result writes their hunks with any number of unchanged lines around each. */
export function compare(before: string[], after: string[]) {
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
  function hunks(context: number, wholeFunctions = false): string[] {
    const each = edits.map((edit): Hunk => {
      const { from, to } = edit.added;
      const whole = (wholeFunctions && shortFunctionAround(edit, before, after)) || edit.added;
      return {
        edits: [edit],
        from: Math.max(0, Math.min(from - context, whole.from)),
        to: Math.max(to + context, whole.to),
      };
    });
    return joinTouching(each).map((hunk) => writeHunk(hunk, oldLines, newLines));
  }
  return { edits, hunks };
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

function shortFunctionAround({ removed, added }: Edit, before: string[], after: string[]): Span | undefined {
  const first = (added.to > added.from ? after[added.from] : before[removed.from]) ?? "";
  const around = definitionsAround(after, added.from, indentOf(first), MAX_FUNCTION_LINES);
  const definition = around.find(({ kind }) => kind === "function");
  const to = definition && endOf(after, definition, MAX_FUNCTION_LINES);
  return definition && to ? { from: definition.at, to } : undefined;
}

function joinTouching(hunks: Hunk[]): Hunk[] {
  const joined: Hunk[] = [];
  for (let hunk of hunks) {
    for (let last = joined.at(-1); last && hunk.from <= last.to; last = joined.at(-1)) {
      joined.pop();
      for (const edit of hunk.edits) last.edits.push(edit);
      hunk = { edits: last.edits, from: Math.min(last.from, hunk.from), to: Math.max(last.to, hunk.to) };
    }
    joined.push(hunk);
  }
  return joined;
}

function writeHunk({ edits, from: start, to: end }: Hunk, before: string[], after: string[]): string {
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
  write(" ", after, { from: at, to: end });
  return lines.join("\n");
}

const safe = (line: string) => visible(maskSecrets(line));

function asContext(line: string): string {
  const masked = maskSecrets(line);
  return visible(masked.length > MAX_CONTEXT_CHARS ? `${masked.slice(0, MAX_CONTEXT_CHARS)}…` : masked);
}

const MAX_LOOK_BACK = 2000;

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
