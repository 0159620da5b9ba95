// Changes to YAML by position, so that every other byte stays.

import { isMap, isNode, isScalar, isSeq, type Node, type Pair, stringify } from "yaml";

export interface Edit {
  from: number;
  to: number;
  /** With \n line ends. */
  text: string;
}

export type Entry = Pair<Node, Node>;

export const entryOf = (map: unknown, key: string): Entry | undefined =>
  isMap<Node, Node>(map) ? map.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;

export const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;
export const endOf = (node: unknown): number => (isNode(node) && node.range?.[1]) || 0;
const lineStart = (source: string, at: number) => source.lastIndexOf("\n", at - 1) + 1;
export const indentOf = (source: string, node: unknown): string =>
  " ".repeat(startOf(node) - lineStart(source, startOf(node)));

/** New lines below the line on which a node ends. */
export function linesAfter(source: string, node: unknown, lines: string[]): Edit {
  const last = source.slice(0, endOf(isSeq(node) && !node.flow ? node.items.at(-1) : node)).trimEnd().length;
  const at = last + source.slice(last).search(/\r?\n|$/);
  return { from: at, to: at, text: lines.map((line) => `\n${line}`).join("") };
}

export const replace = (node: unknown, text: string): Edit => ({ from: startOf(node), to: endOf(node), text });

/** Adds items to a list in the style that it has. `old` is what it holds, for when it is a word or an alias. */
export function addItems(source: string, list: Node | null, old: string[], items: string[]): Edit {
  const last = isSeq(list) ? list.items.at(-1) : undefined;
  if (!isSeq(list) || !last) {
    const own = isScalar(list) && old.length === 1 ? [source.slice(startOf(list), endOf(list))] : old;
    return replace(list, `[${[...own, ...items].join(", ")}]`);
  }
  if (list.flow) return { from: endOf(last), to: endOf(last), text: items.map((item) => `, ${item}`).join("") };
  return linesAfter(
    source,
    list,
    items.map((item) => `${indentOf(source, list)}- ${item}`),
  );
}

/** On one line, in the quotes that `like` has, or in those that it needs. */
export function scalarText(value: string, like?: unknown): string {
  const type = isScalar(like) && like.type?.startsWith("QUOTE") ? like.type : "PLAIN";
  return stringify(value, { defaultStringType: type, lineWidth: 0 }).trimEnd();
}

export function applyEdits(source: string, edits: Edit[]): string {
  const lineEnd = /\r?\n/.exec(source)?.[0] ?? "\n";
  return edits
    .toSorted((a, b) => a.from - b.from)
    .reduceRight(
      (text, edit) => text.slice(0, edit.from) + edit.text.replaceAll("\n", lineEnd) + text.slice(edit.to),
      source,
    );
}
