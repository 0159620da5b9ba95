import ignore from "ignore";
import { readTextFile, type Tree } from "../../change/tree.ts";
import { APPROVER } from "../cycles/values.ts";
import { type CodeOwners, OWNERS_FILES } from "./owners.ts";

/** Git allows no file of this name, so it can stand for any. */
const ANY_FILE = ".git";

/** As in .gitignore, except that case counts, brackets are plain, and `docs/*` does not reach into folders. */
function matcherOf(pattern: string): (path: string) => boolean {
  const isShallow = pattern.endsWith("/*");
  const plain = pattern.replace(/\\?([[\]])/g, "\\$1").replace(/\/\*$/, `/${ANY_FILE}`);
  const rule = ignore({ ignoreCase: false, allowRelativePaths: true }).add(plain);
  return (path) => rule.ignores(isShallow ? path.replace(/[^/]*$/, ANY_FILE) : path);
}

function readLine(text: string): CodeOwners["lines"] {
  const words = text.replace(/(^|\s)#.*/, "").match(/(?:\\.|\S)+/g) ?? [];
  const [pattern, ...named] = words;
  // GitHub has no negation, and skips such a line.
  if (pattern === undefined || pattern.startsWith("!")) return [];
  const isOwner = (word: string) => word.startsWith("@") && APPROVER.test(word);
  // A line with a slip in it still decides. To skip it would hand its files to the owners of a wider one.
  const owners = named.filter(isOwner).map((word) => word.slice(1));
  return [{ pattern, owners, others: named.filter((word) => !isOwner(word)) }];
}

/** Null if there is no such file. */
export async function loadOwners(tree: Tree): Promise<CodeOwners | null> {
  const found = await Promise.all(OWNERS_FILES.map((path) => tree.read(path)));
  const file = OWNERS_FILES.find((_, n) => found[n] !== null);
  if (file === undefined) return null;
  const lines = (await readTextFile(tree, file)).split(/\r\n?|\n/).flatMap(readLine);
  const matchers = lines.map(({ pattern }) => matcherOf(pattern));
  return { file, lines, lineFor: (path) => lines[matchers.findLastIndex((matches) => matches(path))] };
}
