import { plain, readField } from "../../base/markdown/fields.ts";
import type { Line } from "../../base/markdown/split-lines.ts";

export const LABELS = ["When", "Run", "Paths", "Timeout", "Check", "Approvers", "Every"] as const;
export type LabelName = (typeof LABELS)[number];

export interface Label {
  name: LabelName;
  line: number;
  /** One for the label's own line, and one for each list item or fenced block that belongs to it. */
  values: string[];
}

export const labelNamed = (name: string): LabelName | undefined =>
  LABELS.find((label) => label.toLowerCase() === name.toLowerCase());

/** The `Name: value` on a line, whatever the name. A heading or a bold word alone needs no colon. */
export function fieldOn({ kind, text }: Line): { name: string; value: string } | null {
  if (kind !== "text" && kind !== "heading" && kind !== "bullet" && kind !== "numbered") return null;
  const bare = kind === "heading" || /^(\*\*|__)\w+\1$/.test(text);
  return readField(text) ?? (bare ? readField(`${text}:`) : null);
}

const labelOn = (line: Line): LabelName | undefined => labelNamed(fieldOn(line)?.name ?? "");

/** The labels, and the lines that are left as prose. */
export function findLabels(lines: Line[]): { labels: Label[]; prose: Line[] } {
  const labelled = lines.filter(labelOn);
  const title = lines.find((line) => line.kind === "heading");
  const isTitle = title?.depth === 1 && !labelled.some((line) => line.depth === 1 && line !== title);
  // "2. Check: the total is right" is a step for a person, unless the file numbers its other labels too.
  const numbersLabels = labelled.some((line) => line.kind === "numbered" && !/Run|Check/.test(labelOn(line) ?? ""));

  const labels: Label[] = [];
  const used = new Set<Line>();
  for (const [index, line] of lines.entries()) {
    const name = labelOn(line);
    if (!name || (line === title && isTitle) || (line.kind === "numbered" && !numbersLabels)) continue;
    const inline = withoutComment(fieldOn(line)?.value ?? "").replace(/^[|>][-+]?$/, "");
    const below = linesBelow(lines, index, name, inline);
    // A bare "Check:" above a list or a sentence introduces things for a person to check.
    if (name === "Check" && !inline && introducesProse(lines, index, below)) continue;
    labels.push({ name, line: line.number, values: joinValues(name, inline, below) });
    // `When:` takes in any line below it, so those lines must still be searched for near misses.
    for (const taken of name === "When" ? [line] : [line, ...below]) used.add(taken);
  }
  return { labels, prose: lines.filter((line) => !used.has(line)) };
}

function withoutComment(value: string): string {
  const start = ` ${value}`.lastIndexOf(" <!--");
  const trailing = start !== -1 && (value.endsWith("-->") || !/-->|[`"']/.test(value.slice(start)));
  return trailing ? value.slice(0, start).trim() : value;
}

function introducesProse(lines: Line[], index: number, below: Line[]): boolean {
  const [only, ...more] = below;
  if (more.length > 0) return below.some(({ text }) => /\s/.test(text) && !text.startsWith("`"));
  if (only) return /^\p{Lu}.*\s.*[.:]$/su.test(only.text);
  return lines.slice(index + 1, index + 4).some(({ kind }) => kind === "box");
}

/** A value that ends like this goes on in the next line. */
const UNFINISHED: Partial<Record<LabelName, RegExp>> = {
  When: /^/,
  Run: /(?:\\|&&|\|)$/,
  Paths: /,$/,
  Approvers: /,$/,
};

function linesBelow(lines: Line[], index: number, name: LabelName, inline: string): Line[] {
  const label = lines[index];
  const below: Line[] = [];
  let afterGap = false;
  for (let next = index + 1; label && next < lines.length; next++) {
    const line = lines[next];
    if (!line || labelOn(line)) break;
    if (line.kind === "blank") {
      afterGap = true;
      continue;
    }
    if (!belongs(line, { name, label, inline, last: below.at(-1), afterGap })) break;
    below.push(line);
    afterGap = false;
  }
  return below;
}

interface Place {
  name: LabelName;
  label: Line;
  inline: string;
  last: Line | undefined;
  afterGap: boolean;
}

function belongs(line: Line, { name, label, inline, last, afterGap }: Place): boolean {
  const before = last?.text ?? inline;
  const awaited = before === "" || before.endsWith(":");
  if (line.kind === "fence") return awaited || (name === "Run" && last?.kind === "fence");
  if (last?.kind === "fence" || (name === "When" && /^always\.?$/i.test(plain(inline)))) return false;

  if (line.kind === "bullet" || line.kind === "numbered") {
    if ((label.kind === "bullet" || label.kind === "numbered") && line.indent <= label.indent) return false;
    if (awaited || last?.kind === line.kind) return true;
    return line.kind === "bullet" && (name === "When" || (name === "Paths" && !afterGap));
  }
  if (line.kind !== "text") return false;
  // The paragraph after an empty label is prose, and must not be run.
  if (afterGap) return awaited && (label.kind === "heading" || line.indent > label.indent || /^`.*`$/.test(line.text));
  if (/^[\p{L}]+$/u.test(readField(line.text)?.name ?? "") && /^\W*\p{Lu}/u.test(line.text)) return false;
  return !inline || (UNFINISHED[name]?.test(before) ?? false);
}

function joinValues(name: LabelName, inline: string, below: Line[]): string[] {
  const values = inline ? [[inline]] : [];
  for (const { kind, text, source } of below) {
    const value = values.at(-1);
    const before = value?.at(-1) ?? "";
    // "Run: these two:" only introduces what follows.
    if (name === "Run" && before.endsWith(":") && kind !== "text") values.pop();
    if (kind === "text" && value && name === "When") value.push(text);
    // Lines of one script share a shell, so that `cd` and `if` work.
    else if (kind === "text" && value && name === "Run" && !before.endsWith("`")) value.push(source);
    else values.push([text.trim()]);
  }
  return values.map((value) => value.join("\n"));
}
