import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gitFailed, tryGit } from "../change/git.ts";

/** The two ends of a change, as a command's git can diff them. */
export interface Ends {
  base: string;
  head: string;
  /** What git needs in its environment to find them. */
  env?: Record<string, string>;
}

/** Left unset, `git diff $VERIFY_BASE $VERIFY_HEAD` would pass as if nothing had changed. */
const UNKNOWN = "verify-cycles-found-no-commit";

/** A name with a line end would read as two, so it is written as a JSON string. So is one that looks like that. */
const onOneLine = (path: string) => (/^"|[\r\n]/.test(path) ? JSON.stringify(path) : path);

async function listChanged(cwd: string, { base, head, env }: Ends): Promise<Buffer> {
  const flags = ["-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];
  const args = ["-c", "safe.directory=*", "diff-tree", ...flags, base, head, "--"];
  const { ok, stdout, stderr } = await tryGit(cwd, args, { env });
  if (!ok) throw gitFailed(stderr);
  // Latin-1 keeps every byte, and a name need not be UTF-8.
  const paths = stdout.toString("latin1").split("\0").slice(0, -1);
  return Buffer.from(paths.map((path) => `${onOneLine(path)}\n`).join(""), "latin1");
}

/** Gives `use` the variables that tell one cycle's commands about the change. With no `ends`, using them fails. */
export async function withChangeVariables<T>(
  cwd: string,
  ends: Ends | null,
  use: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "verify-cycles-"));
  const remove = () => rmSync(dir, { recursive: true, force: true });
  process.once("exit", remove);
  try {
    const [changed, summary] = [join(dir, "changed-files"), join(dir, "step-summary")];
    // A sandbox may put the temporary folder inside the working tree.
    writeFileSync(join(dir, ".gitignore"), "*\n");
    writeFileSync(summary, "");
    if (ends) writeFileSync(changed, await listChanged(cwd, ends));
    return await use({
      ...ends?.env,
      VERIFY_BASE: ends?.base ?? UNKNOWN,
      VERIFY_HEAD: ends?.head ?? UNKNOWN,
      VERIFY_CHANGED_FILES: changed,
      GITHUB_STEP_SUMMARY: process.env.GITHUB_STEP_SUMMARY || summary,
    });
  } finally {
    process.off("exit", remove);
    remove();
  }
}
