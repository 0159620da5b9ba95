import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "./attempt.ts";
import { messageOf, UserError } from "./problem.ts";

export const STATE_FOLDER = ".verify-cycles";

/** A path in the working tree's state folder. It is not in .git, which agents' sandboxes make read-only. */
export const statePath = (root: string, ...parts: string[]): string => join(root, STATE_FOLDER, ...parts);

/** Makes the state folder, which ignores itself, and the named folder in it. Returns the latter. */
export function makeStateFolder(root: string, ...parts: string[]): string {
  try {
    // A repository could bring a link of this name, to have us write somewhere else.
    if (lstatSync(statePath(root), { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error("it is a link");
    mkdirSync(statePath(root, ...parts), { recursive: true });
    const ignore = statePath(root, ".gitignore");
    if (attempt(() => readFileSync(ignore, "utf8")) !== "*\n") writeWhole(ignore, "*\n");
    return statePath(root, ...parts);
  } catch (error) {
    throw cannotWrite(root, error);
  }
}

/** The JSON in a state file, or undefined if it is missing or damaged. The caller checks its shape and version. */
export const readState = (root: string, name: string): unknown =>
  attempt(() => JSON.parse(readFileSync(statePath(root, name), "utf8")));

export function writeState(root: string, name: string, value: { version: number }): void {
  makeStateFolder(root, dirname(name));
  try {
    writeWhole(statePath(root, name), `${JSON.stringify(value, null, 2)}\n`);
  } catch (error) {
    throw cannotWrite(root, error);
  }
}

/** A reader sees the old file or the new one, and a link in the file's place is replaced rather than followed. */
function writeWhole(file: string, text: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  writeFileSync(draft, text);
  renameSync(draft, file);
}

const cannotWrite = (root: string, error: unknown) =>
  new UserError(`Could not write to ${statePath(root)} (${messageOf(error)}).`, "Make it a folder that you can write.");
