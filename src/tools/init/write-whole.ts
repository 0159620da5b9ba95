import { lstatSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { messageOf, UserError } from "../../base/problem.ts";

/** Whether anything has that name, even a link that leads nowhere. */
export const isTaken = (root: string, file: string): boolean => !!attempt(() => lstatSync(join(root, file)));

/** No file takes its place until all are on the disk, so a full disk or a locked folder changes none. */
export function writeWhole(root: string, files: Map<string, string>): void {
  const draftOf = (file: string) => `${join(root, file)}.${process.pid}.tmp`;
  let current = "";
  try {
    for (const [file, text] of files) {
      current = file;
      mkdirSync(dirname(join(root, file)), { recursive: true });
      const old = statSync(join(root, file), { throwIfNoEntry: false });
      if (old?.isDirectory()) throw new Error("a folder has that name");
      writeFileSync(draftOf(file), text, { mode: old?.mode });
    }
    for (current of files.keys()) renameSync(draftOf(current), join(root, current));
  } catch (error) {
    for (const file of files.keys()) attempt(() => rmSync(draftOf(file)));
    throw new UserError(
      `Could not write ${current} (${messageOf(error)}).`,
      `Make ${dirname(current)} a folder that you can write to, and run this again.`,
    );
  }
}
