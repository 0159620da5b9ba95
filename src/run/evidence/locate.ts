// Few tools fill in a testcase's file and line. Most leave them in a stack trace, often with only the file's last name.

import { posix } from "node:path";
import { tryGit } from "../../change/git.ts";
import type { Failure } from "./evidence.ts";
import type { FailedCase } from "./junit.ts";

/** `a/b.js:3`, Python's `"a/b.py", line 3`, and .NET's `a/b.cs:line 3`. */
const PLACE = /(?<![^\s("'])([^\s("']{1,400}\.\w{1,8})(?::|", line |:line )(\d{1,7})\b/g;
const NOT_OURS = /(?:^|\/)(?:node_modules|site-packages|\.cargo|rustc)\/|^node:/;

const wordsOf = (text: string) => text.split(/[^\p{L}\d_]+/u);

export async function locator(root: string): Promise<(failed: FailedCase) => Pick<Failure, "file" | "line">> {
  const args = ["-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const listed = await tryGit(root, args).catch(() => null);
  const byName = new Map<string, string[]>();
  for (const path of new Set(listed?.stdout.toString().split("\0"))) {
    const alike = byName.get(posix.basename(path));
    if (alike) alike.push(path);
    else if (path) byName.set(posix.basename(path), [path]);
  }

  /** Of several files with that name, it is the one whose folders the test's class or package names. */
  function resolve(written: string, classname: string): string | undefined {
    const said = `/${written.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, "")}`;
    if (NOT_OURS.test(said)) return undefined;
    const words = wordsOf(classname);
    const fit = (path: string) =>
      (said.endsWith(`/${path}`) ? path.length / 1000 : 0) +
      wordsOf(path).filter((word) => words.includes(word)).length;
    const [best, next] = (byName.get(posix.basename(said)) ?? [])
      .filter((path) => said.endsWith(`/${path}`) || `/${path}`.endsWith(said))
      .map((path) => ({ path, fit: fit(path) }))
      .sort((a, b) => b.fit - a.fit);
    return best?.fit === next?.fit ? undefined : best?.path;
  }

  return ({ classname, file, line, message, text }) => {
    const places = [...`${text}\n${message}`.matchAll(PLACE)].flatMap(([, written = "", line]) => {
      const file = resolve(written, classname);
      return file ? { file, line: Number(line) || null } : [];
    });
    const own = resolve(file || classname, classname);
    const isOwn = (path: string) => path === own || wordsOf(classname).includes(posix.parse(path).name);
    const declared = own === undefined ? undefined : { file: own, line: Number.parseInt(line, 10) || null };
    return places.find(({ file }) => isOwn(file)) ?? places[0] ?? declared ?? { file: null, line: null };
  };
}
