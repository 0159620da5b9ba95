import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { UserError } from "../base/problem.ts";

/** Git sets these for its hooks. Left in place, they would point any git that we start at that repository or index. */
export const REPOSITORY_VARIABLES =
  /^GIT_(DIR|(IMPLICIT_)?WORK_TREE|COMMON_DIR|(INDEX|GRAFT|SHALLOW)_FILE|(INTERNAL_SUPER_)?PREFIX|NAMESPACE|CONFIG|OBJECT_DIRECTORY|QUARANTINE_PATH|ALTERNATE_\w+|(NO_)?REPLACE_\w+|\w+_PATHSPECS)$/;

/** For a commit that we make and nobody keeps. Git may know no user. */
export const OUR_IDENTITY = {
  GIT_AUTHOR_NAME: "Verify Cycles",
  GIT_AUTHOR_EMAIL: "verify-cycles@example.invalid",
  GIT_COMMITTER_NAME: "Verify Cycles",
  GIT_COMMITTER_EMAIL: "verify-cycles@example.invalid",
};

interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Takes the output as it comes, and leaves the answer's `stdout` empty. */
  onData?: (chunk: Buffer) => void;
  /** Ends git, which then counts as failed. */
  signal?: AbortSignal;
}

/** Runs git and leaves a failure to the caller. Its messages are in English, so that they can be matched. */
export async function tryGit(cwd: string, args: string[], { input, env, onData, signal }: GitOptions = {}) {
  const own = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
  const child = spawn("git", args, {
    cwd,
    env: { ...own, LANGUAGE: "en", LC_MESSAGES: "C", GIT_OPTIONAL_LOCKS: "0", ...env },
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    windowsHide: true,
  });
  signal?.addEventListener("abort", () => child.kill());
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on("data", onData ?? ((chunk: Buffer) => stdout.push(chunk)));
  child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
  // If git stops reading, its exit code says why.
  child.stdin?.on("error", () => {}).end(input);
  await once(child, "close").catch((error: Error) => Promise.reject(cannotStart(cwd, error)));
  return { ok: child.exitCode === 0, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() };
}

/** Git's output without its last line end. A failure is a UserError. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, options);
  if (!ok) throw gitFailed(stderr);
  return stdout.toString().replace(/\n$/, "");
}

export const gitFailed = (stderr: string): UserError =>
  new UserError(`git failed (${stderr.replaceAll("\n", "; ") || "it gave no reason"}).`, "Fix that and try again.");

function cannotStart(cwd: string, error: Error): UserError {
  if (!existsSync(cwd)) return new UserError(`The folder ${cwd} does not exist.`, "Name a folder in a git repository.");
  return new UserError(`Could not start git (${error.message}).`, "Install git and put it on PATH.");
}

export interface Repository {
  /** The top of the working tree or, where there is none, the git folder. */
  root: string;
  bare: boolean;
  indexFile: string;
  objectFolder: string;
}

export class NoRepository extends UserError {}

export async function findRepository(cwd: string): Promise<Repository> {
  const questions = ["--git-path", "index", "--git-path", "objects", "--absolute-git-dir", "--show-toplevel"];
  // Without a working tree git fails at the last question, having answered the others.
  const { ok, stdout, stderr } = await tryGit(cwd, ["rev-parse", "--path-format=absolute", ...questions]);
  const [indexFile, objectFolder, gitFolder, top] = stdout.toString().split("\n");
  if (indexFile?.startsWith("--")) throw new UserError("This git is too old.", "Install git 2.34 or later.");
  if (indexFile && objectFolder && gitFolder) return { root: top || gitFolder, bare: !ok, indexFile, objectFolder };
  if (!stderr.includes("not a git repository")) throw gitFailed(stderr);
  throw new NoRepository(`${cwd} is not in a git repository.`, 'Go to your project\'s folder, or run "git init".');
}

export const findRoot = async (cwd: string): Promise<string> => (await findRepository(cwd)).root;
