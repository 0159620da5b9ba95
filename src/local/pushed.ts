import { UserError } from "../base/problem.ts";
import { git } from "../change/git.ts";
import { commitTree } from "../change/local-trees.ts";
import { defaultBase, emptyTree, findMergeBase } from "../change/merge-base.ts";
import { readCycles } from "./rules.ts";

interface Pushed {
  /** Its name on the remote. */
  branch: string;
  head: string;
  /** Set where the default base will not do. */
  base?: string;
}

const LINE = /^.+ ([\da-f]{40,}) (\S+) ([\da-f]{40,})$/;

/** The branches with cycles among the lines that git gives a pre-push hook. Tags and deletions bring no change. */
export async function readPushed(root: string, input: string): Promise<Pushed[]> {
  const usual = await defaultBase(root);
  const baseName = usual && (await git(root, ["rev-parse", "--symbolic-full-name", usual]));
  const pushed: Pushed[] = [];
  for (const line of input.split(/\r?\n/).filter(Boolean)) {
    const [, head, ref, before] = LINE.exec(line) ?? [];
    if (!head || !ref) {
      const remedy = "Use --pushed in a pre-push hook, or name a commit with --head.";
      throw new UserError(`"${line.slice(0, 100)}" is not a line that git gives a pre-push hook.`, remedy);
    }
    if (/^0+$/.test(head) || !ref.startsWith("refs/heads/")) continue;
    const { cycles, problems } = await readCycles(commitTree(root, head));
    if (cycles.length + problems.length === 0) continue;
    const branch = ref.slice("refs/heads/".length);
    // The base does not differ from itself, so there the change is what the remote lacks.
    const isBase = !baseName || baseName.replace(/^refs\/(heads|remotes\/[^/]+)\//, "") === branch;
    // A hook can be given no --base, so the same goes for a branch that shares no history with it here.
    const isComparable = !isBase && (await findMergeBase(root, undefined, head).catch(() => null));
    const base = isComparable ? undefined : await findMergeBase(root, before, head).catch(() => emptyTree(root));
    pushed.push({ branch, head, base });
  }
  return pushed;
}
