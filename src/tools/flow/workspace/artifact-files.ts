import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../../base/decode.ts";
import { UserError } from "../../../base/problem.ts";
import { makeStateFolder } from "../../../base/state-folder.ts";

/** Makes the folders above a path. A link among them could lead our writes out of the repository. */
function prepare(root: string, path: string): string {
  const parts = path.split("/");
  for (let length = 1; length < parts.length; length++) {
    const folder = parts.slice(0, length).join("/");
    const stats = lstatSync(join(root, folder), { throwIfNoEntry: false });
    if (!stats) mkdirSync(join(root, folder));
    else if (!stats.isDirectory()) throw new UserError(`${folder} is a link or a file.`, "Make it a plain folder.");
  }
  return join(root, path);
}

/** Whole or not at all, whenever we are killed. */
export function writeArtifact(root: string, path: string, text: string): void {
  const file = prepare(root, path);
  const draft = join(makeStateFolder(root, "flow"), `${process.pid}.draft`);
  writeFileSync(draft, text);
  renameSync(draft, file);
}

/** The text of a plain file, or null. */
export function readArtifact(root: string, path: string): string | null {
  const file = join(root, path);
  return existsSync(file) && lstatSync(file).isFile() ? decodeText(readFileSync(file)) : null;
}

export const artifactExists = (root: string, path: string): boolean =>
  lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;

export function moveArtifact(root: string, from: string, to: string): void {
  if (artifactExists(root, from)) renameSync(prepare(root, from), prepare(root, to));
}
