import { readField } from "../../base/markdown/fields.ts";
import type { Line } from "../../base/markdown/split-lines.ts";
import { type Fault, holdsCommand, LABELS, type LabelName } from "./cycle.ts";
import { isEverydayUse } from "./everyday-words.ts";
import { joinValues, readBelow } from "./label-value.ts";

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

/** In an example or a numbered step, these would run something or check less. */
const startsCheck = (name: LabelName) => holdsCommand(name) || name === "Check" || name === "Required";

const INTRODUCES_EXAMPLE = /^<pre>$|^(?=.*:$).*\b(?:example|debug|e\.g\.|by hand|manually)|^(?:examples?|debugging)$/i;

const example = (name: LabelName) =>
  `This "${name}:" may be an example, so it is not used. Move it beside the other labels, or into a code fence.`;
const leftOut = (name: LabelName) =>
  `This line is not read as part of "${name}:". Give it a "${name}:" of its own, or join the lines. If it is a remark, make it a paragraph.`;

/** The labels, what is in doubt around them, and the lines that are left as prose. */
export function findLabels(lines: Line[], inFrontMatter: boolean): { labels: Label[]; faults: Fault[]; prose: Line[] } {
  const labelled = lines.flatMap((line, index) => {
    const field = fieldOn(line);
    const name = field && labelNamed(field.name);
    if (!name) return [];
    const inline = withoutComment(field.value).replace(/^[|>][-+]?$/, "");
    const next = lines.slice(index + 1, index + 3).find(({ kind }) => kind !== "blank");
    return isEverydayUse(name, inline, next?.text ?? "") ? [] : [{ name, label: line, inline, index }];
  });
  const title = lines.find((line) => line.kind === "heading");
  const isTitle = title?.depth === 1 && !labelled.some(({ label }) => label.depth === 1 && label !== title);
  // "2. Check: the total is right" is a step for a person, unless the file numbers its other labels too.
  const numbersLabels = labelled.some(({ name, label }) => label.kind === "numbered" && !startsCheck(name));
  const margin = inFrontMatter ? 0 : labelled.reduce((least, { label }) => Math.min(least, label.indent), Infinity);
  const hasPlainLabels = inFrontMatter || labelled.some(({ label }) => label.depth === 0);

  const labels: Label[] = [];
  const faults: Fault[] = [];
  const used = new Set<Line>();
  const isProse = (line: Line) => line.kind !== "blank" && line !== title && !used.has(line);
  for (const [position, start] of labelled.entries()) {
    const { name, label, inline, index } = start;
    if ((label === title && isTitle) || (label.kind === "numbered" && !numbersLabels)) continue;
    const following = lines.slice(index + 1, labelled[position + 1]?.index);
    const { below, stray } = readBelow(start, following);
    // A bare "Check:" above a list or a sentence introduces things for a person to check.
    if (name === "Check" && !inline && introducesProse(following, below)) continue;
    // These are everyday words, which also head a section or a list.
    if (!inline && (name === "Required" || name === "Retries" || (name === "Local" && label.depth > 0))) continue;

    const intro = lines.slice(labelled[position - 1]?.index ?? 0, index).findLast(isProse);
    const setApart =
      intro !== undefined && (label.indent > margin || (label.depth === 0 && INTRODUCES_EXAMPLE.test(intro.text)));
    const commentedOut = label.depth === 1 && inline !== "" && hasPlainLabels;
    if (startsCheck(name) && (setApart || commentedOut)) {
      // It stays prose, so a label right below it is part of the same example.
      faults.push({ line: label.number, about: name, message: example(name) });
      continue;
    }
    labels.push({ name, line: label.number, values: joinValues(start, below) });
    // An empty label has a warning of its own, and a model reads all that is near `When:`.
    const mayGoOn = /Run|Local|Check|Paths|Approvers|Fails-before/.test(name) && (inline !== "" || below.length > 0);
    if (stray && mayGoOn) faults.push({ line: stray.number, about: name, message: leftOut(name) });
    // `When:` takes in any line below it, so those lines must still be searched for near misses.
    const end = (name === "When" ? label : (below.at(-1) ?? label)).number;
    for (const line of [label, ...following]) if (line.number <= end) used.add(line);
  }
  return { labels, faults, prose: lines.filter((line) => !used.has(line)) };
}

function withoutComment(value: string): string {
  const start = ` ${value}`.lastIndexOf(" <!--");
  const trailing = start !== -1 && (value.endsWith("-->") || !/-->|[`"']/.test(value.slice(start)));
  return trailing ? value.slice(0, start).trim() : value;
}

function introducesProse(following: Line[], below: Line[]): boolean {
  const [only, ...more] = below;
  if (more.length > 0) return below.some(({ text }) => /\s/.test(text) && !text.startsWith("`"));
  if (only) return /^\p{Lu}\S*\s.*[.:]$/su.test(only.text);
  return following.slice(0, 3).some(({ kind }) => kind === "box");
}
