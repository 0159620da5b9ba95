import { decodeText, lostCharacters, NOT_TEXT, SAVE_AS_UTF8 } from "../../base/decode.ts";
import { mayDelimitBlock } from "../../base/markdown/split-lines.ts";
import { Outage, type Problem, UserError } from "../../base/problem.ts";
import type { Tree } from "../../change/tree.ts";
import { CYCLE_FOLDERS, type CycleSet } from "./cycle.ts";
import { type CycleFile, findCycleFiles } from "./find-files.ts";
import { parseCycle } from "./parse-cycle.ts";

const MAX_BYTES = 256 * 1024;
const MAX_TOTAL_BYTES = 8 * 1024 * 1024;
const MAX_BLOCK_LINES = 1000;
const MOVE_TEXT = "Move long text to another file, and link to it.";

/** The built-in checklist, and the words that follow `/verify`. */
export const RESERVED_IDS = ["review", "all", "approve", "reject", "waive", "override", "allow"];

/** What is wrong in the user's files. Any other error is thrown on. */
export function asProblem(error: unknown): Problem {
  if (!(error instanceof UserError) || error instanceof Outage) throw error;
  return { file: "", line: 0, message: error.message };
}

/** Throws a UserError past a limit, or if a file cannot be read and `unreadable` is not there to take note of it. */
export async function loadCycles(tree: Tree, folders = CYCLE_FOLDERS, unreadable?: Problem[]): Promise<CycleSet> {
  const found = await findCycleFiles(tree, folders);
  if (found.files.reduce((total, { size }) => total + (size > MAX_BYTES ? 0 : size), 0) > MAX_TOTAL_BYTES) {
    throw new UserError("The cycles together are larger than 8 MiB, which is the limit.", MOVE_TEXT);
  }
  const { files, problems } = withDistinctIds(found.files);

  const read = await Promise.all(files.map((file) => readCycle(tree, file).catch(unreadable && asProblem)));
  unreadable?.push(...read.filter((one) => "message" in one));
  const parsed = read.filter((one) => "cycle" in one);
  const inFolder = (path: string) => folders.some((folder) => path.startsWith(`${folder}/`));
  return {
    cycles: parsed.flatMap(({ cycle }) => cycle ?? []),
    problems: [...found.problems, ...problems, ...parsed.flatMap((one) => one.problems)].sort(byFile),
    linked: [...new Set([...found.linked, ...files.filter(({ file, real }) => file !== real).map(({ real }) => real)])]
      .filter((path) => !inFolder(path))
      .sort(),
  };
}

async function readCycle(tree: Tree, { id, file, real, size }: CycleFile): ReturnType<typeof parseCycle> {
  checkSize(file, size);
  const bytes = await tree.read(real);
  if (!bytes) throw new UserError(`${file} could not be read.`, "Check its permissions, and try again.");
  checkSize(file, bytes.length);
  const text = decodeText(bytes);
  // These are the only lines that cost the markdown parser time, and a pull request's own cycles are parsed too.
  if (text.split("\n").filter(mayDelimitBlock).length > MAX_BLOCK_LINES) {
    const excess = `more than ${MAX_BLOCK_LINES} lines that open or close a fence or a comment`;
    throw new UserError(`${file} has ${excess}, which is the limit.`, MOVE_TEXT);
  }
  const damaged = lostCharacters(bytes, text);
  const parsed = await parseCycle(id, file, text, { damaged, tree });
  // NULs pass only as padding in an otherwise sound cycle. Beside the first letter, they are half of each letter.
  const garbled = text.includes("\0") && (damaged || !parsed.cycle || (bytes[0] === 0) !== (bytes[1] === 0));
  // The labels that a damaged file lacks may be in what was lost.
  if (!garbled && (parsed.cycle || !damaged)) return parsed;
  throw new UserError(`${file} ${NOT_TEXT}`, SAVE_AS_UTF8);
}

const byFile = (a: Problem, b: Problem): number => Number(a.file > b.file) - Number(a.file < b.file);

function checkSize(file: string, size: number): void {
  if (size > MAX_BYTES)
    throw new UserError(`${file} is larger than 256 KiB, which is the limit for a cycle.`, MOVE_TEXT);
}

function withDistinctIds(found: CycleFile[]): { files: CycleFile[]; problems: Problem[] } {
  const taken = new Set(found.map(({ id }) => id));
  const owners = new Map<string, string>();
  const problems: Problem[] = [];
  const files = found.map((one) => {
    const owner = RESERVED_IDS.includes(one.id.toLowerCase()) ? "Verify Cycles itself" : owners.get(one.id);
    if (owner === undefined) {
      owners.set(one.id, one.file);
      return one;
    }
    let number = 2;
    while (taken.has(`${one.id}-${number}`)) number++;
    const id = `${one.id}-${number}`;
    taken.add(id);
    const message = `The id "${one.id}" is already used by ${owner}, so this cycle goes by "${id}". Rename the file.`;
    problems.push({ file: one.file, line: 1, message });
    return { ...one, id };
  });
  return { files, problems };
}
