import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A markdown file of the folder's templates/, with a value for each {{name}}. The build copies them to the command. */
export function fillTemplateIn(folder: string, name: string, values: Record<string, unknown>): string {
  const template = readFileSync(join(folder, "templates", `${name}.md`), "utf8");
  return template.replace(/\{\{(\w+)\}\}/g, (_, slot: string) => String(values[slot]));
}
