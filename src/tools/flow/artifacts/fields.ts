import type { Problem } from "../../../base/problem.ts";
import { blocksIn, nameKey, type OutlineNode } from "./outline.ts";
import { isPlaceholder } from "./values.ts";

export interface Value {
  text: string;
  line: number;
}

/** The first heading that starts with one of the names. The title, as in `# TASK`, is the last resort. */
export function findSection(document: OutlineNode, ...names: string[]): OutlineNode | undefined {
  const keys = names.map(nameKey);
  const found = blocksIn(document).filter(
    (block) => block.depth > 0 && keys.some((key) => nameKey(block.text).startsWith(key)),
  );
  const below = found.filter((block) => block.depth > 1).sort((a, b) => a.depth - b.depth);
  return below[0] ?? found.find((block) => !block.children.some((child) => child.depth > 0));
}

/** A field is `Name: value`, or a subheading or bullet that is just the name. */
export const isField = (block: OutlineNode, ...names: string[]): boolean => names.map(nameKey).includes(block.key);

/** The least deeply nested field of one of these names. */
export function findField(within: OutlineNode | undefined, ...names: string[]): OutlineNode | undefined {
  const keys = names.map(nameKey);
  for (let level = within?.children ?? []; level.length > 0; level = level.flatMap((block) => block.children)) {
    const found = level.find(({ key }) => keys.includes(key));
    if (found) return found;
  }
  return undefined;
}

const withOwnValue = ({ value, line }: OutlineNode, below: Value[]): Value[] =>
  value === "" ? below : [{ text: value, line }, ...below];

/** A field's value on its own line, if any, and then each line below it. */
export const valuesOf = (field: OutlineNode | undefined): Value[] =>
  field ? withOwnValue(field, blocksIn(field)) : [];

/** As valuesOf, without the remarks that are nested under each item. */
export const itemsOf = (field: OutlineNode | undefined): Value[] => (field ? withOwnValue(field, field.children) : []);

export const firstValue = (field: OutlineNode | undefined): string => valuesOf(field)[0]?.text ?? "";

export const joinValues = (values: Value[]): string => values.map(({ text }) => text).join(" ");

export function placeholders(file: string, document: OutlineNode): Problem[] {
  return blocksIn(document)
    .filter((block) => !block.code && (isPlaceholder(block.text) || isPlaceholder(block.value)))
    .map(({ line, text }) => ({ file, line, message: `Template text is left: ${excerpt(text)}. Replace it.` }));
}

/** Enough of a user's text to find it again. */
export const excerpt = (text: string): string => `"${text.length > 120 ? `${text.slice(0, 119)}…` : text}"`;

/** Each of these sections must be there, with something in it. */
export function missingSections(file: string, document: OutlineNode, names: string[]): Problem[] {
  return names.flatMap((name) => {
    const section = findSection(document, name);
    if (!section) return { file, line: 1, message: `The section "${name}" is missing. Add "## ${name}".` };
    if (valuesOf(section).length > 0) return [];
    return { file, line: section.line, message: `The section "${name}" is empty. Fill it in.` };
  });
}
