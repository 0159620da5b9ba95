// Edits to a workflow as data, so that each can be made, checked, or told to a person.

import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isScalar, isSeq, type Node, parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { readYaml } from "../../base/yaml.ts";
import {
  addItems,
  applyEdits,
  type Edit,
  endOf,
  entryOf,
  indentOf,
  linesAfter,
  replace,
  startOf,
} from "./edit-yaml.ts";

export type Path = (string | number)[];

export type Patch = { path: Path } & (
  | { kind: "set"; yaml: string }
  | { kind: "remove" }
  | { kind: "add"; items: string[] }
  /** Part of an expression, however its lines are broken. */
  | { kind: "swap"; from: string; to: string }
  /** One item of a list, as its lines without indent. */
  | { kind: "insert"; at: number; yaml: string }
);

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

const lineStart = (source: string, at: number) => source.lastIndexOf("\n", at - 1) + 1;
const indented = (yaml: string, indent: string) => yaml.split("\n").map((line) => indent + line);

function setEntry(source: string, map: unknown, key: string, yaml: string): Edit | undefined {
  const [entry, last] = [entryOf(map, key), isMap<Node, Node>(map) ? map.items.at(-1) : undefined];
  if (entry) return replace(entry.value, yaml);
  if (!isMap(map) || !last) return undefined;
  if (map.flow) return { from: endOf(last.value), to: endOf(last.value), text: `, ${key}: ${yaml}` };
  const end = endOf(last.value) > startOf(last.value) ? last.value : last.key;
  return linesAfter(source, end, [`${indentOf(source, last.key)}${key}: ${yaml}`.trimEnd()]);
}

function swapWords(source: string, node: unknown, from: string, to: string): Edit | undefined {
  const words = from.split(/\s+/).map((word) => word.replace(/[^\w]/g, "\\$&"));
  const found = new RegExp(words.join("\\s+")).exec(source.slice(startOf(node), endOf(node)));
  if (!found || !isScalar(node)) return undefined;
  const at = startOf(node) + found.index;
  const indent = /^ */.exec(source.slice(lineStart(source, at)))?.[0];
  const text = node.type?.startsWith("BLOCK") ? to.replaceAll("\n", `\n${indent}`) : oneLine(to);
  return { from: at, to: at + found[0].length, text };
}

function editFor(source: string, document: Document, patch: Patch): Edit | undefined {
  const [node, parent] = [patch.path, patch.path.slice(0, -1)].map((path) => document.getIn(path, true) as Node);
  const key = String(patch.path.at(-1));
  if (patch.kind === "set") return setEntry(source, parent, key, patch.yaml);
  if (!node) return undefined;
  if (patch.kind === "swap") return swapWords(source, node, patch.from, patch.to);
  if (patch.kind === "add") return addItems(source, node, [node.toJSON()].flat(), patch.items);
  if (patch.kind === "remove") {
    const before = source.slice(0, lineStart(source, startOf(entryOf(parent, key)?.key))).replace(/\r?\n$/, "");
    return { ...linesAfter(source, node, []), from: before.length };
  }
  if (!isSeq(node)) return undefined;
  const lines = indented(patch.yaml, indentOf(source, node));
  if (patch.at > 0) return linesAfter(source, node.items[patch.at - 1], lines);
  const first = lineStart(source, startOf(node));
  return { from: first, to: first, text: `${lines.join("\n")}\n` };
}

function valueAfter(old: unknown, patch: Patch): unknown {
  if (patch.kind === "remove") return undefined;
  if (patch.kind === "set") return parse(patch.yaml);
  if (patch.kind === "add") return [old, patch.items.map((item): unknown => parse(item))].flat();
  if (patch.kind === "swap") return String(old).replace(oneLine(patch.from), () => patch.to);
  return (old as unknown[]).toSpliced(patch.at, 0, ...(parse(patch.yaml) as unknown[]));
}

/** With no part shared through an anchor, and each text on one line. */
const plain = (data: unknown): Record<string, unknown> =>
  JSON.parse(JSON.stringify(data), (_, value: unknown) => (typeof value === "string" ? oneLine(value) : value));

/** Null unless the new text says what the patch asks for, and all else as before. */
export function applyPatch(source: string, patch: Patch): string | null {
  const patched = attempt(() => {
    const { document } = readYaml(source, "core");
    const edit = editFor(source, document, patch);
    if (!edit) return null;
    const wanted = plain(document.toJS());
    const parent = patch.path.slice(0, -1).reduce((at, key) => at[key] as typeof at, wanted);
    const key = String(patch.path.at(-1));
    parent[key] = valueAfter(parent[key], patch);
    const text = applyEdits(source, [edit]);
    const after = readYaml(text, "core");
    return after.errors.length === 0 && isDeepStrictEqual(plain(after.document.toJS()), plain(wanted)) ? text : null;
  });
  return patched ?? null;
}

/** What a person would do instead. */
export function linesByHand(patch: Patch): string[] {
  const [place, key] = [patch.path.join("."), patch.path.at(-1)];
  const told = (sentence: string, yaml: string) => [sentence, ...indented(yaml.trimEnd(), "  ")];
  if (patch.kind === "remove") return [`Remove ${place}.`];
  if (patch.kind === "set") return told(`In ${patch.path.slice(0, -1).join(".")}, set:`, `${key}: ${patch.yaml}`);
  if (patch.kind === "add") return told(`Add to ${place}:`, patch.items.join(", "));
  if (patch.kind === "swap") return [...told(`In ${place}, in place of:`, patch.from), ...told("write:", patch.to)];
  return told(`In ${place}, add as step ${patch.at + 1}:`, patch.yaml);
}
