// Which lines below a label are part of its value.
import { readField, withoutMarks } from "../../base/markdown/fields.ts";
import type { Line } from "../../base/markdown/split-lines.ts";
import { holdsCommand, type LabelName } from "./cycle.ts";

export interface Start {
  name: LabelName;
  label: Line;
  /** What follows the colon. */
  inline: string;
}

interface Place extends Start {
  last: Line | undefined;
  afterGap: boolean;
}

/** A value that ends like this goes on in the next line. */
const UNFINISHED: Partial<Record<LabelName, RegExp>> = {
  When: /^/,
  Run: /(?:\\|&&|\|)$/,
  Local: /(?:\\|&&|\|)$/,
  Paths: /,$/,
  Approvers: /,$/,
  Report: /,$/,
  Show: /,$/,
  "Fails-before": /,$/,
};
/** A line that can only be the rest of a command. A table's row ends with a bar too. */
const REST_OF_COMMAND = /^(?:&&|\|\|?)\s.*[^|]$/s;

const isItem = ({ kind }: Line): boolean => kind === "bullet" || kind === "numbered";

/** It starts or ends as prose does, and as commands and globs do not. */
const isSentence = (text: string): boolean =>
  /^[*_"“([\p{So}\uFE0F ]{0,4}(?:\p{Lu}[\p{L}'’-]*[*_]{0,2}(?:[\s,:]|[.!?]$)|\p{Lo})|^<\/?\w|^!?\[.*\]\(/u.test(text) ||
  (/[\p{L}`)][.!?:]$/u.test(text) && /\s/.test(text));

/** `following` are the lines up to the next label. A `stray` was not taken, but may have been meant for this label. */
export function readBelow(start: Start, following: Line[]): { below: Line[]; stray?: Line } {
  const below: Line[] = [];
  const place: Place = { ...start, last: undefined, afterGap: false };
  let [taken, afterComment] = [0, false];
  for (const [index, line] of following.entries()) {
    const inList = (!start.inline || place.last) && (!place.afterGap || line.indent > start.label.indent);
    if (line.kind === "blank") place.afterGap = true;
    // To markdown `# tests` is a heading. Amid a list it is a comment, as in YAML.
    else if (inList && (line.kind === "heading" || line.text.startsWith("// "))) afterComment = true;
    else if (!belongs(line, place) || (afterComment && (line.kind === "fence" || isSentence(line.text)))) break;
    else {
      below.push(line);
      [place.last, place.afterGap, afterComment, taken] = [line, false, false, index + 1];
    }
  }
  const rest = following.slice(taken).filter(({ kind }) => kind !== "blank");
  place.afterGap = following[taken]?.kind === "blank";
  return { below, stray: rest[0] && mayBelong(rest[0], place) ? rest[0] : findResumption(rest, below, place) };
}

function belongs(line: Line, { name, label, inline, last, afterGap }: Place): boolean {
  const before = last?.text ?? inline;
  const awaited = before === "" || before.endsWith(":");
  if (line.kind === "fence") return awaited || (holdsCommand(name) && last?.kind === "fence");
  if (last?.kind === "fence" || (name === "When" && /^always\.?$/i.test(withoutMarks(inline)))) return false;

  if (isItem(line)) {
    if (isItem(label) && line.indent <= label.indent) return false;
    if (awaited || last?.kind === line.kind) return true;
    return line.kind === "bullet" && (name === "When" || (name === "Paths" && !afterGap));
  }
  if (line.kind !== "text") return false;
  if (holdsCommand(name) && inline && REST_OF_COMMAND.test(line.text)) return true;
  // The paragraph after an empty label is prose, and must not be run.
  if (afterGap) return awaited && (label.kind === "heading" || line.indent > label.indent || /^`.*`$/.test(line.text));
  if (/^[\p{L}]+$/u.test(readField(line.text)?.name ?? "") && /^\W*\p{Lu}/u.test(line.text)) return false;
  return !inline || (UNFINISHED[name]?.test(before) ?? false);
}

/** It is indented below the label, or touches it and is no sentence. */
function mayBelong(line: Line, { name, label, afterGap }: Place): boolean {
  if (line.kind === "box" || line.kind === "heading") return false;
  if (line.kind === "fence") return !afterGap;
  const isProse = isSentence(line.text.trim()) || /^[\w-]+:(?:\s|$)/.test(line.text);
  if (line.indent > label.indent) return !isProse || (!afterGap && line.kind === "text" && !readField(line.text));
  return !isProse && (!afterGap || (name === "Paths" && looksLikeGlob(line.text)));
}

const looksLikeGlob = (text: string): boolean => /^[^\s:]+$/.test(text) && /[/*]/.test(text);

/** Where the label's list seems to go on, after the first of `rest` has broken it off. */
function findResumption(rest: Line[], below: Line[], { name, label, afterGap }: Place): Line | undefined {
  const item = below.find((line) => isItem(line) || (line.kind === "text" && line.indent > label.indent));
  const section = rest.findIndex(({ depth }, index) => index > 0 && depth > 1);
  const isAside = rest[0]?.depth === 1 || (rest[0]?.depth === 0 && !afterGap);
  return rest
    .slice(1, section === -1 ? undefined : section)
    .filter(({ kind, indent }) => kind === item?.kind && indent === item.indent)
    .find(({ text }) => (isAside && !isSentence(text)) || (name === "Paths" && looksLikeGlob(text)));
}

export function joinValues({ name, inline }: Start, below: Line[]): string[] {
  const values = inline ? [[inline]] : [];
  for (const { kind, text, source } of below) {
    const value = values.at(-1);
    const before = value?.at(-1) ?? "";
    // "Run: these two:" only introduces what follows.
    if (holdsCommand(name) && before.endsWith(":") && kind !== "text") values.pop();
    // Lines of one script share a shell, so that `cd` and `if` work.
    const isCommand = holdsCommand(name) && kind === "text";
    const lacksBackslash = isCommand && inline && REST_OF_COMMAND.test(text) && !before.endsWith("\\");
    if (value && name === "When" && kind === "text") value.push(text);
    else if (value && lacksBackslash) value.splice(-1, 1, `${before} \\`, source);
    else if (value && isCommand && !before.endsWith("`")) value.push(source);
    else values.push([text.trim()]);
  }
  return values.map((value) => value.join("\n"));
}
