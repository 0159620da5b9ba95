import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { type Machine, UNKNOWN } from "../../base/shell/invocation.ts";

const MAX_FILE_BYTES = 1_000_000;

function readSmallFile(file: string): string {
  const stats = statSync(file);
  // Devices and pipes have no size, and reading one may never end.
  if (stats.size === 0) return "";
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, "utf8") : UNKNOWN;
}

/** Where an agent's command would run. */
export const THIS_MACHINE: Machine = {
  env: process.env,
  resolve: (cwd, path) => resolve(cwd, path.replace(/^~(?=\/|$)/, process.env.HOME ?? "~")),
  exists: existsSync,
  readFile: (file) => attempt(() => readSmallFile(file)) ?? UNKNOWN,
  outputOf: () => UNKNOWN,
};
