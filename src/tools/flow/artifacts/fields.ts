import type { Problem } from "../../../base/problem.ts";
import { at, blocksIn, excerpt, nameKey, type OutlineNode } from "./outline.ts";
import { isPlaceholder } from "./values.ts";

type FieldValue = Pick<OutlineNode, "text" | "file" | "line">;

/** The first heading that starts with one of the names. The title, as in `# TASK`, is the last resort. */
export function findSection(document: OutlineNode, ...names: string[]): OutlineNode | undefined {
  const keys = names.map(nameKey);
  const headings = blocksIn(document).filter(({ depth }) => depth > 0);
  const found = headings.filter(({ text }) => keys.some((key) => nameKey(text).startsWith(key)));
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

/** A field's value on its own line, if any, and then each line below it. */
export const valuesOf = (field: OutlineNode | undefined, below = field ? blocksIn(field) : []): FieldValue[] =>
  field?.value ? [{ text: field.value, file: field.file, line: field.line }, ...below] : below;

/** As valuesOf, without the remarks that are nested under each item. */
export const itemsOf = (field: OutlineNode | undefined): FieldValue[] => valuesOf(field, field?.children);

export const firstValue = (field: OutlineNode | undefined): string => valuesOf(field)[0]?.text ?? "";

export const joinValues = (values: FieldValue[]): string => values.map(({ text }) => text).join(" ");

export const textOf = (field: OutlineNode | undefined): string => joinValues(valuesOf(field));

export function placeholders(document: OutlineNode): Problem[] {
  return blocksIn(document)
    .filter((block) => !block.code && (isPlaceholder(block.text) || isPlaceholder(block.value ?? "")))
    .map((block) => at(block, `Template text is left: ${excerpt(block.text)}. Replace it.`));
}

/** Each of these sections must be there, with something in it. */
export function missingSections(document: OutlineNode, names: string[]): Problem[] {
  return names.flatMap((name) => {
    const section = findSection(document, name);
    if (!section) return at(document, `The section "${name}" is missing. Add "## ${name}".`);
    return valuesOf(section).length > 0 ? [] : at(section, `The section "${name}" is empty. Fill it in.`);
  });
}
