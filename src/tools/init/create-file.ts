import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../../base/problem.ts";

/** Writes a file unless something of that name is there, and says whether it did. */
export function createFile(root: string, file: string, text: string): boolean {
  try {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text, { flag: "wx" });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") return false;
    // Half a file would be kept as it is by the next run.
    if (syscall === "write") rmSync(join(root, file), { force: true });
    throw new UserError(
      `Could not write ${file} (${messageOf(error)}).`,
      `Make ${dirname(file)} a folder that you can write to.`,
    );
  }
}
