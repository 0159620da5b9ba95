import { counted } from "../../base/text.ts";
import type { BaseFile, BaseFiles } from "../../change/base-files.ts";
import { changedPaths } from "../../change/change.ts";
import { isSearched } from "../show/file-kind.ts";
import type { ShownFile } from "../show/show-change.ts";
import { findMentions, foldersOf } from "./find-mentions.ts";
import { findUses, languagesOf } from "./find-uses.ts";

const MIB = 1024 * 1024;
const MOST = { files: 50_000, bytes: 256 * MIB, fileBytes: MIB, names: 300, paths: 300 };

/** These tell of the past, so what they mention need not exist. */
const HISTORY = /(?:^|\/)(?:change_?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$/i;

/** A definition or a path, and the untouched files that depend on it. */
export interface Found {
  kind: "name" | "path";
  subject: string;
  /** The changed file that it belongs to. */
  under: string;
  users: string[];
}

/** Searches the files that the change leaves alone, for the names that it changes and the paths that it takes away. */
export async function searchBase(changed: ShownFile[], base: BaseFiles, signal: AbortSignal) {
  const allNames = namesIn(changed);
  const present = new Set(changed.flatMap(({ path, after }) => (after ? path : [])));
  const goneFiles = changed.filter(({ path, oldPath = path }) => !present.has(oldPath));
  if (allNames.length + goneFiles.length === 0) return { found: [], gaps: [] };

  const listing = await base.list(MOST.files, signal);
  if (!listing) return { found: [], gaps: ["The repository has too many files to search."] };
  const touched = new Set(changedPaths(changed));
  const untouched = listing.filter(({ path }) => !touched.has(path));
  const kept = new Set(
    [...present, ...untouched.map(({ path }) => path)].flatMap((path) => [...foldersOf(path), path]),
  );
  const allPaths = gonePaths(goneFiles, kept);
  const names = allNames.slice(0, MOST.names);
  const paths = new Map([...allPaths].slice(0, MOST.paths));

  const languages = names.reduce((bits, name) => bits | name.languages, 0);
  const mayHold = (path: string) => (paths.size > 0 && !HISTORY.test(path)) || (languagesOf(path) & languages) !== 0;
  const wanted = untouched.filter(({ path, size }) => size <= MOST.fileBytes && mayHold(path) && isSearched(path));
  if (wanted.reduce((sum, { size }) => sum + size, 0) > MOST.bytes)
    return {
      found: [],
      gaps: [`The repository has over ${MOST.bytes / MIB} MiB of text, which is too much to search.`],
    };

  const usesIn = findUses(names.map(({ subject }) => subject));
  const mentionsIn = paths.size > 0 ? findMentions([...paths.keys()], kept) : undefined;
  const unread = await readEach(base, wanted, signal, (path, text) => {
    const own = languagesOf(path);
    const used = own & languages ? usesIn(text) : undefined;
    for (const name of names) if (own & name.languages && used?.has(name.subject)) name.users.push(path);
    if (!HISTORY.test(path)) for (const gone of mentionsIn?.(path, text) ?? []) paths.get(gone)?.users.push(path);
  });

  const unsought = allNames.length - names.length + allPaths.size - paths.size;
  const gaps = [
    ...(unread > 0 ? [`${counted(unread, "untouched file")} could not be read.`] : []),
    ...(unsought > 0 ? [`The change has too many names and paths to look for, so ${unsought} were left out.`] : []),
  ];
  return { found: [...paths.values(), ...names], gaps };
}

/** Each name once for a language, under the first file that changes it. */
function namesIn(files: ShownFile[]) {
  const all = new Map<string, Found & { languages: number }>();
  for (const { path, oldPath = path, names = [] } of files) {
    const languages = languagesOf(oldPath);
    for (const subject of languages ? names : []) {
      const key = `${subject} ${languages}`;
      if (!all.has(key)) all.set(key, { kind: "name", subject, under: path, languages, users: [] });
    }
  }
  return [...all.values()];
}

/** Each file's old path, and each folder that goes with it. */
function gonePaths(files: ShownFile[], kept: Set<string>): Map<string, Found> {
  const paths = new Map<string, Found>();
  for (const { path, oldPath = path } of files) {
    for (const subject of [...foldersOf(oldPath), oldPath]) {
      if (!kept.has(subject) && !paths.has(subject))
        paths.set(subject, { kind: "path", subject, under: path, users: [] });
    }
  }
  return paths;
}

/** Hands over the text of each file that is no binary, and gives the number of those that could not be read. */
async function readEach(
  base: BaseFiles,
  files: BaseFile[],
  signal: AbortSignal,
  use: (path: string, text: string) => void,
) {
  const byBlob = new Map<string, BaseFile[]>();
  for (const file of files) {
    const copies = byBlob.get(file.blob);
    if (copies) copies.push(file);
    else byBlob.set(file.blob, [file]);
  }
  const visit = (blob: string, bytes: Uint8Array) => {
    const isText = !bytes.subarray(0, 8000).includes(0);
    const text = isText ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1") : "";
    for (const { path } of byBlob.get(blob) ?? []) use(path, text);
    byBlob.delete(blob);
  };
  await base.read(
    [...byBlob.values()].flatMap(([first]) => first ?? []),
    visit,
    signal,
  );
  return [...byBlob.values()].flat().length;
}
