import { UserError } from "../../base/problem.ts";
import { diskTree } from "../../change/local-trees.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { findCycleFiles } from "../../rules/cycles/find-files.ts";
import { RESERVED_IDS } from "../../rules/cycles/load-cycles.ts";
import { parseCycle } from "../../rules/cycles/parse-cycle.ts";
import { type CycleFields, cycleText } from "./cycle-text.ts";
import { isTaken, writeWhole } from "./write-whole.ts";

const WHEN_PLACEHOLDER = "<which changes call for this check, in plain English>";

export const saysWhen = ({ when, paths, every }: Partial<CycleFields>): boolean =>
  (when ?? paths ?? every) !== undefined;

/** A team that keeps all its cycles in the second folder gets a new one there too. */
export const folderFor = (files: { file: string }[]) =>
  CYCLE_FOLDERS.find((one) => files.some(({ file }) => file.startsWith(`${one}/`))) ?? CYCLE_FOLDERS[0];

/** The cycle is not `ready` while its `When:` is a placeholder. */
export async function createCycle(root: string, name: string, fields: Partial<CycleFields>) {
  const id = idOf(name);
  const { files } = await findCycleFiles(diskTree(root), CYCLE_FOLDERS);
  const exists = (file: string) => new UserError(`${file} exists already.`, "Edit it, or choose another name.");
  // On macOS and Windows, names that differ only in case are one file.
  const namesake = files.find((one) => one.id.toLowerCase() === id.toLowerCase());
  if (namesake) throw exists(namesake.file);

  const file = `${folderFor(files)}/${id}.md`;
  const title =
    fields.title ??
    id
      .replace(/^.*\//, "")
      .replace(/[-_]+/g, " ")
      .replace(/^./, (first) => first.toUpperCase());
  const ready = saysWhen(fields);
  const textWith = (when: string) => cycleText({ ...fields, title, when: ready ? fields.when : when });

  const { problems } = await parseCycle(id, file, textWith("always"));
  if (problems[0])
    throw new UserError(
      `Nothing was written, since the cycle would have a problem:`,
      problems[0].message.replace(/(?<=\.) (?:Until then|The default).*/, ""),
    );
  if (isTaken(root, file)) throw exists(file);
  writeWhole(root, new Map([[file, textWith(WHEN_PLACEHOLDER)]]));
  return { id, file, ready };
}

function idOf(name: string): string {
  const id = name.trim().replace(/\.md$/i, "").normalize();
  if (id.split("/").some((part) => part === "" || part.startsWith(".") || /[\\\p{Cc}]/u.test(part))) {
    throw new UserError(`"${name}" cannot be a cycle's name.`, "Use a name such as checkout or web/login.");
  }
  if (RESERVED_IDS.includes(id.toLowerCase()) || /(?:^|\/)readme$/i.test(id)) {
    throw new UserError(`The name "${id}" has another meaning to Verify Cycles.`, "Choose another.");
  }
  return id;
}
