// The tests make and remove thousands of small repositories, which costs a fifth as much in memory as on a disk.
import { accessSync, constants, mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MEMORY = "/dev/shm";
const ROOM = 2 ** 30;

/** Points TMPDIR into memory for this run, unless it is set already or the machine has no such place. */
export default function setUp() {
  if (process.env.TMPDIR) return undefined;
  let dir;
  const remove = () => dir && rmSync(dir, { recursive: true, force: true });
  try {
    const { bavail, bsize } = statfsSync(MEMORY);
    if (bavail * bsize < ROOM) return undefined;
    dir = mkdtempSync(join(MEMORY, "tests-"));
    // Containers often forbid running a script from there.
    writeFileSync(join(dir, "script"), "", { mode: 0o755 });
    accessSync(join(dir, "script"), constants.X_OK);
    process.env.TMPDIR = dir;
  } catch {
    // The usual folder serves.
  }
  return remove;
}
