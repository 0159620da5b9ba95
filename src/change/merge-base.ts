import { CONFIG_FILE } from "../base/config-file.ts";
import { UserError } from "../base/problem.ts";
import { configuredBase } from "./configured-base.ts";
import { git, tryGit } from "./git.ts";

/** The last two are for a CI checkout, which has neither origin/HEAD nor local branches. */
const DEFAULT_BASES = [
  "refs/remotes/origin/HEAD",
  "refs/heads/main",
  "refs/heads/master",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
];

/** The remote's branch comes first, since a local one may be behind it, or hold the very work to verify. */
const basesFor = (configured: string | undefined): string[] =>
  configured ? ["remotes/origin", "heads", "remotes"].map((kind) => `refs/${kind}/${configured}`) : DEFAULT_BASES;

/** The first of these bases that exists. */
export async function usualBase(cwd: string, bases = DEFAULT_BASES): Promise<string | null> {
  const found = (await git(cwd, ["for-each-ref", "--format=%(refname)", ...bases])).split("\n");
  return bases.find((name) => found.includes(name)) ?? null;
}

/** The config's base, or else the usual one. */
export const defaultBase = async (root: string): Promise<string | null> =>
  usualBase(root, basesFor(await configuredBase(root)));

export async function findCommit(cwd: string, ref: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(cwd, ["rev-parse", "--verify", "-q", "--end-of-options", `${ref}^{commit}`]);
  return ok ? stdout.toString().trim() : null;
}

export const isShallow = async (cwd: string): Promise<boolean> =>
  (await git(cwd, ["rev-parse", "--is-shallow-repository"])) === "true";

/** The commit that a flag names. */
export async function requireCommit(cwd: string, flag: string, ref: string): Promise<string> {
  const commit = await findCommit(cwd, ref);
  if (commit) return commit;
  const remedy = 'Check the name with "git branch --all", or get it with "git fetch".';
  throw new UserError(`${flag} "${ref}" is not a branch, tag or commit here.`, remedy);
}

export const emptyTree = (cwd: string): Promise<string> =>
  git(cwd, ["hash-object", "-t", "tree", "--stdin"], { input: "" });

/** Where the change starts. In a repository with no commit that is the empty tree, so that every file is new. */
export async function findMergeBase(cwd: string, given: string | undefined, head = "HEAD"): Promise<string> {
  const configured = given === undefined ? await configuredBase(cwd) : undefined;
  // Trying each is one process fewer than looking first, in a clone that has origin/HEAD.
  for (const base of given === undefined ? basesFor(configured) : [given]) {
    const { ok, stdout, stderr } = await tryGit(cwd, ["merge-base", "--end-of-options", base, head]);
    if (ok) return stdout.toString().trim();
    if (given !== undefined && given === (await emptyTree(cwd))) return given;
    if (given !== undefined || !stderr.includes(`object name ${base}`)) throw await whyNoMergeBase(cwd, base, head);
  }
  if (!(await findCommit(cwd, head))) return emptyTree(cwd);
  if (configured) {
    const remedy = 'Get it with "git fetch", correct the name, or name another with --base.';
    throw new UserError(`${CONFIG_FILE} has "base: ${configured}", which is not a branch here.`, remedy);
  }
  throw new UserError(
    "There is no origin/HEAD, main or master to compare with.",
    'Name the branch that you will merge into with --base or as "base:" in the config, or run "git remote set-head origin --auto".',
  );
}

async function whyNoMergeBase(cwd: string, base: string, head: string): Promise<UserError> {
  await requireCommit(cwd, "--base", base);
  const name = base.replace(/^refs\/(heads|remotes)\//, "");
  if (await isShallow(cwd)) {
    return new UserError(
      `This clone is shallow, and has no merge base of ${name} and ${head}.`,
      'Run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".',
    );
  }
  return new UserError(`${name} and ${head} share no history.`, "Name the branch that you started from with --base.");
}
